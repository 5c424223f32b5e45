"""What a scan keeps of one transcript: when it was worked in, its occurrences with their cost, its pauses."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any

from lessonloop.catalog.dates import seconds_of
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.symptoms import Symptom, symptoms_by_id
from lessonloop.catalog.triggers.asking import OPENING, PAUSED
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients.past.judge import judge
from lessonloop.core.clients.records import Answer, Prompt, Record, ToolResult
from lessonloop.core.guard.symptoms.evidence import FORMAT, PART, Hit
from lessonloop.core.guard.symptoms.matching import Matcher, Symptoms, is_stopped_by_us
from lessonloop.core.session.aims import Aim, aim_of, is_same_aim
from lessonloop.core.session.pauses import Pauses
from lessonloop.core.store.workspace import Workspace

if TYPE_CHECKING:
    from lessonloop.core.session.pauses import OpenPause

_CALLS_TO_GET_PAST = 15
_LONGEST_WAIT = 600
_EXAMPLE_WIDTH = 160
_MASKED_LENGTH = 4000
_ASKING_CLASS = re.compile(rf"^{re.escape(OPENING)}(C-\d+)\]", re.MULTILINE)


def symptom_counting(workspace: Workspace) -> tuple[str, Callable[[str, str], "Counting"]]:
    """A version that changes with the catalog's symptoms, and what starts the count of a transcript."""
    tables: dict[str, Symptom] = {}
    # A catalog that cannot be read must not stop the search for findings.
    with suppress(Refusal):
        tables = symptoms_by_id(workspace.catalog().classes)
    symptoms = Symptoms(tables)
    return digest(PART, str(FORMAT), *sorted(tables)), lambda address, project: Counting(symptoms, project)


@dataclass
class _Setback:
    """An occurrence that the agent has not got past yet."""

    hit: Hit
    aim: Aim
    calls: int = 1
    person: bool = False


class Counting:
    def __init__(self, symptoms: Symptoms, project: str) -> None:
        self.matcher = Matcher(symptoms, project)
        self.hits: list[Hit] = []
        self._at = ""
        self._days: dict[str, list[str]] = {}
        """The first and the last time of each day on which there was work."""
        self._setbacks: dict[tuple[str, str], _Setback] = {}
        """By agent and symptom."""
        self._following: dict[str, Pauses] = {}
        self._pauses: list[tuple[str, float, OpenPause]] = []
        self._with_example: set[str] = set()

    def add(self, record: Record) -> None:
        if isinstance(record, (ToolResult, Prompt, Answer)):
            self._at = record.at or self._at
            if self.matcher.counted:
                self._count(record)
            if self._following or (isinstance(record, ToolResult) and record.outcome != "returned"):
                self._follow_pauses(record)

    def _count(self, record: Record) -> None:
        self._days.setdefault(self._at[:10], [self._at, self._at])[1] = self._at
        shown = self.matcher.shown_by(record)
        if self._setbacks:
            self._count_cost(record, shown)
        for identifier in sorted(shown):
            self._note_hit(record, identifier)

    def _note_hit(self, record: Record, identifier: str) -> None:
        hit = Hit(identifier, record.id, seconds_of(self._at))
        if identifier not in self._with_example:
            self._with_example.add(identifier)
            hit.text, hit.output = _example(record)
        self.hits.append(hit)
        hit.person = isinstance(record, Prompt)
        if isinstance(record, ToolResult):
            hit.calls, hit.person = 1, record.refused_by == "person"
            if judge(record).went_wrong:
                started = seconds_of(record.call.at) or hit.at
                hit.seconds = max(0, min(round(hit.at - started), _LONGEST_WAIT))
                self._setbacks[record.agent, identifier] = _Setback(hit, aim_of(record.call.event))

    def _count_cost(self, record: Record, shown: set[str]) -> None:
        """The calls and time until a call to the same end works. If none does soon, only the wrong call's."""
        for (agent, identifier), setback in list(self._setbacks.items()):
            if agent != record.agent:
                continue
            if not isinstance(record, ToolResult):
                setback.person |= isinstance(record, Prompt) and record.source == "person"
                continue
            is_again = identifier in shown
            if is_again or (
                is_same_aim(setback.aim, aim_of(record.call.event)) and judge(record).how == "fine"
            ):
                hit = setback.hit
                hit.calls = setback.calls
                # The time that a person took to answer is not the agent's.
                if not setback.person:
                    waited = (seconds_of(record.call.at) or hit.at) - hit.at
                    hit.seconds = max(hit.seconds, min(hit.seconds + round(waited), _LONGEST_WAIT))
            elif setback.calls < _CALLS_TO_GET_PAST:
                setback.calls += 1
                continue
            del self._setbacks[agent, identifier]

    def _follow_pauses(self, record: Record) -> None:
        pauses = self._following.get(record.agent)
        if not isinstance(record, ToolResult):
            if pauses and isinstance(record, Prompt):
                pauses.note_prompt()
            return
        event = record.call.event
        if pauses and pauses.open:
            pauses.note_call(event)
            if pauses.awaits(event.call_id):
                pauses.note_ending(event.call_id, judge(record).how)
        # A transcript has only the hook's words to tell a pause by.
        words = record.reason or record.output
        if is_stopped_by_us(record) and any(each in words for each in PAUSED.values()):
            pauses = self._following.setdefault(record.agent, Pauses([]))
            for class_id in _ASKING_CLASS.findall(words[words.index(OPENING) :]):
                [pause] = pauses.begin(event, class_id, "", self._at)
                self._pauses.append((record.id, seconds_of(self._at), pause))

    def to_stored(self) -> dict[str, Any]:
        times = {seconds_of(at) for span in self._days.values() for at in span}
        return {
            "format": FORMAT,
            "counted": sorted(self.matcher.counted),
            "times": sorted(filter(None, times)),
            "hits": [astuple(hit) for hit in self.hits if hit.at and hit.symptom in self.matcher.counted],
            "pauses": [
                (record, at, pause["class_id"], pause["outcome"], pause["ended"])
                for record, at, pause in self._pauses
            ],
        }


def _example(record: Record) -> tuple[str, str]:
    """What was called or said, and what came of it: masked, on one line, and without the project's folder."""
    if isinstance(record, ToolResult):
        event, ending = record.call.event, judge(record)
        texts = (event.path or event.call_text, next(iter(ending.errors), ending.reason))
    else:
        texts = (record.text if isinstance(record, Prompt | Answer) else "", "")
    text, output = (_relative(each[:_MASKED_LENGTH], record.cwd) for each in texts)
    return shorten(mask(text), _EXAMPLE_WIDTH), shorten(mask(output), _EXAMPLE_WIDTH)


def _relative(text: str, cwd: str) -> str:
    for folder, short in ((cwd, "."), (os.path.expanduser("~"), "~")):
        if folder := folder.rstrip("/\\"):
            text = re.sub(rf"{re.escape(folder)}(?![\w.-])", short, text)
    return text
