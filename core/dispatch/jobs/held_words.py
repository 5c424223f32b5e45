"""Keeps our words while the client would drop them, and gives them with a later call."""

import os

from lessonloop.core.base import storage
from lessonloop.core.session.context import Context
from lessonloop.core.session.conversation import Lock

_MOST_KEYS = 20
_MOST_NOTES = 10


def run(context: Context) -> None:
    call, answer = context.call, context.answer
    path = os.path.join(context.conversation, f"held-{storage.file_name(call.agent)}")
    # A denial of a tool call always reaches the model, and takes the notes with it.
    is_denied = call.kind == "before_tool" and answer.denials
    words = [] if call.hold_as is None or is_denied else answer.denials + answer.notes
    if not words and not (call.releases and os.path.exists(path)):
        return
    with Lock(path):
        held: dict[str, list[str]] = storage.load(path) or {}
        released = [note for key in call.releases for note in held.pop(key, [])]
        if call.hold_as is None:
            answer.notes[:0] = released
        else:
            waiting = [*held.pop(call.hold_as, []), *released, *words]
            held[call.hold_as] = list(dict.fromkeys(waiting))[-_MOST_NOTES:]
            answer.denials, answer.notes = [], []
        if held:
            storage.save(path, dict(list(held.items())[-_MOST_KEYS:]))
        else:
            storage.discard(path)
