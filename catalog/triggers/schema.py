"""The keys of a class's machine block, and what can be wrong with them."""

import difflib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from lessonloop.catalog.triggers import checks
from lessonloop.catalog.triggers.event import EVENTS, TOOL_EVENTS, TOOL_KINDS
from lessonloop.catalog.triggers.globs import glob_regex
from lessonloop.catalog.triggers.regexes import regex_problem
from lessonloop.catalog.triggers.shell_targets import TARGET_KINDS

Trigger = dict[str, Any]
"""One `[[trigger]]` table, as TOML gives it."""

OCCASIONS = (*EVENTS, checks.SCHEDULE)
MODES = ("block", "pause", "ask")
COUNT_LIMIT = 500
NOT_CONDITIONS = frozenset(("on", "tools", "mode", "hint", "fires", "quiet"))
"""A trigger with no other key matches every call of its tools."""

Check = Callable[[Any], str]
"""Says what is wrong with a value, to follow the name of its key; empty if nothing is."""


def as_list(value: Any) -> list[Any]:
    """A key that takes a list also takes a single value."""
    return value if isinstance(value, list) else [] if value is None else [value]


def tools_in(value: Any) -> list[str]:
    """The names and globs of `tools`. As in the clients' own matchers, `A|B` is two names and `.*` is `*`."""
    names = (name.strip() for written in as_list(value) for name in str(written).split("|"))
    return [name.replace(".*", "*") for name in names if name]


def _did_you_mean(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(choices), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _one_of(*choices: str) -> Check:
    listed = ", ".join(choices)
    return lambda value: (
        "" if value in choices else f"must be one of {listed}.{_did_you_mean(str(value), choices)}"
    )


def _of_type(kind: type, name: str) -> Check:
    return lambda value: "" if isinstance(value, kind) else f"must be {name}."


_flag = _of_type(bool, "true or false")
_text = _of_type(str, "a string")
_table = _of_type(dict, "a table, such as { run_in_background = true }")


def _texts(value: Any) -> str:
    items = as_list(value)
    fine = items and all(isinstance(item, str) and item for item in items)
    return "" if fine else "must be a string or a list of strings, and not empty."


def _regexes(value: Any) -> str:
    return _texts(value) or next(filter(None, map(regex_problem, as_list(value))), "")


def _globs(value: Any) -> str:
    return _texts(value) or (
        regex_problem(glob_regex(as_list(value))) and "is not a valid glob: check its brackets."
    )


def _tools(value: Any) -> str:
    if problem := _texts(value):
        return problem
    if not tools_in(value):
        return "names no tool."
    for name in tools_in(value):
        if set(name) & set("(){}^$+,\\"):
            return f"names `{name}`, which is no tool's name and no glob such as `mcp__db__*`."
        # Any name may be a client's own tool, so only a near miss of a kind is taken for a slip.
        close = difflib.get_close_matches(name, TOOL_KINDS, n=1, cutoff=0.85)
        if close and name.islower() and name not in TOOL_KINDS and "*" not in name:
            return f"names `{name}`. Did you mean `{close[0]}`?"
    return ""


def _target_kinds(value: Any) -> str:
    return _texts(value) or next(filter(None, map(_one_of(*TARGET_KINDS), as_list(value))), "")


def _input(value: Any) -> str:
    plain = isinstance(value, dict) and all(isinstance(item, str | int | float) for item in value.values())
    return _table(value) or ("" if plain else "may hold only strings, numbers, true and false.")


def _count(value: Any) -> str:
    fine = type(value) is int and 1 <= value <= COUNT_LIMIT
    return "" if fine else f"must be a whole number from 1 to {COUNT_LIMIT}."


def _within(value: Any) -> str:
    fine = value in ("turn", "edit") or (type(value) is int and value >= 1)
    return "" if fine else 'must be a number of calls, or "turn", or "edit".'


def _argv(value: Any) -> str:
    fine = isinstance(value, list) and not _texts(value) and "\0" not in "".join(value)
    return "" if fine else 'must be a list, such as ["python", "scripts/check.py"].'


def _examples(value: Any, keys: dict[str, Check] | None = None) -> str:
    keys = keys or EXAMPLE_KEYS
    for number, example in enumerate(as_list(value), 1):
        if not isinstance(example, str | dict):
            return f"has an item ({number}) that is neither a string nor a table."
        if isinstance(example, dict) and (problem := next(_key_problems(example, keys), "")):
            return f"has a fault in item {number}: {problem}"
    return ""


_CALL_KEYS: dict[str, Check] = {
    "text": _text,
    "tool": _text,
    "path": _text,
    "input": _input,
    "output": _text,
    "old_text": _text,
}
EARLIER_KEYS: dict[str, Check] = {**_CALL_KEYS, "denied": _flag, "prompt": _text, "times": _count}
EXAMPLE_KEYS: dict[str, Check] = {
    **_CALL_KEYS,
    "project": _text,
    "new_file": _flag,
    "files": checks.files_problem,
    "earlier": lambda value: _examples(value, EARLIER_KEYS),
}
KEYS: dict[str, Check] = {
    "on": _one_of(*OCCASIONS),
    "tools": _tools,
    "projects": _texts,
    "unless_projects": _texts,
    "pattern": _regexes,
    "call_pattern": _regexes,
    "command": _regexes,
    "unless_command": _regexes,
    "unless_target": _target_kinds,
    "adds": _regexes,
    "removes": _regexes,
    "raw": _flag,
    "path": _globs,
    "new_file": _flag,
    "input": _input,
    "unless_text": _regexes,
    "unless_read": _regexes,
    "unless_ran": _regexes,
    "unless_all_ran": _regexes,
    "unless_tool": _tools,
    "unless_prompt": _regexes,
    "unless_wrote": _globs,
    "after_ran": _regexes,
    "after_wrote": _globs,
    "after_output": _regexes,
    "after_block": _flag,
    "count": _count,
    "count_by": _one_of("path", "text"),
    "within": _within,
    "edited": _globs,
    "check": _argv,
    "timeout": checks.timeout_problem,
    "every": checks.interval_problem,
    "mode": _one_of(*MODES),
    "hint": _text,
    "fires": _examples,
    "quiet": _examples,
}
"""Every key of a trigger, in the order in which we write them."""

REGEX_KEYS = tuple(key for key, check in KEYS.items() if check is _regexes)
_NEED_A_CALL = ("tools", "path", "input", "call_pattern", "command", "adds", "removes", "new_file")


def _key_problems(table: dict[str, Any], keys: dict[str, Check]) -> Iterator[str]:
    for key, value in table.items():
        if key not in keys:
            yield f"`{key}` is not a known key.{_did_you_mean(key, keys)}"
        elif problem := keys[key](value):
            yield f"`{key}` {problem}"


def trigger_problems(trigger: Trigger) -> list[str]:
    """Why this trigger cannot act, each naming its key. Empty for a valid one."""
    problems = list(_key_problems(trigger, KEYS))
    on, mode = trigger.get("on"), trigger.get("mode")
    if on is None:
        problems.append(f"`on` is missing: give one of {', '.join(OCCASIONS)}.")
    elif on == "before_tool" and mode is None:
        problems.append("`mode` is required on before_tool: give ask, pause or block.")
    elif on in OCCASIONS[1:] and mode in ("pause", "block"):
        problems.append(f"`mode` can only be ask on {on}: only a call that has not run can be denied.")
    if on in EVENTS and on not in TOOL_EVENTS:
        problems += [
            f"`{key}` never holds on {on}, which has no tool." for key in _NEED_A_CALL if key in trigger
        ]
    for key in ("unless_command", "unless_target"):
        if key in trigger and "command" not in trigger:
            problems.append(f"`{key}` needs `command`.")
    if "edited" in trigger and trigger.get("within") != "edit":
        problems.append('`edited` needs `within = "edit"`.')
    if "count_by" in trigger and "count" not in trigger:
        problems.append("`count_by` needs `count`.")
    return problems + list(checks.check_problems(trigger))


def triggers_in(machine: dict[str, Any]) -> list[Trigger]:
    """The trigger tables of a machine block, valid or not."""
    return [trigger for trigger in as_list(machine.get("trigger")) if isinstance(trigger, dict)]


def block_problems(machine: dict[str, Any]) -> list[str]:
    """What is wrong with a machine block outside its triggers."""
    keys: dict[str, Check] = {
        "irreversible": _flag,
        "recurring": _flag,
        "trigger": _tables,
        "symptom": _tables,
        "measure": _tables,
    }
    return [f"In the machine block, {problem}" for problem in _key_problems(machine, keys)]


def _tables(value: Any) -> str:
    fine = isinstance(value, list) and all(isinstance(item, dict) for item in value)
    return "" if fine else "must be a list of tables: write its name in double brackets."
