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
    Memory,
    keep,
    note_call,
    note_compaction,
    note_denial,
    note_turn,
    now,
    recall,
)
from lessonloop.catalog.triggers.subject import Subject
from lessonloop.catalog.triggers.text import normal_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lessonloop.catalog.triggers.conditions import Body, Conditions

__all__ = [
    "FORMAT",
    "Findings",
    "Firing",
    "Memory",
    "Registry",
    "Verdict",
    "evaluate",
    "note_compaction",
    "note_denial",
    "note_turn",
]

Registry = dict[str, "Any"]
"""Plain data, made by `registry.assemble`."""

Findings = dict[str, str | None]
"""By fingerprint, what each check said of a problem; None where it found none, or gave no answer."""

FORMAT = 1
"""Of compiled classes, registries and memories. Stored ones of another format are to be dropped."""

MAX_QUESTIONS = 2
ASK_AGAIN_AFTER = 20
_MOST_FILES_A_CALL = 20

_SECOND_LINES = {
    "pause": "This call was paused, not run. Answer the question; repeating the same call will pass.",
    "block": "This call was blocked, and repeating it will not pass. Take another way, or ask the user.",
    "stop": "Check this, then give the whole answer again, corrected if need be.",
}


class Firing:
    """A trigger that matched or ran out of time. `index` is its place in its class, from 0.

    `outcome` is one of:
    asked      its class's question is in the verdict's text
    held_back  over the cap on questions
    repeated   silent, as the question was asked a short while ago
    passed     a pause that lets the repeat of its call through
    timed_out  one of its regexes was too slow, so it did not act
    unchecked  its conditions hold, and its `check`, which has not been run, would decide
    """

    __slots__ = ("class_id", "fingerprint", "index", "mode", "outcome")

    def __init__(self, class_id: str, index: int, fingerprint: str, mode: str, outcome: str) -> None:
        self.class_id = class_id
        self.index = index
        self.fingerprint = fingerprint
        self.mode = mode
        self.outcome = outcome

    def __repr__(self) -> str:
        return f"Firing({self.class_id}, trigger {self.index}, {self.mode}, {self.outcome})"


class Verdict:
    """
    deny     the call must not run, and `text` is the reason
    text     for the model, exactly; empty when there is nothing to say
    firings  in the order block, pause, ask, then class id
    changed  the memory must be stored
    checks   those of the `unchecked` firings, by fingerprint
    """

    __slots__ = ("changed", "checks", "deny", "firings", "text")

    def __init__(self) -> None:
        self.deny = False
        self.text = ""
        self.firings: list[Firing] = []
        self.changed = False
        self.checks: dict[str, Body] = {}


def evaluate(
    registry: Registry,
    event: Event,
    memory: Memory,
    max_questions: int = MAX_QUESTIONS,
    findings: Findings | None = None,
) -> Verdict:
    """Judges `event`, and notes it in `memory`. A `prompt` event begins a new turn.

    It runs no check. The hook runs the verdict's `checks`, and judges again with their `findings`.
    """
    return _Evaluation(registry, event, memory, findings).run(max_questions)


class _Evaluation:
    def __init__(self, registry: Registry, event: Event, memory: Memory, findings: Findings | None) -> None:
        self.registry = registry
        self.findings = findings
        self.event = event
        self.memory = memory
        self.subject = Subject(event)
        self.verdict = Verdict()
        self.call = (event.call_id or self.subject.identity()) if event.on in TOOL_EVENTS else ""
        self.noted = recall(memory, "recent", self.call) if event.on != "before_tool" else None
        self._conditions: Conditions | None = None

    @property
    def conditions(self) -> "Conditions":
        if self._conditions is None:
            from lessonloop.catalog.triggers.conditions import Conditions

            self._conditions = Conditions(self.subject, self.memory, (self.noted and self.noted[1]) or {})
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
        if not event.continued and not (command and command.is_own()):
            self._speak(self._matching(), max_questions)
        if verdict.deny:
            note_call(memory, self.call, [])
            note_denial(memory, self.call)
        elif is_new_call:
            note_call(memory, self.call, self._marks_of_call())
        if event.on in ("after_tool", "tool_failed"):
            for mark in self._watched("output"):
                keep(memory, "seen", mark, now(memory))
                verdict.changed = True
        return verdict

    def _matching(self) -> "list[Body]":
        candidates = []
        for tools, entries in self.registry["on"].get(self.event.on, {}).items():
            if not tools or any(name in tools for name in self.subject.tools):
                candidates += self.subject.candidates(entries)
        matching = []
        for _, stored in sorted(candidates):
            trigger = marshal.loads(stored)
            try:
                if self.conditions.hold(trigger) and self._check_agrees(trigger):
                    matching.append(trigger)
            except TimeoutError:
                self._record(trigger, "timed_out")
            self.verdict.changed |= self.conditions.counted
        return matching

    def _check_agrees(self, trigger: "Body") -> bool:
        if "check" not in trigger:
            return True
        if self.findings is None:
            self._record(trigger, "unchecked")
            self.verdict.checks[trigger["fingerprint"]] = trigger
            return False
        finding = self.findings.get(trigger["fingerprint"])
        trigger["finding"] = f" Its check says: {finding}" if finding else ""
        return finding is not None

    def _record(self, trigger: "Body", outcome: str) -> None:
        firing = Firing(trigger["class"], trigger["index"], trigger["fingerprint"], trigger["mode"], outcome)
        self.verdict.firings.append(firing)

    def _speak(self, matching: "list[Body]", max_questions: int) -> None:
        if not matching:
            return
        identity, at_stop = self.subject.identity(), self.event.on == "stop"
        blocked = matching[0]["mode"] == "block"
        was_paused = recall(self.memory, "paused", identity)
        lines: dict[str, str] = {}
        second = ""
        for trigger in matching:
            class_id, mode = trigger["class"], trigger["mode"]
            asked = f"{class_id} stop" if at_stop else class_id
            if mode == "pause" and was_paused:
                outcome = "passed"
            elif class_id in lines:
                outcome = "asked"
            elif mode == "ask" and self._asked_lately(asked):
                outcome = "repeated"
            elif mode != "block" and len(lines) >= max(1, max_questions):
                outcome = "held_back"
            else:
                outcome = "asked"
                lines[class_id] = f"[lessonloop {class_id}] {trigger['question']}"
                # What happened to the call is said once, and a blocked call is promised no pass.
                if len(lines) == 1:
                    second = _SECOND_LINES.get("stop" if at_stop else mode, "")
                keep(self.memory, "asked", asked, now(self.memory)[0])
                self.verdict.deny |= mode != "ask"
                self.verdict.changed = True
            if outcome == "asked":
                lines[class_id] += trigger.get("finding", "")
            self._record(trigger, outcome)
        if self.verdict.deny and not blocked:
            keep(self.memory, "paused", identity, True)
        said = list(lines.values())
        self.verdict.text = "\n".join(filter(None, [*said[:1], second, *said[1:]]))

    def _asked_lately(self, key: str) -> bool:
        asked_at = recall(self.memory, "asked", key)
        if asked_at is None:
            return False
        return bool(self.event.on == "stop" or now(self.memory)[0] - asked_at <= ASK_AGAIN_AFTER)

    def _marks_of_call(self) -> list[str]:
        subject = self.subject
        marks = list(subject.tools)
        if self.event.kind == "read" and subject.path:
            marks.append(FILE + subject.path)
        elif subject.command:
            files = subject.command.files_read()[:_MOST_FILES_A_CALL]
            marks += [FILE + normal_path(file, self.event.cwd)[-500:] for file in files]
            marks += self._watched("command")
        return marks

    def _watched(self, group: str) -> list[str]:
        """The names of the regexes, of conditions that look back, which match this event."""
        marks = []
        for (class_id, index, fingerprint, mode), stored in self.subject.candidates(
            self.registry["watches"][group]
        ):
            name, kind, regex = marshal.loads(stored)
            texts = [self.event.text] if kind == "output" else self.subject.call_texts(kind == "raw")
            try:
                if self.conditions.searcher.finds(regex, texts):
                    marks.append(name)
            except TimeoutError:
                self.verdict.firings.append(Firing(class_id, index, fingerprint, mode, "timed_out"))
        return marks
