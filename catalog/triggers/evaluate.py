"""The one evaluator: a registry, an event and an agent's memory give a verdict.

    verdict = evaluate(registry, event, memory)   # `memory` starts as {} and is changed in place
    if verdict.changed: save(memory)
    if verdict.deny: deny the call with verdict.text
    elif verdict.text: give it to the model as context

Send every event, also when no trigger is for its kind: conditions look back on them. This is the hook's
usual path, so nothing here imports `re`, `typing` or their like.
"""

import marshal

from lessonloop.catalog.triggers.event import TOOL_EVENTS, Event
from lessonloop.catalog.triggers.memory import (
    FILE,
    LISTED,
    MADE,
    WROTE,
    Memory,
    keep,
    note_call,
    note_denial,
    note_failed_write,
    note_turn,
    now,
    recall,
)
from lessonloop.catalog.triggers.subject import Subject, fits_tools
from lessonloop.catalog.triggers.text import normal_path
from lessonloop.catalog.triggers.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.catalog.triggers.compiled import Body, Registry
    from lessonloop.catalog.triggers.conditions import Conditions

CheckOutputs = dict[str, str | None]
"""By fingerprint, what each check said of a problem; None where it found none, or gave no answer."""

FORMAT = 3
"""Of compiled classes, registries and memories. Stored ones of another format are to be dropped."""

MAX_QUESTIONS = 2
_MOST_FILES_A_CALL = 20
_MOST_FILES_A_PATCH = 200


def evaluate(
    registry: "Registry",
    event: Event,
    memory: Memory,
    max_questions: int = MAX_QUESTIONS,
    outputs: CheckOutputs | None = None,
) -> Verdict:
    """Judges `event`, and notes it in `memory`. A `prompt` event begins a new turn.

    It runs no check. The hook runs the verdict's `checks`, and judges again with their `outputs`.
    """
    return _Evaluation(registry, event, memory, outputs).run(max_questions)


class _Evaluation:
    def __init__(
        self, registry: "Registry", event: Event, memory: Memory, outputs: CheckOutputs | None
    ) -> None:
        self.registry = registry
        self.outputs = outputs
        self.event = event
        self.memory = memory
        self.subject = Subject(event, event.on in registry["reads_commands"])
        self.verdict = Verdict()
        self.call = (event.call_id or self.subject.identity()) if event.on in TOOL_EVENTS else ""
        self.noted = recall(memory, "recent", self.call) if event.on != "before_tool" else None
        self._conditions: Conditions | None = None

    @property
    def conditions(self) -> "Conditions":
        if self._conditions is None:
            from lessonloop.catalog.triggers.conditions import Conditions

            self._conditions = Conditions(self.memory, (self.noted and self.noted[1]) or {}, self.subject)
        return self._conditions

    def run(self, max_questions: int) -> Verdict:
        event, memory, verdict = self.event, self.memory, self.verdict
        is_new_call = bool(self.call) and self.noted is None
        if is_new_call:
            memory["calls"] = now(memory)[0] + 1
        elif event.on == "prompt":
            note_turn(memory)
        verdict.changed = is_new_call or event.on == "prompt"
        command = self.subject.command
        is_exempt = event.continued or (command and command.is_own())
        if not is_exempt and (matching := self._matching()):
            from lessonloop.catalog.triggers.asking import ask

            ask(matching, self.subject, memory, verdict, max_questions)
        if verdict.deny:
            note_call(memory, self.call, [])
            note_denial(memory, self.call)
        elif is_new_call:
            note_call(memory, self.call, self._marks_of_call())
            self._note_paths()
        if event.on == "tool_failed" and event.kind == "write":
            note_failed_write(memory, self.call)
            verdict.changed = True
        if event.on in ("after_tool", "tool_failed", "prompt"):
            for mark in self._watched("prompt" if event.on == "prompt" else "output"):
                keep(memory, "seen", mark, now(memory))
                verdict.changed = True
        return verdict

    def _matching(self) -> "list[Body]":
        """A trigger matches a change of several files if it matches the change of one of them."""
        subjects = [Subject(self.event.of_file(each)) for each in self.event.files] or [self.subject]
        candidates: dict[tuple[int, bytes], list[Subject]] = {}
        for tools, entries in self.registry["on"].get(self.event.on, {}).items():
            if not tools or fits_tools(tools, self.subject.tools):
                for subject in subjects:
                    for candidate in subject.candidates(entries):
                        candidates.setdefault(candidate, []).append(subject)
        matching = []
        for candidate in sorted(candidates):
            trigger = marshal.loads(candidate[1])
            try:
                holds = any(self.conditions.hold(trigger, each) for each in candidates[candidate])
                if holds and self._check_agrees(trigger):
                    matching.append(trigger)
            except TimeoutError:
                self.verdict.record(trigger, "timed_out")
            self.verdict.changed |= self.conditions.counted
        return matching

    def _check_agrees(self, trigger: "Body") -> bool:
        if "check" not in trigger:
            return True
        if self.outputs is None:
            self.verdict.record(trigger, "unchecked")
            self.verdict.checks[trigger["fingerprint"]] = trigger
            return False
        output = self.outputs.get(trigger["fingerprint"])
        trigger["check_output"] = output or ""
        return output is not None

    def _marks_of_call(self) -> list[str]:
        subject = self.subject
        marks = list(subject.tools)
        if self.event.kind == "read" and subject.path:
            marks.append(FILE + subject.path)
        elif self.event.kind == "write":
            marks += [WROTE + path[-500:] for path in subject.paths_written()[:_MOST_FILES_A_PATCH]]
        elif subject.command:
            files = subject.command.files_read()[:_MOST_FILES_A_CALL]
            marks += [FILE + normal_path(file, self.event.cwd)[-500:] for file in files]
            marks += self._watched("command")
        return marks

    def _note_paths(self) -> None:
        for command in self.subject.commands[:_MOST_FILES_A_CALL]:
            for how, paths in ((LISTED, command.listed), (MADE, command.made)):
                for path in paths[:_MOST_FILES_A_CALL]:
                    keep(self.memory, "paths", how + normal_path(path, self.event.cwd)[-500:], True)

    def _watched(self, group: str) -> list[str]:
        """The names of the regexes, of conditions that look back, which match this event."""
        marks = []
        for owner, stored in self.subject.candidates(self.registry["watches"][group]):
            name, kind, regex = marshal.loads(stored)
            texts = self.subject.call_texts(kind == "raw") if group == "command" else [self.event.text]
            try:
                if self.conditions.searcher.finds(regex, texts):
                    marks.append(name)
            except TimeoutError:
                self.verdict.record(owner, "timed_out")
        return marks
