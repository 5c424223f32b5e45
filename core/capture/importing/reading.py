"""What a file holds: lessons, and the parts that were passed over."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.secrets import mask


class Candidate(NamedTuple):
    text: str
    line: int
    """Where it starts; in a JSON array, its position."""
    day: date | None = None
    topic: str = ""
    """The heading of the group that it stood in."""
    identity: str = ""
    """What stays the same when an entry with an id is updated. Otherwise its text tells it apart."""
    stamp: str = ""
    """Only for an entry of the project's journal, whose stamp carries its key."""


class Skipped(NamedTuple):
    line: int
    """0 for the whole file."""
    reason: str
    excerpt: str = ""


@dataclass
class Reading:
    file: Path
    lessons: list[Candidate] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def skip(self, line: int, reason: str, text: str = "") -> "Reading":
        self.skipped.append(Skipped(line, reason, shorten(mask(text[:2000]), 60)))
        return self
