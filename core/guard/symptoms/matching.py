"""Which symptoms a past record shows. The hook's evaluator decides."""

from collections import defaultdict
from collections.abc import Mapping

from lessonloop.catalog.symptoms import Symptom, as_trigger, occasion_of
from lessonloop.catalog.triggers.asking import OPENING
from lessonloop.catalog.triggers.compiled import CompiledTrigger, Literals
from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.literals import required_literals
from lessonloop.catalog.triggers.memory import Memory, note_denial
from lessonloop.catalog.triggers.registry import assemble, compile_trigger
from lessonloop.catalog.triggers.schema import as_list
from lessonloop.catalog.triggers.text import case_blind
from lessonloop.core.clients.past.judge import judge
from lessonloop.core.clients.records import Record, ToolCall, ToolResult
from lessonloop.core.guard.backtest.events import event_of, finished_call

_OUR_QUESTION = f"{OPENING}C-"
_CLIENTS_WORDS = 1000
"""So many characters may stand before it."""
_TIMEOUTS_TO_GIVE_UP = 5
_ABOUT_ONE_EVENT = frozenset(
    (
        "on",
        "tools",
        "projects",
        "pattern",
        "call_pattern",
        "command",
        "raw",
        "path",
        "unless_text",
        "fires",
        "quiet",
    )
)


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
        self._literals: dict[str, list[Literals]] = defaultdict(list)
        for identifier, symptom in self.active.items():
            trigger, on = compile_trigger(as_trigger(symptom), identifier, "?"), occasion_of(symptom)
            for each in (on, "tool_failed") if on == "after_tool" else (on,):
                compiled.append({**trigger, "on": each})
                self._literals[each].append(required_literals(*as_list(symptom.get("pattern"))))
        self.registry = assemble(compiled)
        self.needs_the_judge = "tool_failed" in map(occasion_of, self.active.values())
        self._looks_back = any(not _ABOUT_ONE_EVENT.issuperset(each) for each in self.active.values())

    def needs(self, on: str, text: str) -> bool:
        """Whether the evaluator must see an event. Most outputs lack the words of every symptom."""
        if self._looks_back:
            return True
        wanted = self._literals.get(on, ())
        folded = case_blind(text) if wanted else ""
        return any(all(any(word in folded for word in clause) for clause in clauses) for clauses in wanted)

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
        if not self._symptoms.needs(event.on, event.text):
            return set()
        event.project = self._project
        firings = evaluate(self._symptoms.registry, event, memory).firings
        for firing in firings:
            if firing.outcome == "timed_out":
                self.counted.discard(firing.class_id)
                self._symptoms.note_timeout(firing.class_id)
        return {firing.class_id for firing in firings if firing.outcome != "timed_out"}
