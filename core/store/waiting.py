"""How many lessons wait in a large inbox, and the first of them, without reading it or the decision log.

The hook's reminder and the workbench's first frame need no more. Every full reading renews the note.
"""

import os
from contextlib import suppress
from typing import NamedTuple

from lessonloop.core.base import storage
from lessonloop.core.base.files import size_of, stamp_of
from lessonloop.core.store.inbox.file import Inbox
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace

FIRST = 100
_SMALL = 64 * 2**10
"""An inbox and a log of fewer bytes together are simply read."""

Stamp = tuple[int, int] | None


class Waiting(NamedTuple):
    total: int
    first: list[Lesson]


def note_waiting(workspace: Workspace, inbox: Inbox, stamp: Stamp, waiting: Waiting) -> None:
    """`stamp` is the inbox's, from before it was read."""
    with suppress(OSError):
        if stamp and stamp[1] + size_of(workspace.log.path) > _SMALL:
            ends, first = storage.ends_of(inbox.path, stamp[1]), list(map(tuple, waiting.first))
            storage.save(_note_path(workspace, inbox), (stamp, ends, waiting.total, first))


def noted_waiting(workspace: Workspace, inbox: Inbox) -> Waiting | None:
    """None if there is no note, or if more has happened to the inbox than appends."""
    stamp, note = stamp_of(inbox.path), storage.load(_note_path(workspace, inbox))
    if not (stamp and note):
        return None
    (modified, size), ends, total, first = note
    waiting = Waiting(total, list(map(Lesson._make, first)))
    if stamp == (modified, size):
        return waiting
    with suppress(OSError):
        if stamp[1] > size and storage.ends_of(inbox.path, size) == ends:
            added = inbox.unticked_from(size, stamp[1])
            # An unstamped lesson's id depends on the identical ones above it.
            if len(first) == FIRST or all(lesson.stamp for lesson in added):
                waiting = Waiting(total + len(added), [*waiting.first, *added][:FIRST])
                note_waiting(workspace, inbox, stamp, waiting)
                return waiting
    return None


def note_findings(workspace: Workspace, stamp: object, lessons: list[Lesson]) -> None:
    with suppress(OSError):
        storage.save(_findings_path(workspace), (stamp, list(map(tuple, lessons))))


def noted_findings(workspace: Workspace, stamp: object) -> list[Lesson] | None:
    note = storage.load(_findings_path(workspace))
    return list(map(Lesson._make, note[1])) if note and note[0] == stamp else None


def _findings_path(workspace: Workspace) -> str:
    return os.path.join(workspace.state, "cache", "waiting", "findings")


def _note_path(workspace: Workspace, inbox: Inbox) -> str:
    name = storage.file_name(f"{inbox.project} {inbox.path}")
    return os.path.join(workspace.state, "cache", "waiting", name)
