"""A rule of the hookify plugin, as a lesson that brings its trigger."""

import re

from lessonloop.catalog.markdown import MACHINE_FENCE
from lessonloop.catalog.triggers.schema import Trigger, trigger_problems
from lessonloop.core.capture.importing.path_globs import globs_of
from lessonloop.core.capture.importing.reading import Candidate, Reading

_EVENTS: dict[str, Trigger] = {
    "bash": {"on": "before_tool", "tools": ["shell"]},
    "file": {"on": "before_tool", "tools": ["write"]},
    "all": {"on": "before_tool", "tools": ["shell", "write"]},
    "prompt": {"on": "prompt"},
}
_TEXT_FIELDS = ("command", "new_text", "new_string", "content", "user_prompt")
_OPERATORS = {
    "contains": "{}",
    "not_contains": "{}",
    "equals": "^{}$",
    "starts_with": "^{}",
    "ends_with": "{}$",
}
_CONDITION_KEY = re.compile(r"^[ \t]*(- +)?(field|operator|pattern): *(.*\S)", re.MULTILINE)


def is_hookify_rule(keys: dict[str, str]) -> bool:
    return "event" in keys and ("pattern" in keys or "conditions" in keys)


def read_rule(reading: Reading, keys: dict[str, str], text: str, body: str) -> Reading:
    """Conditions that no trigger can hold stay in the lesson as they were written."""
    import tomlkit

    title = keys.get("name", reading.file.stem)
    if keys.get("enabled", "").lower() == "false":
        return reading.skip(0, "a hookify rule that is switched off", title)
    written = _conditions(text.removesuffix(body)) or [("command", "regex_match", keys.get("pattern", ""))]
    trigger = dict(_EVENTS.get(keys["event"].lower(), {}))
    are_held = [_add_condition(trigger, *each) for each in written]
    # Rule 6: a block has to be earned.
    if trigger.get("on") == "before_tool":
        trigger["mode"] = "pause" if keys.get("action", "").lower() == "block" else "ask"
    if all(are_held) and not trigger_problems(trigger):
        fenced = f"```{MACHINE_FENCE}\n{tomlkit.dumps({'trigger': [trigger]}).strip()}\n```"
    else:
        fenced = "\n".join(["```", f"event: {keys['event']}", *map(" ".join, written), "```"])
    reading.lessons.append(Candidate(f"{body.strip() or title}\n\n{fenced}", 1))
    return reading


def _conditions(front_matter: str) -> list[tuple[str, str, str]]:
    """The field, the operator and the value of each. Its keys can stand in any order."""
    found: list[dict[str, str]] = []
    for dash, key, value in _CONDITION_KEY.findall(front_matter.partition("\nconditions:")[2]):
        if dash or not found:
            found.append({"field": "", "operator": "regex_match", "pattern": ""})
        found[-1][key] = value.strip("\"'")
    return [(each["field"], each["operator"], each["pattern"]) for each in found]


def _add_condition(trigger: Trigger, field: str, operator: str, value: str) -> bool:
    """False if a trigger cannot hold it."""
    if not value or operator not in (*_OPERATORS, "regex_match"):
        return False
    regex = _OPERATORS[operator].format(re.escape(value)) if operator in _OPERATORS else f"(?i){value}"
    if field in _TEXT_FIELDS:
        trigger.setdefault("unless_text" if operator == "not_contains" else "pattern", []).append(regex)
        return True
    # Any one glob of `path` is enough, so it cannot hold two conditions.
    if field == "file_path" and operator != "not_contains" and "path" not in trigger:
        trigger["path"] = globs_of(regex)
        return bool(trigger["path"])
    return False
