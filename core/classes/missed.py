"""Finding the call that a trigger missed, and keeping it as a `fires` example.

Logs hold no command text, so it comes from the conversation's transcript, with secrets masked.
"""

import heapq
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lessonloop.catalog.dates import moment_of
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.editing import replacing_trigger
from lessonloop.catalog.triggers.event import TOOL_EVENTS
from lessonloop.catalog.triggers.examples import try_examples
from lessonloop.catalog.triggers.schema import Trigger, as_list, trigger_problems
from lessonloop.catalog.triggers.text import cut
from lessonloop.core.base.secrets import mask
from lessonloop.core.classes.asking import agent_of
from lessonloop.core.classes.editing import Unchanged, class_in_use, plan_edit
from lessonloop.core.clients import known_tools
from lessonloop.core.clients.past.reading import records_of
from lessonloop.core.clients.records import Answer, Prompt, Record, ToolResult
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace

MOST_CANDIDATES = 50
EXAMPLE_LIMIT = 2000


@dataclass(frozen=True)
class MissedCall:
    """What an agent did. `tool` is a kind or a client's own name; "prompt" and "stop" stand for no tool."""

    tool: str
    text: str
    path: str = ""
    output: str = ""

    @property
    def label(self) -> str:
        return " ".join(filter(None, (self.path, self.text)))

    def masked_and_cut(self) -> "MissedCall":
        text, path, output = (cut(mask(each), EXAMPLE_LIMIT) for each in (self.text, self.path, self.output))
        return replace(self, text=text, path=path, output=output)


def candidates(error_class: ErrorClass, lesson: Lesson) -> list[MissedCall]:
    """What the lesson's author did before it was captured; first what shares most words with it."""
    triggers = list(_usable(error_class).values())
    calls = {
        (call.tool, call.label): call for call in _calls(lesson) if any(_sees(t, call) for t in triggers)
    }
    wanted, signature = _words(lesson.text), _words(error_class.value("signature"))

    def closeness(call: MissedCall) -> int:
        words = _words(call.label)
        return 2 * len(words & wanted) + len(words & signature)

    return [
        call.masked_and_cut() for call in heapq.nlargest(MOST_CANDIDATES, reversed(calls.values()), closeness)
    ]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{3,}", text[:EXAMPLE_LIMIT].casefold()))


def _calls(lesson: Lesson) -> Iterator[MissedCall]:
    session, agent, written = lesson.detail("session"), agent_of(lesson), lesson.time
    if not re.fullmatch(r"[\w-]+", session):
        return
    for record in records_of(session):
        at = moment_of(record.at)
        is_later = written and at and at.replace(microsecond=0) > written
        if agent in ("", record.agent) and not is_later and (call := _call_of(record)):
            yield call


def _call_of(record: Record) -> MissedCall | None:
    if isinstance(record, ToolResult):
        event = record.call.event
        path = event.path.replace("\\", "/").removeprefix(record.cwd.replace("\\", "/") + "/")
        return MissedCall(event.kind or event.tool, event.text, path, record.output)
    if isinstance(record, Prompt) and record.source == "person":
        return MissedCall("prompt", record.text)
    return MissedCall("stop", record.text) if isinstance(record, Answer) else None


def _usable(error_class: ErrorClass) -> dict[int, Trigger]:
    numbered = enumerate(triggers_of(error_class))
    return {index: each for index, each in numbered if not trigger_problems(each) and "check" not in each}


def _sees(trigger: Trigger, call: MissedCall) -> bool:
    return trigger["on"] in ((call.tool,) if call.tool in ("prompt", "stop") else TOOL_EVENTS)


def _example(trigger: Trigger, call: MissedCall) -> object:
    on, tools = trigger["on"], as_list(trigger.get("tools"))
    if on not in TOOL_EVENTS or (on == "before_tool" and tools == ["shell"] == [call.tool]):
        return call.text
    table = {"tool": call.tool, "path": call.path, "text": call.text}
    return {name: value for name, value in table.items() if value} | (
        {} if on == "before_tool" else {"output": call.output}
    )


def add_missed_call(workspace: Workspace, typed_id: str, call: MissedCall) -> Decision:
    """Until the trigger is widened to fire on the example, the class fails verification: that is its use."""
    call = call.masked_and_cut()

    def plan(draft: Draft) -> Plan:
        current = class_in_use(draft, typed_id)
        fitting = {index: each for index, each in _usable(current).items() if _sees(each, call)}
        if not fitting:
            raise Refusal(f"{current.id} has no trigger that could see this call. Give it one first.")
        index = max(fitting, key=lambda at: call.tool in as_list(fitting[at].get("tools", call.tool)))
        example, fires = _example(fitting[index], call), as_list(fitting[index].get("fires"))
        if example in fires:
            raise Unchanged(f"{current.id} already has that example.")
        trigger = fitting[index] | {"fires": [*fires, example]}
        edit = plan_edit(draft, current, replacing_trigger(current, index, trigger))
        if [trial for trial in try_examples(trigger, known_tools()) if trial.example.should_fire][-1].fired:
            draft.remark(f"Trigger {index + 1} fires on it alone: look at its conditions on earlier calls.")
        else:
            draft.remark(f"Trigger {index + 1} does not fire on it yet. Widen it, then verify {current.id}.")
        message = f"Add a missed call to the examples of {current.id}"
        return replace(edit, summary=f"missed call added to {current.id}", message=message)

    return decide(workspace, plan)
