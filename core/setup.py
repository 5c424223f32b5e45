"""Checking, before any is registered, the projects that an operator has typed in."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.projects import project_for
from lessonloop.core.workspace import Workspace


class Registration(NamedTuple):
    folder: Path
    name: str | None


def registrations(workspace: Workspace, names_and_folders: Iterable[tuple[str, str]]) -> list[Registration]:
    """A row with no folder is passed over, and so is a nameless one whose folder an earlier row has named."""
    wanted: dict[Path, str | None] = {}
    for typed_name, typed_folder in names_and_folders:
        # Windows copies a path with quotes around it.
        name, path = typed_name.strip() or None, typed_folder.strip().strip('"')
        if not path:
            continue
        folder = Path(path).expanduser().resolve()
        project_for(workspace, folder, name)
        if name and wanted.get(folder, name) != name:
            raise Refusal(f"{folder} cannot be both {wanted[folder]} and {name}.")
        wanted.setdefault(folder, name)
    return [Registration(*pair) for pair in wanted.items()]
