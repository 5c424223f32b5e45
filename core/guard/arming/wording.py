"""Drafts in words, for every front end."""

import json
from collections.abc import Collection, Sequence

from lessonloop.catalog.drafting.coverage import Dropped
from lessonloop.catalog.drafting.harm import harmful_words
from lessonloop.catalog.measures import Measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.symptom_fields import symptom_outline
from lessonloop.catalog.symptoms import Symptom
from lessonloop.catalog.triggers.schema import Trigger, as_list
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.arming import status_when_armed
from lessonloop.core.clients import known_tools
from lessonloop.core.guard.backtest.report import Report
from lessonloop.core.guard.verify.tool_names import unknown_tools

NO_HISTORY = "No past conversations to try it on."
_SHOWN_APART = ("on", "mode", "tools", "fires", "quiet")


def keys_in_words(trigger: Trigger) -> tuple[str, list[tuple[str, str]]]:
    """When it acts, then each condition as a key and a value. Regexes that must all match come one by one."""
    tools = "/".join(as_list(trigger.get("tools")))
    keys = [
        (key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        for key, values in trigger.items()
        if key not in _SHOWN_APART
        for value in as_list(values)
    ]
    return f"{trigger.get('mode', 'ask')} on {trigger['on']} {tools}".strip(), keys


def cautions_about(trigger: Trigger, seen_tools: Collection[str] = ()) -> list[str]:
    """What the operator must know before accepting it."""
    cautions = [each.message for each in unknown_tools(trigger, known_tools(), seen_tools)]
    if trigger["on"] == "before_tool" and trigger["mode"] == "ask":
        harmful = ", ".join(f"`{word}`" for word in dict.fromkeys(harmful_words(trigger)))
        runs = f"The call runs first, even with {harmful}" if harmful else "The call runs first"
        cautions.append(f"{runs}: the question comes with its result.")
    return cautions


def status_change(error_class: ErrorClass, triggers: Sequence[Trigger]) -> str:
    """What its first triggers will do to the status that its owner wrote; empty if nothing."""
    status = status_when_armed(error_class, triggers)
    if not triggers or acting_triggers(error_class) or status == error_class.status:
        return ""
    return f"Accepting records a measure, and sets the status to {status}."


def symptom_in_words(symptom: Symptom) -> str:
    return f"To count recurrences, the class also gets this {symptom_outline(symptom)}"


def dropped_in_words(dropped: Dropped) -> str:
    return "Dropped condition" if dropped.widens else "Not drafted"


def measure_in_words(measure: Measure) -> str:
    words = f"{measure.label}, {measure.when}"
    return f"{words}, your hook {measure.external}" if measure.external else words


def cost_of(report: Report) -> str:
    """What the operator signs up for."""
    stops = report.interrupted + report.sent_back
    return (
        f"{counted(stops, 'interruption')} ({stops / (report.conversations or 1):.1f} a conversation) and "
        f"{counted(report.spoke - report.interrupted, 'question')} in {counted(report.calls, 'call')}"
    )
