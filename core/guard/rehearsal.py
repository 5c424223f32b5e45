"""The hook's side of `trigger verify`: one trigger of the real registry, with no other in its way."""

import marshal

from lessonloop.catalog.triggers.compiled import Registry
from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.client import Call

SCRIPT = "lessonloop_rehearsal"
"""A field of the payload: the trigger to try, and the project and disk that the example supposes."""


def staged(call: Call, event: Event, registry: Registry) -> Registry:
    """Sets `event` in the example's world, and gives the narrowed registry."""
    script = call.payload.get(SCRIPT, {})
    event.project, event.new_file = script.get("project", ""), script.get("new_file")

    def is_tried(stored: bytes) -> bool:
        trigger = marshal.loads(stored)
        return all(trigger[key] == script.get(key) for key in ("class_id", "index", "fingerprint"))

    on = {
        event: {
            tools: [each for each in entries if is_tried(each[1][1])] for tools, entries in by_tools.items()
        }
        for event, by_tools in registry["on"].items()
    }
    return {**registry, "on": on}
