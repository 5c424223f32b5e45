"""Compares the claims of an agent's answer with what its tools returned."""

import os

from lessonloop.core.base import storage
from lessonloop.core.session.context import Context

_MOST_CALLS = 20


def run(context: Context) -> None:
    call = context.call
    last_calls = os.path.join(context.conversation, f"calls-{storage.file_name(call.agent)}")
    if call.kind == "calls_ended":
        # At the stop, these tell a transcript that lags from one in which nothing more was done.
        storage.save(last_calls, list(call.ended)[-_MOST_CALLS:])
        return
    # A report that a parent receives was audited when its subagent gave it.
    if call.reporter != call.agent:
        return
    if call.kind == "stop" and not (call.event and call.event.continued):
        # A new turn has ended, and the agent may be sent back once more.
        storage.discard(os.path.join(context.conversation, f"sent-back-{storage.file_name(call.agent)}"))
    from lessonloop.core.capture.claims.cues import topics_in

    if not topics_in(call.report):
        return
    from lessonloop.core.capture.claims.extraction import claims_in

    if claims := claims_in(call.report):
        from lessonloop.core.capture.claims.live import audit_stop

        audit_stop(context, claims, storage.load(last_calls) or [])
