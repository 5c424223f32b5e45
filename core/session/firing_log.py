"""Writing the logs of firings and pauses: JSON Lines, with no text of the agent's. `store` reads them."""

import json
import os
import time

from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.verdict import Firing
from lessonloop.core.base import storage
from lessonloop.core.session.context import Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.core.session.pauses import OpenPause

LOG_LIMIT = 4 * 2**20
"""At this size the log takes the place of the older one, and a new one starts."""
_LONGEST_FIELD = 200


def log_firings(context: Context, event: Event, firings: list[Firing]) -> None:
    about_call = _about_call(context) | {"project": event.project, "on": event.on, "tool": event.tool}
    records = []
    for firing in firings:
        about_trigger = {"class": firing.class_id, "trigger": firing.fingerprint, "mode": firing.mode}
        records.append(about_call | about_trigger | {"outcome": firing.outcome})
        if firing.outcome == "timed_out":
            problem = f"A regex of trigger {firing.index + 1} timed out, so that trigger did not act."
            context.fault(firing.class_id, problem, firing.fingerprint)
    _append(context.places.firings, context.places.older_firings, records)


def log_pauses(context: Context, pauses: "list[OpenPause]") -> None:
    """A line for all that is known of each by now."""
    about_call = _about_call(context) | {"project": context.location[0]}
    records = [
        about_call
        | {"pause": each["id"], "class": each["class_id"], "trigger": each["trigger"]}
        | {"outcome": each["outcome"], "overridden": each["overridden"], "ended": each["ended"]}
        for each in pauses
    ]
    _append(context.places.pauses, context.places.older_pauses, records)


def _about_call(context: Context) -> dict[str, object]:
    call = context.call
    moment = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}+00:00".format(*time.gmtime())
    return {"time": moment, "client": call.client.name, "session": call.session, "agent": call.agent}


def _append(log: str, older: str, records: list[dict[str, object]]) -> None:
    def cut(value: object) -> object:
        return value[:_LONGEST_FIELD] if isinstance(value, str) else value

    lines = (json.dumps({name: cut(value) for name, value in each.items()}) + "\n" for each in records)
    storage.append(log, "".join(lines).encode())
    try:
        if os.path.getsize(log) > LOG_LIMIT:
            os.replace(log, older)
    except (FileNotFoundError, PermissionError):
        pass  # A parallel hook has moved it, or on Windows holds it open: the next line tries again.
