"""A trigger as the text of a form's fields, and back. What no field can hold goes into `more`, as TOML."""

import re
import tomllib
from collections.abc import Mapping, Sequence

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.checks import SCHEDULE
from lessonloop.catalog.triggers.editing import adding_trigger, is_irreversible
from lessonloop.catalog.triggers.schema import Trigger, as_list

_ONE_A_LINE = ("pattern", "unless_text", "fires", "quiet")
_ALWAYS_LISTS = ("tools", "fires", "quiet")


def blank_trigger(error_class: ErrorClass, lesson_text: str = "") -> Trigger:
    """Where a new trigger starts: a pause if the harm is irreversible, with the lesson's command."""
    commands = [code for code in re.findall(r"`([^`\n]+)`", lesson_text) if " " in code]
    mode = "pause" if is_irreversible(error_class) else "ask"
    return {"on": "before_tool", "tools": ["shell"], "mode": mode} | (
        {"fires": commands[:1]} if commands else {}
    )


def _fits_a_line(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and value.isprintable()


def fields_of(trigger: Trigger, one_a_line: Sequence[str] = _ONE_A_LINE) -> dict[str, str]:
    rest = dict(trigger)
    fields = {"on": str(rest.pop("on", "")), "mode": str(rest.pop("mode", "ask"))}
    for key in ("tools", *one_a_line):
        values = as_list(rest.pop(key, None))
        fields[key] = (", " if key == "tools" else "\n").join(filter(_fits_a_line, values))
        if others := [value for value in values if not _fits_a_line(value)]:
            rest[key] = others
    written = adding_trigger(ErrorClass.draft("en"), rest).value("machine")
    return {**fields, "more": written.removeprefix("[[trigger]]").strip()}


def trigger_from(fields: Mapping[str, str], one_a_line: Sequence[str] = _ONE_A_LINE) -> Trigger:
    try:
        trigger = tomllib.loads(fields["more"])
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"The other keys are not valid TOML: {error}.") from None
    typed = {key: [line for line in fields[key].split("\n") if line.strip()] for key in one_a_line}
    typed["tools"] = fields["tools"].replace(",", " ").split()
    for key, values in typed.items():
        if values := values + as_list(trigger.get(key)):
            trigger[key] = values if key in _ALWAYS_LISTS or values[1:] else values[0]
    trigger["on"] = fields["on"]
    if fields["on"] == SCHEDULE:
        trigger.pop("tools", None)
    if fields["on"] == "before_tool":
        trigger["mode"] = fields["mode"]
    return trigger


def outline(trigger: Trigger) -> str:
    """One line that tells a trigger from its neighbours."""
    tools = "/".join(map(str, as_list(trigger.get("tools"))))
    keys = (
        key for key in ("pattern", "command", "call_pattern", "adds", "removes", "path") if key in trigger
    )
    subject = " ".join(map(str, as_list(trigger.get(next(keys, "")))))
    check = " ".join(map(str, as_list(trigger.get("check"))))
    on = trigger.get("on")
    when = f"on {on}" if on == SCHEDULE else f"{trigger.get('mode', 'ask')} on {on}"
    return " ".join(filter(None, (when, tools, subject, check and f"check: {check}")))
