"""Asks each class's question when its trigger matches, and remembers what the agent did."""

from lessonloop.catalog.triggers.evaluate import CheckOutputs, evaluate
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.memory import Memory, note_compaction, note_denial
from lessonloop.catalog.triggers.verdict import Verdict
from lessonloop.core.session.context import Context
from lessonloop.core.session.conversation import StoredMemory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.catalog.triggers.compiled import Registry

_RUNNING = "running"
"""In memory: the ids of the calls that we let go ahead, and have heard no result of."""
_MOST_RUNNING = 64


def run(context: Context) -> None:
    call = context.call
    if call.event:
        _judge(context, call.event)
        return
    with StoredMemory(context.conversation, call.agent) as stored:
        memory = stored.memory
        if note_compaction(memory) if call.kind == "compaction" else _note_denials(context, memory):
            stored.save()


def _judge(context: Context, event: Event) -> None:
    registry, event.project = context.snapshot.registry, context.location[0]
    if context.places.rehearsal:
        from lessonloop.core.guard.rehearsal import staged

        registry = staged(context.call, event, registry)
    verdict = _verdict(context, registry, event, None)
    if verdict.checks:
        # Checks take seconds, and the agent's parallel calls must not wait for its memory meanwhile.
        verdict = _verdict(context, registry, event, _check_outputs(context, event, verdict))
    if verdict.text:
        (context.answer.denials if verdict.deny else context.answer.notes).append(verdict.text)
    if verdict.firings:
        from lessonloop.core.session.firing_log import log_firings

        log_firings(context, event, verdict.firings)


def _check_outputs(context: Context, event: Event, verdict: Verdict) -> CheckOutputs:
    """If checks cannot be run at all, the triggers that have none still act."""
    try:
        from lessonloop.core.guard.checks.hooked import check_outputs

        return check_outputs(context, event, verdict.checks)
    except Exception as error:
        context.fault("checks", error)
        return {}


def _verdict(context: Context, registry: "Registry", event: Event, outputs: CheckOutputs | None) -> Verdict:
    """One that waits for checks leaves the memory as it was."""
    with StoredMemory(context.conversation, context.call.agent) as stored:
        verdict = evaluate(registry, event, stored.memory, context.snapshot.questions, outputs)
        try:
            if not verdict.checks and (verdict.deny or stored.memory.get("pauses")):
                _follow_pauses(context, stored.memory, event, verdict)
            if not verdict.checks and (_note_running(stored.memory, event, verdict) or verdict.changed):
                stored.save()
        except OSError as error:
            context.fault("conversation state", error)
            _soften(verdict, event)
    return verdict


def _follow_pauses(context: Context, memory: Memory, event: Event, verdict: Verdict) -> None:
    """If that fails, the question is still asked."""
    try:
        from lessonloop.core.dispatch.jobs.pauses import follow

        follow(context, memory, event, verdict)
    except Exception as error:
        context.fault("pauses", error)
        memory.pop("pauses", None)
    verdict.changed = True


def _soften(verdict: Verdict, event: Event) -> None:
    """With nothing remembered, a pause would never pass and a question at `stop` would never end."""
    if event.on == "stop":
        verdict.questions, verdict.effect = [], ""
    elif verdict.deny and not verdict.blocked:
        verdict.deny, verdict.effect = False, ""
        for firing in verdict.firings:
            firing.mode = "ask"


def _note_running(memory: Memory, event: Event, verdict: Verdict) -> bool:
    before = memory.get(_RUNNING, [])
    running = [call_id for call_id in before if call_id != event.call_id]
    if event.call_id and event.on == "before_tool" and not verdict.deny:
        running.append(event.call_id)
    memory[_RUNNING] = running[-_MOST_RUNNING:]
    return bool(running != before)


def _note_denials(context: Context, memory: Memory) -> bool:
    """A call that ends with no result was denied, in whatever words and by whomever."""
    running, ended = memory.get(_RUNNING, []), context.call.ended
    denied = [call_id for call_id, says_so in ended.items() if says_so or call_id in running]
    for call_id in denied:
        note_denial(memory, call_id)
    if denied and memory.get("pauses"):
        from lessonloop.core.dispatch.jobs.pauses import follow_denials

        follow_denials(context, memory, denied)
    memory[_RUNNING] = [call_id for call_id in running if call_id not in ended]
    return bool(denied)
