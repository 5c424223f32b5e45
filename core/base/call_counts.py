"""How often the hook was called: a file for each day and kind of event, which grows by a byte a call."""

import os
import time

from lessonloop.core.base import storage
from lessonloop.core.base.home import Places


def count_call(places: Places, kind: str) -> None:
    day = "{:04}-{:02}-{:02}".format(*time.gmtime())
    storage.append(os.path.join(places.calls, f"{day}.{kind}"), b".")


def _counters(places: Places) -> list[tuple[str, os.stat_result]]:
    try:
        return [(os.path.basename(path), os.stat(path)) for path in storage.files_in(places.calls)]
    except OSError:
        return []


def counts_by_kind(places: Places, since: str = "") -> dict[str, int]:
    """By kind of event, from the ISO day `since` (UTC) on."""
    counts: dict[str, int] = {}
    for name, status in _counters(places):
        day, _, kind = name.partition(".")
        if day >= since:
            counts[kind] = counts.get(kind, 0) + status.st_size
    return counts


def time_of_last_call(places: Places) -> float | None:
    return max((status.st_mtime for _, status in _counters(places)), default=None)
