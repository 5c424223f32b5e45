"""Feeding records to the evaluator as the hook would have, and counting what it says."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.compiled import CompiledTrigger
from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.memory import Memory, note_compaction, note_denial
from lessonloop.catalog.triggers.registry import assemble, compile_class
from lessonloop.catalog.triggers.schema import tools_in
from lessonloop.catalog.triggers.subject import fits_tools, tool_name, tool_names
from lessonloop.catalog.triggers.text import digest
from lessonloop.catalog.triggers.verdict import Verdict
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients.past.judge import judge
from lessonloop.core.clients.records import Compaction, Record, ToolResult
from lessonloop.core.guard.backtest.events import event_of
from lessonloop.core.guard.backtest.report import ClassResult, Report, TriggerResult, population_of

SAMPLES = 5
_SAMPLE_WIDTH = 160
_TIMEOUTS_TO_GIVE_UP = 5

TriggerKey = tuple[str, int, str]
Watcher = Callable[[Event, Verdict], None]


class Replay:
    def __init__(
        self,
        classes: Iterable[ErrorClass],
        max_questions: int,
        project_at: Callable[[str], str],
        watch: Watcher,
    ) -> None:
        self._watch = watch
        self.report = Report()
        self._max_questions = max_questions
        self._project_at = project_at
        self._compiled: list[CompiledTrigger] = []
        self._results: dict[TriggerKey, TriggerResult] = {}
        self._classes: dict[str, ClassResult] = {}
        for error_class in classes:
            self._enrol(error_class)
        self._registry = assemble(self._compiled)
        self._memories: dict[tuple[str, str], Memory] = defaultdict(dict)
        self._seen: set[str] = set()
        self._calls_by_tool: Counter[tuple[str, ...]] = Counter()
        self._hits: dict[TriggerKey, dict[str, str]] = defaultdict(dict)
        self._counted: dict[str, set[str]] = {}
        self._awaiting: dict[str, list[TriggerResult]] = defaultdict(list)
        """By call id, the triggers that matched a call whose ending is still to be counted."""

    def _enrol(self, error_class: ErrorClass) -> None:
        compiled = compile_class(error_class)
        self.report.problems += [f"{error_class.id}: {problem}" for problem in compiled["problems"]]
        for trigger in compiled["triggers"]:
            class_id, index = trigger["class_id"], trigger["index"]
            written = triggers_of(error_class)[index]
            tools = tools_in(written.get("tools"))
            result = TriggerResult(class_id, index, trigger["on"], trigger["mode"], tools, "check" in written)
            result.is_replayable = "new_file" not in written
            self._results[_key_of(trigger)] = result
            self._classes.setdefault(class_id, ClassResult(class_id, [])).triggers.append(result)
            self._compiled.append(trigger)

    def feed(self, record: Record) -> None:
        memory = self._memories[record.conversation, record.agent]
        # A copy of a record counts once, but the copy's own conversation remembers it too.
        is_new = record.id not in self._seen
        if record.id:
            self._seen.add(record.id)
        if isinstance(record, Compaction):
            note_compaction(memory)
        elif isinstance(record, ToolResult) and record.outcome in ("denied", "cancelled"):
            note_denial(memory, record.call.event.call_id)
        elif event := event_of(record):
            event.project = self._project_at(record.cwd)
            verdict = evaluate(self._registry, event, memory, self._max_questions)
            if is_new:
                self._count(event, verdict, record.conversation)
                self._watch(event, verdict)
            if verdict.deny and not verdict.blocked:
                # What follows in the history came after this call ran, so the agent repeats it.
                evaluate(self._registry, event, memory, self._max_questions)
        if isinstance(record, ToolResult):
            self._count_ending(record)

    def _count_ending(self, record: ToolResult) -> None:
        matched = self._awaiting.pop(record.call.event.call_id, [])
        if matched and (ending := judge(record)).how != "cancelled":
            is_blocked = ending.how == "refused" and ending.by != "person"
            for result in matched:
                result.endings["blocked" if is_blocked else ending.how] += 1

    def _count(self, event: Event, verdict: Verdict, conversation: str) -> None:
        report = self.report
        report.interruptions[conversation] += verdict.deny
        report.interrupted += verdict.deny
        report.prompts += event.on == "prompt"
        report.answers += event.on == "stop"
        report.sent_back += event.on == "stop" and bool(verdict.text)
        if event.on == "before_tool":
            report.calls += 1
            report.tools.update((event.tool, *event.aliases))
            self._calls_by_tool[tuple(tool_names(event))] += 1
        marks = {"spoke"} if verdict.text else set()
        for firing in verdict.firings:
            key = (firing.class_id, firing.index, firing.fingerprint)
            result = self._results[key]
            if firing.outcome == "timed_out":
                self._time_out(key)
                continue
            if firing.outcome != "unchecked":
                marks |= {"fired", firing.class_id}
            result.fired += 1
            result.spoke += firing.outcome == "asked"
            result.interrupted += firing.outcome == "asked" and firing.mode != "ask"
            self._sample(key, event)
            if event.call_id:
                self._awaiting[event.call_id].append(result)
        for class_id in {firing.class_id for firing in verdict.firings if firing.outcome == "asked"}:
            self._classes[class_id].spoke += 1
        # A call and its result are one call, however many triggers match on each.
        if event.on in ("after_tool", "tool_failed"):
            marks -= self._counted.pop(event.call_id, set())
        elif marks and event.call_id:
            self._counted[event.call_id] = marks
        for class_id in marks & self._classes.keys():
            self._classes[class_id].fired += 1
        if population_of(event.on) == "calls":
            report.fired += "fired" in marks
            report.spoke += "spoke" in marks

    def _time_out(self, key: TriggerKey) -> None:
        result = self._results[key]
        result.timed_out += 1
        if result.timed_out == _TIMEOUTS_TO_GIVE_UP:
            self.report.problems.append(
                f"{result.class_id}: trigger {result.index + 1} kept running out of time, and was left out "
                "from then on. Simplify its regex."
            )
            self._compiled = [trigger for trigger in self._compiled if _key_of(trigger) != key]
            self._registry = assemble(self._compiled)

    def _sample(self, key: TriggerKey, event: Event) -> None:
        """Keeps the hits with the lowest digests: an even choice, and the same on every run."""
        shown = [event.path, event.call_text] if event.kind != "read" else [event.path]
        if event.on != "before_tool":
            shown += ["→" if any(shown) else "", event.text]
        text, hits = " ".join(filter(None, shown)), self._hits[key]
        hits[digest(text)] = text
        if len(hits) > SAMPLES:
            del hits[max(hits)]

    def finished(self) -> Report:
        report = self.report
        report.classes = list(self._classes.values())
        for key, result in self._results.items():
            result.among = result.among_tool = getattr(report, population_of(result.on))
            result.samples = [shorten(mask(text), _SAMPLE_WIDTH) for text in self._hits[key].values()]
            if result.tools:
                names = [tool_name(name) for name in result.tools]
                result.among_tool = sum(
                    n for used, n in self._calls_by_tool.items() if fits_tools(names, used)
                )
        return report


def _key_of(trigger: CompiledTrigger) -> TriggerKey:
    return trigger["class_id"], trigger["index"], trigger["fingerprint"]
