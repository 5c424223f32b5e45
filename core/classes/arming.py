"""Arming is a measure: a class that gains a trigger gets a dated `hook` measure with it."""

from collections.abc import Sequence
from datetime import date

from lessonloop.catalog.language import Language
from lessonloop.catalog.manifestations import is_empty
from lessonloop.catalog.measures import Measure, measures_of, with_measure
from lessonloop.catalog.model import STATUSES, ErrorClass
from lessonloop.catalog.protection import Protection, acting_triggers, protection_of
from lessonloop.catalog.starter.classes import starter_mark
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.core.store.decisions.draft import Draft

ARMED: dict[Language, str] = {
    "en": "A trigger asks the question at the moment of risk.",
    "ru": "Триггер задаёт вопрос в момент риска.",
}
"""The "Current measure" of a class that had none before it was armed."""


def with_arming_measure(draft: Draft, old: ErrorClass | None, new: ErrorClass) -> ErrorClass:
    """`new`, with today's measure if it has more triggers than `old`, and brings no strong measure itself."""
    triggers, known = acting_triggers(new), measures_of(old) if old else []
    if protection_of(new) is not Protection.ARMED or not _gains_triggers(old, new):
        return new
    # A starter class answers no mistake of the user's, so it must not count as a measure that held.
    is_starter = old is None and starter_mark(new)
    if is_starter or any(each.is_strong and each not in known for each in measures_of(new)):
        return new
    measure = _measure_of(triggers)
    if measure in known:
        return new
    note_measure(draft, measure)
    measured = with_measure(new, measure).with_value("status", new.value("status"))
    if is_empty(new.value("measure")):
        measured = measured.edited(measure=ARMED[new.language])
    if old and old.status != new.status:
        return measured
    return measured.edited(status=status_when_armed(new, triggers))


def _measure_of(triggers: Sequence[Trigger]) -> Measure:
    return Measure(
        "hook", "narrow" if all("projects" in each for each in triggers) else "class", date.today()
    )


def status_when_armed(error_class: ErrorClass, triggers: Sequence[Trigger]) -> str:
    return max(error_class.status or "OPEN", _measure_of(triggers).status, key=STATUSES.index)


def _gains_triggers(old: ErrorClass | None, new: ErrorClass) -> bool:
    """Mending a class, or reopening it, brings back triggers that it already had."""
    if old is None:
        return True
    was_working = protection_of(old) not in (Protection.BROKEN, Protection.RETIRED)
    return was_working and len(acting_triggers(new)) > len(acting_triggers(old))


def note_measure(draft: Draft, measure: Measure) -> None:
    """The decision's time then tells the hour of the measure, which the catalog does not hold."""
    draft.details["measure"] = {name: str(value) for name, value in measure.table().items()}
