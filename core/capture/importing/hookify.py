"""A rule of the hookify plugin, as a lesson that brings its trigger."""

import re
from collections.abc import Iterator

from lessonloop.catalog.markdown import MACHINE_FENCE
from lessonloop.catalog.triggers.schema import Trigger, trigger_problems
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
_CONDITION = re.compile(r"- +field: *(\w+)\s+operator: *(\w+)\s+pattern: *(.*\S)")


def is_hookify_rule(keys: dict[str, str]) -> bool:
    return "event" in keys and ("pattern" in keys or "conditions" in keys)


def read_rule(reading: Reading, keys: dict[str, str], text: str, body: str) -> Reading:
    """Conditions that no trigger can hold stay in the lesson as they were written."""
    import tomlkit

    title = keys.get("name", reading.file.stem)
    if keys.get("enabled", "").lower() == "false":
        return reading.skip(0, "a hookify rule that is switched off", title)
    written = [(field, operator, value.strip("\"'")) for field, operator, value in _CONDITION.findall(text)]
    written = written or [("command", "regex_match", keys.get("pattern", ""))]
    trigger = dict(_EVENTS.get(keys["event"].lower(), {}))
    conditions = list(_conditions(written))
    for key, regex in conditions:
        trigger.setdefault(key, []).append(regex)
    # Rule 6: a block has to be earned.
    if trigger.get("on") == "before_tool":
        trigger["mode"] = "pause" if keys.get("action", "").lower() == "block" else "ask"
    if len(conditions) == len(written) and not trigger_problems(trigger):
        fenced = f"```{MACHINE_FENCE}\n{tomlkit.dumps({'trigger': [trigger]}).strip()}\n```"
    else:
        fenced = "\n".join(["```", f"event: {keys['event']}", *map(" ".join, written), "```"])
    reading.lessons.append(Candidate(f"{body.strip() or title}\n\n{fenced}", 1))
    return reading


def _conditions(written: list[tuple[str, str, str]]) -> Iterator[tuple[str, str]]:
    for field, operator, value in written:
        if value and field in _TEXT_FIELDS and operator == "regex_match":
            yield "pattern", f"(?i){value}"
        elif value and field in _TEXT_FIELDS and operator in _OPERATORS:
            key = "unless_text" if operator == "not_contains" else "pattern"
            yield key, _OPERATORS[operator].format(re.escape(value))
