"""The keys of a trigger that runs the operator's own script. Nothing in `catalog` ever runs one."""

import json
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from lessonloop.catalog.triggers.compiled import CheckCommand

SCHEDULE = "schedule"
"""The `on` of a check that no event sets off."""

EVENT_SECONDS = 5
MOST_EVENT_SECONDS = 8
"""The client gives the whole hook ten."""
SCHEDULE_SECONDS = 60
MOST_SCHEDULE_SECONDS = 3600

_INTERVAL = re.compile(r"([1-9]\d{0,3}) ?([mhd])", re.IGNORECASE)
_UNITS = {"m": "minutes", "h": "hours", "d": "days"}
_ON_SCHEDULE = ("on", "projects", "check", "timeout", "every", "mode", "fires", "quiet")


def interval_problem(value: Any) -> str:
    fine = isinstance(value, str) and _INTERVAL.fullmatch(value)
    return "" if fine else 'must be minutes, hours or days, such as "30m", "6h" or "1d".'


def timeout_problem(value: Any) -> str:
    fine = type(value) in (int, float) and 0 < value <= MOST_SCHEDULE_SECONDS
    return "" if fine else f"must be a number of seconds, up to {MOST_SCHEDULE_SECONDS}."


def files_problem(value: Any) -> str:
    if not (isinstance(value, dict) and all(isinstance(text, str) for text in value.values())):
        return 'must be a table of texts, such as { "app/main.py" = "print(1)" }.'
    for name in value:
        if re.search(r"[:\0]", name) or {"", ".."} & set(re.split(r"[/\\]", name)):
            return f"names `{name}`, which is no path inside a folder."
    return ""


def check_problems(trigger: dict[str, Any]) -> Iterator[str]:
    """What is wrong between the keys."""
    is_scheduled, timeout = trigger.get("on") == SCHEDULE, trigger.get("timeout")
    if "check" not in trigger:
        needing = [f"`{key}`" for key in ("timeout", "every") if key in trigger]
        needing += (['`on = "schedule"`'] if is_scheduled else []) + (
            ["An example's `files`"] if _files(trigger) else []
        )
        yield from (f"{each} needs `check`." for each in needing)
    if is_scheduled:
        others = (key for key in trigger if key not in _ON_SCHEDULE)
        yield from (f"`{key}` never holds on schedule, which has no event." for key in others)
    elif timeout and not timeout_problem(timeout) and timeout > MOST_EVENT_SECONDS:
        yield f"`timeout` is at most {MOST_EVENT_SECONDS} seconds while an agent waits."


def interval_of(trigger: dict[str, Any]) -> timedelta | None:
    """How often `tick` runs it; None if only events do."""
    found = _INTERVAL.fullmatch(trigger.get("every", "1d" if trigger["on"] == SCHEDULE else ""))
    return timedelta(**{_UNITS[found[2].lower()]: int(found[1])}) if found else None


def check_of(trigger: dict[str, Any]) -> CheckCommand:
    usual = SCHEDULE_SECONDS if trigger["on"] == SCHEDULE else EVENT_SECONDS
    return {
        "argv": list(trigger["check"]),
        "seconds": trigger.get("timeout", usual),
        "files": json.dumps(files, sort_keys=True, ensure_ascii=False) if (files := _files(trigger)) else "",
    }


def _files(trigger: dict[str, Any]) -> list[Any]:
    written = [trigger.get(key) for key in ("fires", "quiet")]
    examples = [each for value in written for each in (value if isinstance(value, list) else [value])]
    return [each["files"] for each in examples if isinstance(each, dict) and "files" in each]
