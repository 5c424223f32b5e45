"""One problem that `doctor` found, and its fix."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Diagnosis:
    area: Literal["hook", "workspace", "catalog"]
    problem: str
    fix: str
    class_id: str = ""
