"""Hands a call to the jobs that want it, and gathers one answer."""

import sys

from lessonloop.catalog.triggers.event import EVENTS
from lessonloop.core.base.home import Places
from lessonloop.core.base.storage import parse_json
from lessonloop.core.clients import sender_of
from lessonloop.core.clients.client import Call
from lessonloop.core.session.context import Context

JOBS = {
    # First, since a slow check or audit may use up the time that the client gives us.
    "capture": ("report",),
    "triggers": (*EVENTS, "calls_ended", "compaction"),
    "brief": ("brief", "subagent_start"),
    "claims": ("report", "calls_ended"),
    "reminder": ("prompt",),
    "notices": ("prompt",),
    "briefing": ("session_start",),
    "rules": ("session_start", "subagent_start", "compaction"),
    "held_words": ("held",),
    "pruning": ("session_start",),
    "pulse": ("any",),
}
"""Modules of `jobs/`, each with `run(context)`, in running order, and the occasions that load them."""


def occasions_of(call: Call) -> set[str]:
    """The call's kind, and what it carries."""
    carried = {"brief": call.brief, "report": call.report, "held": call.releases or call.hold_as is not None}
    return {"any", call.kind, *(name for name, is_carried in carried.items() if is_carried)}


def dispatch(places: Places, payload: bytes, entry: str = "") -> bytes:
    """`entry` is the client that the hook's arguments name."""
    try:
        fields = parse_json(payload)
    except ValueError:
        return b""
    client = sender_of(fields, entry) if isinstance(fields, dict) else None
    call = client.read_call(fields) if client else None
    if client is None or call is None:
        return b""
    call.client = client
    context, occasions = Context(places, call), occasions_of(call)
    for job in ("triggers", "held_words") if places.rehearsal else JOBS:
        if not occasions.isdisjoint(JOBS[job]):
            _run(job, context)
    return client.write_answer(call, context.answer)


def _run(job: str, context: Context) -> None:
    module = f"lessonloop.core.dispatch.jobs.{job}"
    try:
        __import__(module)
        sys.modules[module].run(context)
    except Exception as error:
        context.fault(job, error)
