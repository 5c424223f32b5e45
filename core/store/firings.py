"""Reading what the hook logged: firings, and the counts of calls that turn them into rates."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

from lessonloop.core.base.call_counts import counts_by_kind, time_of_last_call
from lessonloop.core.base.files import explain_os_errors
from lessonloop.core.base.home import Places
from lessonloop.core.clients import NAMES
from lessonloop.core.clients.client import Client
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace

SHORTLY = timedelta(minutes=30)


@dataclass(frozen=True, slots=True)
class LoggedFiring:
    time: datetime
    session: str
    agent: str
    project: str
    on: str
    tool: str
    class_id: str
    trigger: str
    """Its fingerprint."""
    mode: str
    outcome: str
    """asked, held_back, repeated, passed or timed_out."""
    client: str = NAMES[0]


def places_of(workspace: Workspace) -> Places:
    return Places(str(workspace.home))


def read_firings(workspace: Workspace) -> list[LoggedFiring]:
    """Oldest first. A file is parsed again only when it has changed."""
    places = places_of(workspace)
    return [*read_log(Path(places.older_firings)), *read_log(Path(places.firings))]


def read_log(path: Path) -> tuple[LoggedFiring, ...]:
    with explain_os_errors("read", path), suppress(FileNotFoundError):
        status = path.stat()
        return _parsed(path, status.st_size, status.st_mtime_ns)
    return ()


@lru_cache(maxsize=4)
def _parsed(path: Path, *_version: int) -> tuple[LoggedFiring, ...]:
    firings = []
    names = ("session", "agent", "project", "on", "tool", "class", "trigger", "mode", "outcome")
    for time, record in logged_records(path):
        with suppress(KeyError):
            values = [*(record[name] for name in names), record.get("client", NAMES[0])]
            firings.append(LoggedFiring(time, *map(str, values)))
    return tuple(firings)


def logged_records(path: Path) -> Iterator[tuple[datetime, dict[str, Any]]]:
    """The readable lines of one of the hook's logs, each with its time."""
    with explain_os_errors("read", path), suppress(FileNotFoundError):
        for line in path.read_bytes().splitlines():
            # A full disk may tear a line, and the next is then glued to it.
            with suppress(ValueError, KeyError, TypeError, OverflowError):
                record = json.loads(line[max(0, line.rfind(b'{"time"')) :])
                yield datetime.fromisoformat(record["time"]).astimezone(), record


def fired_before(workspace: Workspace, lesson: Lesson) -> list[str]:
    """The ids of the classes that fired shortly before a lesson was captured, the latest first.

    They are those of its conversation, or of its project if it was added with a time but no conversation.
    """
    written, session = lesson.time, lesson.detail("session")
    if written is None:
        return []
    near: Iterable[LoggedFiring] = (
        firing
        for firing in reversed(read_firings(workspace))
        if (firing.session == session if session else firing.project == lesson.project)
        and timedelta() <= written - firing.time <= SHORTLY
        and firing.outcome != "timed_out"
    )
    # Subagents work side by side, and a lesson has nothing to do with what a sibling met.
    if agent := lesson.detail("agent"):
        near = (firing for firing in near if firing.agent == agent)
    log = workspace.log.refreshed()
    return list(dict.fromkeys(log.current_id(firing.class_id, firing.time) for firing in near))


def call_counts(
    workspace: Workspace, since: date | None = None, client: Client | None = None
) -> dict[str, int]:
    """How many calls of each kind (`before_tool`, `stop`...) the hook got, from a day (UTC) on."""
    return counts_by_kind(places_of(workspace), since.isoformat() if since else "", _counted_as(client))


def _counted_as(client: Client | None) -> str | None:
    if client is None:
        return None
    return "" if client.is_default else client.name


def last_heard(workspace: Workspace, client: Client | None = None) -> datetime | None:
    moment = time_of_last_call(places_of(workspace), _counted_as(client))
    return None if moment is None else datetime.fromtimestamp(moment, UTC).astimezone()


def log_start(workspace: Workspace) -> datetime | None:
    """From when on the firing log is whole; None if none of it can have been dropped."""
    older = read_log(Path(places_of(workspace).older_firings))
    return older[0].time if older else None
