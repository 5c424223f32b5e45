"""Keeping up with a growing transcript: each stop reads only what is new, and never much."""

import os
import time
from contextlib import suppress

from lessonloop.core.base import storage
from lessonloop.core.capture.claims.checks import NamedChecks
from lessonloop.core.capture.claims.evidence import acts
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.clients.client import Call, Client

FIRST_SIGHT = 2**20
"""How much of the end is read of a transcript with no usable cursor."""
CATCH_UP = 16 * 2**20
LAG_SECONDS = 1.0
_PAUSE_SECONDS = 0.05
_SAMPLE = 4096


def caught_up(call: Call, cursor: str, last_calls: list[str], named: NamedChecks) -> Activity | None:
    """None while the file lacks `last_calls`, which are known to have ended: the client writes it late."""
    give_up = time.monotonic() + LAG_SECONDS
    while True:
        activity, is_settled = follow(call.client, call.transcript, cursor, bool(call.agent), named)
        if is_settled and (
            set(last_calls) <= set(activity.recent_calls) or not (activity.is_whole or activity.last_call)
        ):
            return activity
        if time.monotonic() > give_up:
            return None
        time.sleep(_PAUSE_SECONDS)


def follow(
    client: Client, path: str, cursor: str, is_subagent: bool, named: NamedChecks
) -> tuple[Activity, bool]:
    """The activity so far, and whether every call in it has its result."""
    # A conversation in a database is no file, and is read whole.
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    stored = storage.load(cursor) if size else None
    is_in_reach = stored and size - CATCH_UP <= stored[0] <= size
    if stored and is_in_reach and stored[1] == _signature(path, stored[0]) and stored[2]["named"] == named:
        offset, activity = stored[0], Activity.restored(stored[2])
    else:
        offset = max(0, size - FIRST_SIGHT)
        activity = Activity(named, is_whole=offset == 0)
    transcript = client.open_transcript(path, offset)
    for record in transcript:
        if record.agent and not is_subagent:
            activity.feed_from_subagent(record)
        elif record.agent or not is_subagent:
            activity.feed(record)
    activity.is_whole &= not transcript.lines.skipped
    end = transcript.lines.offset
    if size and transcript.resume_at == end > offset:
        with suppress(OSError):
            storage.save(cursor, (end, _signature(path, end), activity.stored()))
    return activity, not transcript.awaits_results


def _signature(path: str, offset: int) -> tuple[object, ...]:
    """Changes if the file is replaced, or we are upgraded."""
    with open(path, "rb") as file:
        start = file.read(min(offset, _SAMPLE))
        file.seek(max(0, offset - _SAMPLE))
        return (
            path,
            os.stat(acts.__file__).st_mtime_ns,
            storage.checksum(start + file.read(min(offset, _SAMPLE))),
        )
