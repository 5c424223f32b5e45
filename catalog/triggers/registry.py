"""Classes, compiled to plain data that `marshal` can store and `evaluate` can run.

This module builds; the hook's usual path only loads the result and never imports it.
"""

import json
import marshal
from collections.abc import Iterable
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import language_of
from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.checks import SCHEDULE, check_of
from lessonloop.catalog.triggers.compiled import CompiledClass, CompiledTrigger, Registry, TriggerId, Watch
from lessonloop.catalog.triggers.engine import compile_regex
from lessonloop.catalog.triggers.globs import glob_regex
from lessonloop.catalog.triggers.literals import required_literals
from lessonloop.catalog.triggers.schema import (
    MODES,
    Trigger,
    as_list,
    block_problems,
    tools_in,
    trigger_problems,
    triggers_in,
)
from lessonloop.catalog.triggers.subject import COMMAND_START, tool_name
from lessonloop.catalog.triggers.text import cut, digest

_LONGEST_QUESTION = 240
_LONGEST_HINT = 400
_MUST_MATCH = ("pattern", "call_pattern", "adds", "removes")
_SEARCHED = (*_MUST_MATCH, "unless_text", "unless_read")
_GLOBS = ("path", "edited", "after_wrote", "unless_wrote")
_WATCHED = {
    "unless_ran": "command",
    "unless_all_ran": "command",
    "after_ran": "command",
    "after_output": "output",
    "unless_prompt": "prompt",
}
_COPIED = ("raw", "new_file", "input", "after_block", "count", "count_by", "within")


def fingerprint(trigger: Trigger) -> str:
    """Changes with any key or example, and not with layout, comments or the trigger's place."""
    return digest(json.dumps(trigger, sort_keys=True, default=str))


def compile_class(error_class: ErrorClass) -> CompiledClass:
    """Never raises. With `problems`, the caller may prefer what it compiled for this class before.

    A retired class has neither triggers nor problems. A check on a schedule is left out.
    """
    compiled: CompiledClass = {"problems": [], "triggers": []}
    if error_class.status == "RETIRED":
        return compiled
    try:
        machine = error_class.machine()
    except Refusal as refusal:
        return {**compiled, "problems": [str(refusal)]}
    compiled["problems"] += block_problems(machine)
    for index, trigger in enumerate(triggers_in(machine)):
        if problems := trigger_problems(trigger):
            compiled["problems"] += [f"Trigger {index + 1}: {problem}" for problem in problems]
        elif trigger["on"] != SCHEDULE:
            question = error_class.question or error_class.title
            compiled["triggers"].append(compile_trigger(trigger, error_class.id, question, index))
    return compiled


def compile_trigger(trigger: Trigger, class_id: str, question: str, index: int = 0) -> CompiledTrigger:
    """For a valid trigger."""
    owner = TriggerId(
        class_id=class_id, index=index, fingerprint=fingerprint(trigger), mode=trigger.get("mode", "ask")
    )
    body: dict[str, Any] = {**owner, "question": cut(one_line(question), _LONGEST_QUESTION)}
    body["language"] = language_of(question)
    body |= {key: trigger[key] for key in _COPIED if key in trigger}
    if hint := one_line(trigger.get("hint", "")):
        body["hint"] = cut(hint, _LONGEST_HINT)
    if "check" in trigger:
        body["check"] = check_of(trigger)
    for key in trigger.keys() & _SEARCHED:
        body[key] = [compile_regex(source) for source in as_list(trigger[key])]
    commands = {key: _command_regex(trigger[key]) for key in ("command", "unless_command") if key in trigger}
    body |= {key: compile_regex(source) for key, source in commands.items()}
    body["unless_target"] = as_list(trigger.get("unless_target"))
    for key in ("projects", "unless_projects"):
        body[key] = [name.casefold() for name in as_list(trigger.get(key))]
    body["unless_tool"] = [tool_name(name) for name in tools_in(trigger.get("unless_tool"))]
    globs = {key: glob_regex(as_list(trigger[key])) for key in _GLOBS if key in trigger}
    body |= {key: compile_regex(source) for key, source in globs.items()}
    watches = {}
    for key in trigger.keys() & _WATCHED.keys():
        subject = "raw" if trigger.get("raw") and _WATCHED[key] == "command" else _WATCHED[key]
        # Named by what it looks for, so that what was seen survives edits to the rest of the trigger.
        named = {digest(subject, source): source for source in as_list(trigger[key])}
        body[key] = list(named)
        for name, source in named.items():
            regex = compile_regex(source)
            if _WATCHED[key] == "command" and trigger.get("within") == "edit":
                body.setdefault("in_same_line", {})[name] = regex
            watch = marshal.dumps((name, subject, regex))
            watches[name] = Watch(group=_WATCHED[key], literals=required_literals(source), body=watch)
    searched = [source for key in _MUST_MATCH for source in as_list(trigger.get(key))]
    if "command" in trigger:
        searched.append(commands["command"])
    if "path" in trigger:
        searched.append(globs["path"])
    return {
        **owner,
        "on": trigger["on"],
        "reads_commands": "command" in trigger,
        "tools": tuple(sorted({tool_name(name) for name in tools_in(trigger.get("tools"))})),
        "literals": required_literals(*searched),
        "body": marshal.dumps(body),
        "watches": watches,
    }


def _command_regex(sources: str | list[str]) -> str:
    """Any of them, from a simple command's start to the end of a word."""
    unanchored = (source.replace("(?i)^", "(?i)").removeprefix("^") for source in as_list(sources))
    alternatives = "|".join(f"(?:{source})" for source in unanchored)
    return rf"{COMMAND_START}(?:{alternatives})(?!\S)"


def as_pause(compiled: CompiledTrigger) -> CompiledTrigger:
    """A compiled trigger in the mode `pause`, under the same fingerprint."""
    body = marshal.dumps(marshal.loads(compiled["body"]) | {"mode": "pause"})
    return {**compiled, "mode": "pause", "body": body}


def assemble(triggers: Iterable[CompiledTrigger]) -> Registry:
    """What `evaluate` takes. Triggers are ranked block, pause, ask, then by class."""
    registry = Registry(on={}, watches={"command": [], "output": [], "prompt": []}, reads_commands=set())
    watched = set()
    for rank, trigger in enumerate(sorted(triggers, key=_order)):
        if trigger["reads_commands"]:
            registry["reads_commands"].add(trigger["on"])
        by_tools = registry["on"].setdefault(trigger["on"], {})
        by_tools.setdefault(trigger["tools"], []).append((trigger["literals"], (rank, trigger["body"])))
        for name, watch in trigger["watches"].items():
            if name not in watched:
                watched.add(name)
                registry["watches"][watch["group"]].append((watch["literals"], (_id(trigger), watch["body"])))
    return registry


def _order(trigger: TriggerId) -> tuple[int, int, str, int]:
    return MODES.index(trigger["mode"]), len(trigger["class_id"]), trigger["class_id"], trigger["index"]


def _id(trigger: TriggerId) -> TriggerId:
    class_id, index = trigger["class_id"], trigger["index"]
    return TriggerId(class_id=class_id, index=index, fingerprint=trigger["fingerprint"], mode=trigger["mode"])
