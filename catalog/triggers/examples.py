"""A trigger's `fires` and `quiet` examples as events, and trying them in this process."""

import re
from dataclasses import dataclass, field
from typing import Any

from lessonloop.catalog.triggers.checks import SCHEDULE
from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.event import TOOL_EVENTS, Event
from lessonloop.catalog.triggers.memory import Memory, note_denial
from lessonloop.catalog.triggers.registry import assemble, compile_trigger
from lessonloop.catalog.triggers.schema import Trigger, as_list, tools_in, trigger_problems
from lessonloop.catalog.triggers.tools import ToolNames

FOLDER = "/example"
"""Where an example takes place, unless the caller gives a folder."""

_ON_THE_CALL = {"call_pattern", "command", "adds"}
"""The keys that search what a call was given, also once it has run."""


@dataclass(frozen=True)
class EarlierEvent:
    event: Event
    denied: bool = False
    """This `before_tool` call was then denied by someone else."""


@dataclass(frozen=True)
class Example:
    should_fire: bool
    number: int
    """Its place in `fires` or in `quiet`, from 1."""
    label: str
    earlier: list[EarlierEvent]
    event: Event
    """The one that is judged, after the `earlier` ones."""
    files: dict[str, str] = field(default_factory=dict)
    """What its check is to find in a scratch folder, in the place of the project."""


@dataclass(frozen=True)
class Trial:
    example: Example
    fired: bool
    timed_out: bool = False
    unchecked: bool = False
    """It got as far as the check, which only `trigger verify` runs."""

    @property
    def ok(self) -> bool:
        return (self.unchecked or self.fired == self.example.should_fire) and not self.timed_out


def examples_of(trigger: Trigger, tools: ToolNames, cwd: str = FOLDER) -> list[Example]:
    """For a valid trigger. What an example leaves out (tool, path, input, project) fits the trigger."""
    return [
        _example(trigger, tools, written, key == "fires", number, cwd)
        for key in ("fires", "quiet")
        for number, written in enumerate(as_list(trigger.get(key)), 1)
    ]


def failing_triggers(triggers: list[Trigger], tools: ToolNames) -> list[int]:
    """The numbers, from 1, of those with an example that does not do as it should."""
    tried = enumerate((try_examples(each, tools) for each in triggers), 1)
    return [number for number, trials in tried if not all(each.ok or each.unchecked for each in trials)]


def try_examples(trigger: Trigger, tools: ToolNames) -> list[Trial]:
    """Each example in a conversation of its own, through the real evaluator. None for an invalid trigger."""
    if trigger_problems(trigger):
        return []
    if trigger["on"] == SCHEDULE:
        return [Trial(example, False, unchecked=True) for example in examples_of(trigger, tools)]
    registry = assemble([compile_trigger(trigger, "C-000", "?")])
    trials = []
    for example in examples_of(trigger, tools):
        memory: Memory = {}
        for step in example.earlier:
            evaluate(registry, step.event, memory)
            if step.denied:
                note_denial(memory, step.event.call_id)
        outcomes = {firing.outcome for firing in evaluate(registry, example.event, memory).firings}
        fired = bool(outcomes - {"timed_out", "unchecked"})
        trials.append(Trial(example, fired, "timed_out" in outcomes, "unchecked" in outcomes))
    return trials


def advice_on(trigger: Trigger, trials: list[Trial], tools: ToolNames) -> list[str]:
    """Why examples fail, where the cause is one that the trigger's own text does not show."""
    failed = [at for at, trial in enumerate(trials) if not trial.ok]
    if not failed:
        return []
    advice, is_raw = [], trigger.get("raw", False)
    with_other_raw = try_examples(trigger | {"raw": not is_raw}, tools)
    if any(with_other_raw[at].ok for at in failed):
        advice.append(
            "With `raw = true`, regexes see quoted text and comments too. Remove it to hide them."
            if is_raw
            else "Quoted text, comments and heredocs are hidden from regexes. Add `raw = true` to show them."
        )
    globs = [*as_list(trigger.get("edited")), *as_list(trigger.get("after_wrote"))]
    silent = [trials[at].example for at in failed if not trials[at].fired]
    if (globs or trigger.get("within") == "edit") and any(
        all(step.event.kind != "write" for step in example.earlier) for example in silent
    ):
        path = name_fitting([*globs, "example.txt"][0])
        advice.append(
            "The example needs an edit before it: "
            f'`fires = [{{ text = "…", earlier = [{{ tool = "write", path = "{path}" }}] }}]`.'
        )
    return advice


def missing_examples(trigger: Trigger) -> list[str]:
    """Rule 9: a trigger counts once shown both to fire and to stay quiet. The keys that it still lacks."""
    return [key for key in ("fires", "quiet") if not as_list(trigger.get(key))]


def _example(
    trigger: Trigger, tools: ToolNames, written: Any, should_fire: bool, number: int, cwd: str
) -> Example:
    table = written if isinstance(written, dict) else {_string_key(trigger): written}
    place = {"project": table.get("project", [*as_list(trigger.get("projects")), ""][0]), "cwd": cwd}
    earlier: list[EarlierEvent] = []
    for item in as_list(table.get("earlier")):
        call = item if isinstance(item, dict) else {"text": item}
        for _ in range(call.get("times", 1)):
            earlier += _steps(call, f"example-{len(earlier)}", place, tools)
    on = trigger["on"]
    if on in TOOL_EVENTS:
        event = _call_event(on, _completed(trigger, table, tools), "example", place, tools)
    else:
        event = Event(on, text=table.get("text", ""), **place)
    files = table.get("files", {})
    label = " ".join(filter(None, [*(table.get(key) for key in ("tool", "path", "text", "output")), *files]))
    label += " (after earlier calls)" if earlier else ""
    return Example(should_fire, number, label, earlier, event, files)


def _string_key(trigger: Trigger) -> str:
    """What an example that is only a string gives."""
    if "path" in trigger and not trigger.keys() & {"pattern", "adds"}:
        return "path"
    is_result = trigger["on"] in ("after_tool", "tool_failed")
    return "output" if is_result and ("pattern" in trigger or not trigger.keys() & _ON_THE_CALL) else "text"


def _completed(trigger: Trigger, table: dict[str, Any], tools: ToolNames) -> dict[str, Any]:
    on_files = any(key in trigger for key in ("path", "new_file", "adds", "removes")) or "path" in table
    tool = [*map(name_fitting, tools_in(trigger.get("tools"))), "write" if on_files else "shell"][0]
    defaults = {"tool": tool, "input": trigger.get("input", {}), "new_file": trigger.get("new_file", False)}
    if tools.resolve(table.get("tool", tool))[0] in ("read", "write"):
        defaults["path"] = name_fitting([*as_list(trigger.get("path")), "example.txt"][0])
    if trigger["on"] != "before_tool" and "output" not in table and not trigger.keys() & _ON_THE_CALL:
        # After a call, the text that `pattern` searches is the output.
        return {**defaults, **table, "text": "", "output": table.get("text", "")}
    return defaults | table


def name_fitting(glob: str) -> str:
    """A path or a tool's name that fits the glob."""
    path = re.sub(r"\{([^{},]*)[^{}]*\}", r"\1", glob.replace("\\", "/")).replace("**/", "")
    path = re.sub(r"\[([^!\]])[^\]]*\]", r"\1", path).removeprefix("~/")
    return re.sub(r"\*+|\?|\[![^\]]*\]|(?<=/)$", "x", path)


def _steps(call: dict[str, Any], call_id: str, place: dict[str, str], tools: ToolNames) -> list[EarlierEvent]:
    if "prompt" in call:
        return [
            EarlierEvent(Event("prompt", text=call["prompt"], project=place["project"], cwd=place["cwd"]))
        ]
    call = {"tool": "read" if "path" in call and "text" not in call else "shell", **call}
    if call["tool"] == "shell" and "path" in call:
        call["tool"] = "write"
    before = EarlierEvent(_call_event("before_tool", call, call_id, place, tools), call.get("denied", False))
    if before.denied or "output" not in call:
        return [before]
    return [before, EarlierEvent(_call_event("after_tool", call, call_id, place, tools))]


def _call_event(
    on: str, call: dict[str, Any], call_id: str, place: dict[str, str], tools: ToolNames
) -> Event:
    kind, tool = tools.resolve(call["tool"])
    text = call.get("text", "")
    return Event(
        on,
        kind=kind,
        tool=tools.editor if call["tool"] == "write" and "old_text" in call else tool,
        text=text if on == "before_tool" else call.get("output", ""),
        call_text=text,
        old_text=call.get("old_text", ""),
        path=call.get("path", ""),
        input=call.get("input"),
        call_id=call_id,
        new_file=call.get("new_file", False),
        project=place["project"],
        cwd=place["cwd"],
        powershell=tool in tools.powershell,
    )
