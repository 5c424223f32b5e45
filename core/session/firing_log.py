"""Writing the firing log: JSON Lines, with no text of the agent's. `store.firings` reads it."""

import json
import os
import time

from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.verdict import Firing
from lessonloop.core.base import storage
from lessonloop.core.session.context import Context

LOG_LIMIT = 4 * 2**20
"""At this size the log takes the place of the older one, and a new one starts."""
_LONGEST_FIELD = 200


def log_firings(context: Context, event: Event, firings: list[Firing]) -> None:
    places, call = context.places, context.call
    about_call = {
        "time": "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}+00:00".format(*time.gmtime()),
        "client": call.client.name,
        "session": call.session,
        "agent": call.agent,
        "project": event.project,
        "on": event.on,
        "tool": event.tool,
    }
    lines = []
    for firing in firings:
        fields = about_call | {
            "class": firing.class_id,
            "trigger": firing.fingerprint,
            "mode": firing.mode,
            "outcome": firing.outcome,
        }
        lines.append(json.dumps({name: value[:_LONGEST_FIELD] for name, value in fields.items()}) + "\n")
        if firing.outcome == "timed_out":
            problem = f"A regex of trigger {firing.index + 1} timed out, so that trigger did not act."
            context.fault(firing.class_id, problem, firing.fingerprint)
    storage.append(places.firings, "".join(lines).encode())
    try:
        if os.path.getsize(places.firings) > LOG_LIMIT:
            os.replace(places.firings, places.older_firings)
    except (FileNotFoundError, PermissionError):
        pass  # A parallel hook has moved it, or on Windows holds it open: the next firing tries again.
