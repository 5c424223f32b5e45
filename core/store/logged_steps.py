"""A decision's steps stay in the log until they are needed: they are most of its size."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import explain_os_errors

Renumbering = tuple[dict[str, str], bool]
"""New class ids by old ones, and whether they apply to the steps in projects too."""


@dataclass(slots=True)
class LoggedSteps:
    log: Path
    number: int
    offset: int
    """Of the decision's first record."""
    files: list[tuple[str, str]]
    """Each step's project and file."""
    renumberings: tuple[Renumbering, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.files)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for step in self._read() if self.files else ():
            place = {"project": step["project"], "file": step["file"]}
            for new_ids, in_projects in self.renumberings:
                if in_projects or not step["project"]:
                    step = renumbered_in(step, new_ids) | place
            yield step

    def _read(self) -> list[dict[str, Any]]:
        with explain_os_errors("read", self.log), self.log.open("rb") as file:
            file.seek(self.offset)
            line = file.readline()
        try:
            record = json.loads(line)
            if record["number"] == self.number:
                return list(record["steps"])
        except (ValueError, KeyError, TypeError):
            pass
        raise Refusal(f"{self.log} was edited. Remove the folder `cache` beside it, and try again.")


def renumbered_in(value: Any, new_ids: Mapping[str, str]) -> Any:
    from lessonloop.catalog.reconcile import renumbered

    if isinstance(value, dict):
        return {renumbered(name, new_ids): renumbered_in(each, new_ids) for name, each in value.items()}
    if isinstance(value, list):
        return [renumbered_in(each, new_ids) for each in value]
    return renumbered(value, new_ids) if isinstance(value, str) else value
