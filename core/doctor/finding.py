"""One thing that `doctor` found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    area: Literal["hook", "workspace", "catalog"]
    problem: str
    fix: str
    class_id: str = ""
