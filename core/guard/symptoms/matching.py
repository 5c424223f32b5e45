"""Which symptoms a past record shows. The hook's evaluator decides."""

from collections import defaultdict
from collections.abc import Mapping

from lessonloop.catalog.symptoms import Symptom, as_trigger, occasion_of
from lessonloop.catalog.triggers.compiled import CompiledTrigger
from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.memory import Memory, note_denial
from lessonloop.catalog.triggers.registry import assemble, compile_trigger
from lessonloop.core.clients.past.judge import judge
from lessonloop.core.clients.records import Record, ToolCall, ToolResult
from lessonloop.core.guard.backtest.events import event_of, finished_call

_OUR_QUESTION = "[lessonloop C-"
_CLIENTS_WORDS = 1000
"""So many characters may stand before it."""
_TIMEOUTS_TO_GIVE_UP = 5


def is_stopped_by_us(result: ToolResult) -> bool:
    """That is a measure at work, and never the mistake."""
    return result.outcome != "returned" and _OUR_QUESTION in (result.reason or result.output)[:_CLIENTS_WORDS]


class Symptoms:
    """Valid symptoms by their ids, compiled once for many transcripts."""

    def __init__(self, symptoms: Mapping[str, Symptom]) -> None:
        self.active = dict(symptoms)
        self._timeouts: defaultdict[str, int] = defaultdict(int)
        self._compile()

    def _compile(self) -> None:
        compiled: list[CompiledTrigger] = []
        for identifier, symptom in self.active.items():
            trigger, on = compile_trigger(as_trigger(symptom), identifier, "?"), occasion_of(symptom)
            compiled.append({**trigger, "on": on})
            if on == "after_tool":
                compiled.append({**trigger, "on": "tool_failed"})
        self.registry = assemble(compiled)
        self.needs_the_judge = "tool_failed" in map(occasion_of, self.active.values())

    def note_timeout(self, identifier: str) -> None:
        """One slow regex must not hold up a scan for hours."""
        self._timeouts[identifier] += 1
        if self._timeouts[identifier] == _TIMEOUTS_TO_GIVE_UP:
            del self.active[identifier]
            self._compile()


class Matcher:
    """Gets the records of one transcript, in order."""

    def __init__(self, symptoms: Symptoms, project: str) -> None:
        self._symptoms = symptoms
        self._project = project
        self._memories: dict[str, Memory] = defaultdict(dict)
        self.counted = set(symptoms.active)
        """The symptoms that have seen every record. One that ran out of time may have missed a match."""

    def shown_by(self, record: Record) -> set[str]:
        """A call is judged once, at its result."""
        if isinstance(record, ToolCall):
            return set()
        memory = self._memories[record.agent]
        if not isinstance(record, ToolResult):
            event = event_of(record)
            return self._matches(event, memory) if event else set()
        if is_stopped_by_us(record):
            note_denial(memory)
            return set()
        event, shown = finished_call(record), set()
        if record.outcome in ("returned", "failed"):
            if self._symptoms.needs_the_judge and event.kind == "shell":
                event.on = "tool_failed" if judge(record).went_wrong else "after_tool"
            return self._matches(event, memory)
        if record.outcome == "denied":
            event.on, event.text = "refused", record.reason or record.output
            shown = self._matches(event, memory)
            note_denial(memory)
        if record.refused_by == "person" and record.reason:
            shown |= self._matches(Event("prompt", text=record.reason, cwd=record.cwd), memory)
        return shown

    def _matches(self, event: Event, memory: Memory) -> set[str]:
        event.project = self._project
        firings = evaluate(self._symptoms.registry, event, memory).firings
        for firing in firings:
            if firing.outcome == "timed_out":
                self.counted.discard(firing.class_id)
                self._symptoms.note_timeout(firing.class_id)
        return {firing.class_id for firing in firings if firing.outcome != "timed_out"}
