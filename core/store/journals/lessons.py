"""A journal's entry as a lesson in the inbox, and the way back from that lesson to its key."""

import re
from binascii import crc32
from datetime import date

from lessonloop.catalog.keys import Key, find_keys
from lessonloop.core.base.secrets import mask
from lessonloop.core.store.inbox.lesson import LESSON_LIMIT, Lesson, stamp
from lessonloop.core.store.journals.model import Entry

SOURCE = "journal"


def as_lesson(entry: Entry) -> tuple[str, str]:
    """The text and the stamp for `Inbox.append`. Sorted, it keeps the entry's key and date."""
    heading = str(entry.key) + "".join(f"+{key.label}" for key in entry.also)
    text = mask(f"{heading} — {entry.title}".removesuffix(" — ") + f"\n{entry.text}").rstrip()
    if len(text) > LESSON_LIMIT:
        half = LESSON_LIMIT // 2 - 100
        text = f"{text[:half]}\n[{len(text) - 2 * half:,} characters cut; see the journal]\n{text[-half:]}"
    details = {"entry": entry.key.label, "file": file_mark(entry), "title": title_mark(entry.title)}
    stamped = stamp(SOURCE, entry.date or date.min, **details)
    return text, stamped if entry.date else stamped.partition(" ")[2]


def file_mark(entry: Entry) -> str:
    """The journal's name as one word, in which nothing reads as a date."""
    return re.sub(r"[\s<>]+|(?<=\d)[-.](?!md$)", "_", entry.file.name)


def title_mark(title: str) -> str:
    return f"{crc32(title.casefold().encode(errors='replace')):08x}"


def entry_key(lesson: Lesson) -> Key | None:
    """The key of the entry that the lesson was made from; None for any other lesson."""
    label = lesson.detail("entry") if "entry=" in lesson.stamp else ""
    return next((key._replace(project=lesson.project) for key in find_keys(f"_:{label}")), None)
