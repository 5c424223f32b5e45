"""A project's incident journals: reading them however untidy they are, and adding to them."""

from lessonloop.core.store.journals.lessons import as_lesson
from lessonloop.core.store.journals.model import Entry, Missed, Reading
from lessonloop.core.store.journals.parse import parse_journal
from lessonloop.core.store.journals.reading import journal_paths, read_entries

__all__ = [
    "Entry",
    "Missed",
    "Reading",
    "as_lesson",
    "journal_paths",
    "parse_journal",
    "read_entries",
]
