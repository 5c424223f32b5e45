"""Reading the hook's log of what agents did after a pause."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lessonloop.core.store.firings import logged_records, places_of
from lessonloop.core.store.workspace import Workspace


class Pause(NamedTuple):
    time: datetime
    class_id: str
    conversation: str
    project: str
    client: str
    outcome: str
    """`changed`, `repeated` or `dropped`."""
    ended: str
    """How the repeat did: `fine`, `failed`, `refused`, or empty."""
    trigger: str = ""
    """Its fingerprint. Only the hook knows this and the next; a transcript does not."""
    overridden: bool = False
    """It was repeated while the trigger still matched."""


def read_pauses(workspace: Workspace) -> list[Pause]:
    """Oldest first, under their classes' present numbers. A later line about a pause outdates the earlier."""
    places, log = places_of(workspace), workspace.log.refreshed()
    pauses: dict[str, Pause] = {}
    names = ("session", "project", "client", "outcome", "ended", "trigger")
    for path in map(Path, (places.older_pauses, places.pauses)):
        for logged_at, record in logged_records(path):
            with suppress(KeyError, TypeError):
                first = pauses.get(record["pause"])
                time = first.time if first else logged_at
                class_id = log.current_id(str(record["class"]), time)
                pauses[record["pause"]] = Pause._make(
                    (time, class_id, *(str(record[name]) for name in names), record["overridden"])
                )
    return list(pauses.values())
