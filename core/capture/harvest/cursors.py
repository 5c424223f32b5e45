"""How far each project has been harvested. Lost cursors cost one slower run."""

import json
from binascii import crc32
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lessonloop.catalog.keys import Key
from lessonloop.core.base.files import read_state, write_bytes
from lessonloop.core.capture.harvest.accounts import Trace
from lessonloop.core.store.journals import Missed
from lessonloop.core.store.workspace import Workspace

FORMAT = 1


@dataclass(frozen=True)
class Cursor:
    journals: str = ""
    """A checksum of the journals' names and bytes."""
    sources: str = ""
    """Of the catalog and the decision log."""
    claims: str = ""
    """Of what those two say about this project."""
    brought: str = ""
    """A trace a line. It outlives an item that someone clears out of the inbox unsorted."""
    missed: list[Missed] = field(default_factory=list)
    ambiguous: dict[str, str] = field(default_factory=dict)

    @property
    def traces(self) -> set[Trace]:
        lines = (line.split(" ") for line in self.brought.split("\n"))
        return {Trace(*words) for words in lines if len(words) == len(Trace._fields)}


def stored_traces(traces: Iterable[Trace]) -> str:
    return "\n".join(map(" ".join, sorted(traces)))


def checksum(pieces: Iterable[bytes]) -> str:
    """Of the bytes, since times and sizes miss a quick edit of one letter."""
    total = size = 0
    for piece in pieces:
        total, size = crc32(piece, total), size + len(piece)
    return f"{size}-{total:08x}"


def read_cursors(workspace: Workspace) -> dict[str, Cursor]:
    return read_state(workspace.state / "harvest.json", _cursors, {})


def _cursors(stored: Any) -> dict[str, Cursor]:
    projects = stored["projects"] if stored["format"] == FORMAT else {}
    return {name: _cursor(**each) for name, each in projects.items()}


def _cursor(missed: list[list[Any]], **rest: Any) -> Cursor:
    return Cursor(
        missed=[Missed(Key(*key), Path(file), line, why) for key, file, line, why in missed], **rest
    )


def save_cursors(workspace: Workspace, cursors: dict[str, Cursor]) -> None:
    stored = {"format": FORMAT, "projects": {name: vars(cursor) for name, cursor in cursors.items()}}
    # Not `write_state`: this file is large, and an indent turns off json's C encoder.
    write_bytes(workspace.state / "harvest.json", json.dumps(stored, default=str).encode())
