"""Reading a project's ledgers. A line that cannot be read is counted, and the rest go on."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import FILE_LIMIT, explain_os_errors
from lessonloop.core.base.home import DISSONANCE, WINS
from lessonloop.core.capture.ledger.entries import FALSE_ALARM, Entry, entry_of
from lessonloop.core.store.workspace import Project


@dataclass
class Ledger:
    wins: list[Entry] = field(default_factory=list)
    dissonances: list[Entry] = field(default_factory=list)
    """In the order of their lines, false alarms included."""
    skipped: Counter[Path] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    """Why a file could not be read at all."""

    @property
    def remarks(self) -> list[str]:
        why = "lines left out, as they are no UTF-8 JSON with a claim"
        return [*self.problems, *(f"{path}: {why}: {count:,}." for path, count in self.skipped.items())]

    @property
    def standing(self) -> list[Entry]:
        """The dissonances that are no false alarms."""
        return [entry for entry in self.dissonances if not entry.false_alarm]


def read_ledger(project: Project, last_bytes: int = FILE_LIMIT) -> Ledger:
    """Never raises. Of a longer file only the end is read."""
    ledger = Ledger()
    ledger.wins = _entries(project, WINS, last_bytes, ledger)
    lines = _entries(project, DISSONANCE, last_bytes, ledger)
    marks = {line.refers_to: line.action == FALSE_ALARM for line in lines if line.refers_to}
    ledger.dissonances = [
        line._replace(false_alarm=True) if marks.get(line.id) else line
        for line in lines
        if not line.refers_to
    ]
    return ledger


def _entries(project: Project, name: str, last_bytes: int, ledger: Ledger) -> list[Entry]:
    path = project.folder / name
    entries: list[Entry] = []
    seen: set[str] = set()
    try:
        for line in _lines(path, last_bytes):
            entry = entry_of(line, project.name, name == WINS)
            if entry is None:
                ledger.skipped[path] += 1
            # A merge in git may repeat a line of ours. Equal lines with no id are separate events.
            elif entry.id not in seen or entry.id.startswith("line-"):
                seen.add(entry.id)
                entries.append(entry)
    except Refusal as refusal:
        ledger.problems.append(str(refusal))
    return entries


def _lines(path: Path, last_bytes: int) -> Iterator[str]:
    with explain_os_errors("read", path), suppress(FileNotFoundError), path.open("rb") as file:
        if (start := os.fstat(file.fileno()).st_size - last_bytes) > 0:
            file.seek(start - 1)
            file.readline()
        for raw in file:
            if line := raw.decode("utf-8-sig", "replace").strip(" \t\r\n\0"):
                yield line
