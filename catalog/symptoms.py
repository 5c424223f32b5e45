"""A class's symptoms: the `[[symptom]]` tables of its machine block, which tell that its mistake happened.

A symptom has a trigger's conditions and examples, and goes through the same evaluator. It never speaks.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.examples import Trial, try_examples
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.catalog.triggers.schema import Trigger, as_list, trigger_problems
from lessonloop.catalog.triggers.tools import ToolNames

Symptom = dict[str, Any]
"""One `[[symptom]]` table, as TOML gives it."""

LOOKS_AT = {
    "after_tool": "finished calls, failed or not",
    "tool_failed": "failed calls",
    "refused": "calls that a person, a permission or a hook refused",
    "prompt": "the person's words",
    "stop": "the agent's answers",
}
"""By the value of `on`. The first is the default."""

_EXAMPLES = ("fires", "quiet")
_TRIGGERS_ONLY = ("mode", "hint", "check", "timeout", "every")


def symptoms_in(machine: dict[str, Any]) -> list[Symptom]:
    """Valid or not, in their order."""
    return [table for table in as_list(machine.get("symptom")) if isinstance(table, dict)]


def symptoms_of(error_class: ErrorClass) -> list[Symptom]:
    """Valid or not. Never refuses: a block that is not TOML has none."""
    with suppress(Refusal):
        if "symptom" in error_class.value("machine"):
            return symptoms_in(error_class.machine())
    return []


def valid_symptoms(error_class: ErrorClass) -> list[Symptom]:
    return [each for each in symptoms_of(error_class) if not symptom_problems(each)]


def symptoms_by_id(classes: Iterable[ErrorClass]) -> dict[str, Symptom]:
    """The valid ones."""
    return {symptom_id(each): each for owner in classes for each in valid_symptoms(owner)}


def occasion_of(symptom: Symptom) -> str:
    return str(symptom.get("on", "after_tool"))


def as_trigger(symptom: Symptom) -> Trigger:
    """What the evaluator is given. The words of a refusal stand where a call's output would."""
    on = occasion_of(symptom)
    return {**symptom, "on": "after_tool" if on == "refused" else on}


def as_symptom(trigger: Trigger) -> Symptom:
    """What matches the same calls once they have run, when `pattern` would search their output."""
    symptom = {key: value for key, value in trigger.items() if key not in (*_TRIGGERS_ONLY, *_EXAMPLES)}
    if trigger.get("on") == "before_tool":
        # The same goes for `unless_text`, which has no key of its own for the call.
        absent = [rf"\A(?![\s\S]*?(?:{regex}))" for regex in as_list(symptom.pop("unless_text", None))]
        patterns = [*as_list(symptom.pop("pattern", None)), *as_list(symptom.get("call_pattern")), *absent]
        if patterns:
            symptom["call_pattern"] = patterns if patterns[1:] else patterns[0]
        del symptom["on"]
    return symptom


def symptom_id(symptom: Symptom) -> str:
    """What its counts are kept under. It changes with a condition, and not with an example."""
    conditions = {key: as_list(value) for key, value in symptom.items() if key not in _EXAMPLES}
    return fingerprint(conditions | {"on": occasion_of(symptom)})


def symptom_problems(symptom: Symptom) -> list[str]:
    """Why this symptom cannot be counted, each naming its key. Empty for a valid one."""
    problems = [
        f"`{key}` is for triggers: a symptom only counts." for key in _TRIGGERS_ONLY if key in symptom
    ]
    conditions = {key: value for key, value in symptom.items() if key not in _TRIGGERS_ONLY}
    if occasion_of(symptom) not in LOOKS_AT:
        problems.append(f"`on` must be one of {', '.join(LOOKS_AT)}: a symptom looks at what has happened.")
        del conditions["on"]
    if not conditions.keys() - {"on", "projects", "unless_projects", *_EXAMPLES}:
        problems.append("It has no condition, so everything would match. Give `pattern` or `call_pattern`.")
    return problems + trigger_problems(as_trigger(conditions))


def try_symptom(symptom: Symptom, tools: ToolNames) -> list[Trial]:
    """Its examples, through the real evaluator. None for an invalid symptom."""
    return [] if symptom_problems(symptom) else try_examples(as_trigger(symptom), tools)


def failing_examples(error_class: ErrorClass, tools: ToolNames) -> list[str]:
    """A sentence for each example of its symptoms that does not do as it should."""
    return [
        f"Symptom {number} {'wrongly matches' if trial.fired else 'does not match'} its example: "
        f"{trial.example.label}"
        for number, symptom in enumerate(symptoms_of(error_class), 1)
        for trial in try_symptom(symptom, tools)
        if not trial.ok
    ]


def with_symptoms(error_class: ErrorClass, symptoms: Iterable[Symptom]) -> ErrorClass:
    """With those of `symptoms` whose conditions it does not have yet."""
    from lessonloop.catalog.triggers.editing import adding_trigger

    for symptom in symptoms:
        if symptom_id(symptom) not in map(symptom_id, symptoms_of(error_class)):
            error_class = adding_trigger(error_class, symptom, "symptom")
    return error_class
