"""How often the hook was called: a file for each day, kind of event and client, which grows by a byte a call.

The default client has no name here. Where a client is asked for, None means all of them.
"""

import os
import time

from lessonloop.core.base import storage
from lessonloop.core.base.home import Places


def count_call(places: Places, kind: str, client: str = "") -> None:
    day = "{:04}-{:02}-{:02}".format(*time.gmtime())
    storage.append(os.path.join(places.calls, f"{day}.{kind}.{client}".rstrip(".")), b".")


def _counters(places: Places, client: str | None) -> list[tuple[str, str, os.stat_result]]:
    """Each with its day and kind."""
    counters = []
    try:
        for path in storage.files_in(places.calls):
            day, kind, name, *_ = [*os.path.basename(path).split("."), "", ""]
            if client in (None, name):
                counters.append((day, kind, os.stat(path)))
    except OSError:
        return []
    return counters


def counts_by_kind(places: Places, since: str = "", client: str | None = None) -> dict[str, int]:
    """By kind of event, from the ISO day `since` (UTC) on."""
    counts: dict[str, int] = {}
    for day, kind, status in _counters(places, client):
        if day >= since:
            counts[kind] = counts.get(kind, 0) + status.st_size
    return counts


def time_of_last_call(places: Places, client: str | None = None) -> float | None:
    return max((status.st_mtime for *_, status in _counters(places, client)), default=None)
