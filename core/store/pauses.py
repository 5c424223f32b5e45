"""Reading the hook's log of what agents did after a pause."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lessonloop.core.base.files import explain_os_errors
from lessonloop.core.store.firings import places_of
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
    for path in map(Path, (places.older_pauses, places.pauses)):
        with explain_os_errors("read", path), suppress(FileNotFoundError):
            for line in path.read_bytes().splitlines():
                # A full disk may tear a line, and the next is then glued to it.
                with suppress(ValueError, KeyError, TypeError, OverflowError):
                    record = json.loads(line[max(0, line.rfind(b'{"time"')) :])
                    first = pauses.get(record["pause"])
                    time = first.time if first else datetime.fromisoformat(record["time"]).astimezone()
                    names = ("session", "project", "client", "outcome", "ended", "trigger")
                    session, project, client, outcome, ended, trigger = (str(record[name]) for name in names)
                    class_id = log.current_id(str(record["class"]), time)
                    pauses[record["pause"]] = Pause(
                        time,
                        class_id,
                        session,
                        project,
                        client,
                        outcome,
                        ended,
                        trigger,
                        record["overridden"],
                    )
    return list(pauses.values())
