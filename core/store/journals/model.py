"""What is read from journals."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from lessonloop.catalog.keys import Key

Why = Literal["unread", "addendum", "template", "foreign", "fenced", "mention"]
"""From the likeliest to be a lost entry to the least."""

_WHY: dict[Why, str] = {
    "unread": "starts a line that was not read as an entry",
    "addendum": "has an addendum but no entry",
    "template": "has a placeholder for its date, so it was taken for a template",
    "foreign": "is headed with another project's name",
    "fenced": "is headed inside a code fence",
    "mention": "is mentioned but has no entry",
}


class Entry(NamedTuple):
    key: Key
    title: str
    date: datetime.date | None
    text: str
    """The Markdown below the title, with the addenda that the same file holds."""
    file: Path
    line: int
    also: tuple[Key, ...] = ()
    """The other numbers of an entry headed `P-021+W-024`."""
    yearless: datetime.date | None = None
    """If it is undated only for want of a year: its day and month, in a year that means nothing."""


class Missed(NamedTuple):
    """An id that stands in a journal's text and belongs to no entry."""

    key: Key
    file: Path
    line: int
    why: Why

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.key} {_WHY[self.why]}."


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    missed: list[Missed] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Files that could not be read. They never hide the others."""

    def by_key(self) -> dict[Key, list[Entry]]:
        found: dict[Key, list[Entry]] = {}
        for entry in self.entries:
            for key in (entry.key, *entry.also):
                found.setdefault(key, []).append(entry)
        return found

    def ambiguities(self) -> dict[str, str]:
        """A sentence for each key that fits more than one entry."""
        return {
            str(key): f"{key} fits {len(entries)} journal entries: "
            + "; ".join(f"{entry.file}, line {entry.line}" for entry in entries)
            + "."
            for key, entries in self.by_key().items()
            if len(entries) > 1
        }
