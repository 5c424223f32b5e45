"""Logs what became of each pause. The triggers' job loads it only at a pause and for the next few calls."""

import time

from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.memory import Memory
from lessonloop.catalog.triggers.verdict import Verdict
from lessonloop.core.session.context import Context
from lessonloop.core.session.pauses import Pauses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.core.session.pauses import OpenPause


def follow(context: Context, memory: Memory, event: Event, verdict: Verdict) -> None:
    pauses, changed = Pauses(memory.setdefault("pauses", [])), []
    if event.on == "before_tool":
        changed += pauses.note_call(event, [each.fingerprint for each in verdict.firings])
        for firing in verdict.firings if verdict.deny and not verdict.blocked else ():
            if (firing.mode, firing.outcome) == ("pause", "asked"):
                changed += pauses.begin(
                    event, firing.class_id, firing.fingerprint, f"{context.call.session} {time.time()}"
                )
    elif event.on == "prompt":
        pauses.note_prompt()
    elif event.on != "stop" and pauses.awaits(event.call_id):
        changed += pauses.note_ending(event.call_id, _ending_of(event))
    _log(context, changed)


def follow_denials(context: Context, memory: Memory, call_ids: list[str]) -> None:
    pauses = Pauses(memory["pauses"])
    _log(context, [pause for call_id in call_ids for pause in pauses.note_ending(call_id, "refused")])


def _ending_of(event: Event) -> str:
    from lessonloop.core.clients.past.judge import judge
    from lessonloop.core.clients.records import ToolCall, ToolResult

    call = ToolCall(Event("before_tool", kind=event.kind, tool=event.tool, text=event.call_text))
    return judge(ToolResult(call, event.text, "failed" if event.on == "tool_failed" else "returned")).how


def _log(context: Context, pauses: "list[OpenPause]") -> None:
    if pauses:
        from lessonloop.core.session.firing_log import log_pauses

        log_pauses(context, pauses)
