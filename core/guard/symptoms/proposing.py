"""A symptom made from a trigger, where the trigger's own conditions can tell that the mistake happened."""

from collections.abc import Iterable, Sequence

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.symptoms import Symptom, as_symptom, symptom_problems, symptoms_of
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.core.guard.backtest.report import TriggerResult

_SKIPPED_STEP = ("unless_ran", "unless_all_ran", "unless_read", "unless_tool", "unless_wrote")
_FEWEST_FAILURES = 2


def propose_symptom(trigger: Trigger, replayed: TriggerResult | None = None) -> Symptom | None:
    """None where a match is only a risk: such a call may run again and again, and be no mistake.

    `replayed` is the trigger's backtest, which may show that the calls that it matches fail.
    """
    if "check" in trigger:
        return None
    symptom = as_symptom(trigger)
    if trigger.get("on") == "before_tool":
        on = _how_it_shows(trigger, replayed)
        # As a condition on the call, `unless_text` becomes a regex that is too hard to read.
        if not on or "unless_text" in trigger:
            return None
        symptom["on"] = on
    elif trigger.get("on") not in ("after_tool", "tool_failed") or "pattern" not in trigger:
        return None
    if symptom["on"] == "after_tool":
        del symptom["on"]
    return None if symptom_problems(symptom) else symptom


def _how_it_shows(trigger: Trigger, replayed: TriggerResult | None) -> str:
    if trigger.get("mode") == "block" or any(key in trigger for key in _SKIPPED_STEP):
        return "after_tool"
    for ending, on in (("failed", "tool_failed"), ("refused", "refused")):
        if replayed and replayed.endings[ending] >= max(_FEWEST_FAILURES, replayed.endings.total() / 2):
            return on
    return ""


def propose_symptoms(
    error_class: ErrorClass, triggers: Iterable[Trigger], replayed: Sequence[TriggerResult] = ()
) -> list[Symptom]:
    """For a class that has none yet. `replayed` is in the order of `triggers`, or empty."""
    if symptoms_of(error_class):
        return []
    results = dict(enumerate(replayed))
    proposed = (propose_symptom(trigger, results.get(index)) for index, trigger in enumerate(triggers))
    return [each for each in proposed if each]
