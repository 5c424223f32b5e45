"""The hook's side of `trigger verify`: one trigger of the real registry, with no other in its way."""

import marshal
import os

from lessonloop.catalog.triggers.evaluate import Registry
from lessonloop.core.dispatch import storage
from lessonloop.core.dispatch.places import REHEARSAL_SCRIPT, Places


def staged(places: Places, registry: Registry) -> tuple[Registry, str]:
    """The narrowed registry, and the project that the example is set in."""
    script = storage.parse_json(storage.read(os.path.join(places.rehearsal, REHEARSAL_SCRIPT)))

    def is_tried(stored: bytes) -> bool:
        trigger = marshal.loads(stored)
        return all(trigger[key] == script[key] for key in ("class", "index", "fingerprint"))

    on = {
        event: {
            tools: [each for each in entries if is_tried(each[1][1])] for tools, entries in by_tools.items()
        }
        for event, by_tools in registry["on"].items()
    }
    return {**registry, "on": on}, script["project"]
