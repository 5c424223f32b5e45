"""Where Claude Code keeps what it knows about a project."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.location import main_checkout

_LONGEST_NAME = 200


def notes_folder(projects: Path, folder: Path) -> Path:
    # It counts in UTF-16, where an emoji is two characters.
    name = re.sub(r"[^A-Za-z0-9]", lambda found: "-" if found[0] <= "\uffff" else "--", str(folder))
    if len(name) <= _LONGEST_NAME:
        return projects / name
    # A longer name is cut, and ends in a hash that differs between its builds.
    return min(projects.glob(f"{name[:_LONGEST_NAME]}-*"), default=projects / name[:_LONGEST_NAME])


def memory_folder(projects: Path, folder: Path, settings: Iterable[Path]) -> Path:
    """All folders and worktrees of a repository share one. Of the `settings` files, the first wins."""
    for path in settings:
        with suppress(Refusal, ValueError, KeyError, TypeError, RuntimeError):
            if chosen := json.loads(TextFile.read(path).text)["autoMemoryDirectory"]:
                return folder / Path(chosen).expanduser()
    return notes_folder(projects, Path(main_checkout(str(folder)) or folder)) / "memory"
