"""Gives the always-loaded rules to a client that has no file to load them from."""

from lessonloop.core.base import storage
from lessonloop.core.session.context import Context


def run(context: Context) -> None:
    call = context.call
    # A resumed conversation has them, and before a compaction the client takes no words.
    if call.payload.get("source") == "resume" or (call.kind == "compaction" and "source" not in call.payload):
        return
    for project in dict.fromkeys(("", context.location[0])):
        if text := storage.read(context.places.rules_for(call.client.name, project)):
            context.answer.notes.append(text.decode(errors="replace").strip())
