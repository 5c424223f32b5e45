"""Rule 7: an incident later than a measure is a recurrence, and reopens its class."""

from collections.abc import Mapping
from datetime import date

from lessonloop.catalog.keys import Key
from lessonloop.catalog.measures import Measure, measure_tables, measures_of, with_measure_table
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.moves import QUESTION, moves_in_words
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.history import History, Incident, placed_measures
from lessonloop.core.store.decision_details import Recurrence
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.inbox.lesson import OCCURRENCE, Lesson

_FROM_THE_PAST = ("import", "scan")


def reopen_if_recurred(
    draft: Draft, old: ErrorClass, new: ErrorClass, lessons: Mapping[Key, Lesson] | None = None
) -> ErrorClass:
    """`new`, reopened if an incident that `old` lacked is a recurrence. The draft's details say so."""
    known = {key.folded for entry in old.incidents for key in entry.keys}
    added = [entry for entry in new.incidents if known.isdisjoint(key.folded for key in entry.keys)]
    if not added or new.status == "RETIRED":
        return new
    dates = Dates(draft.workspace, draft.catalog)
    for entry in added:
        if (lesson := (lessons or {}).get(entry.key)) and (day := dates.of(entry)):
            new = _with_known_order(old, new, Incident(day, entry.keys), lesson, dates)
    measures = placed_measures(new, dates) if measures_of(new) else []
    if not measures:
        if new.status.startswith("COVERED"):
            draft.remark(
                f"{new.id} is {new.status} but has no dated measure, so no recurrence can be detected. "
                f"`lessonloop class measure {new.id}` records one.",
            )
        return new
    days = [(dates.of(entry), entry) for entry in added]
    dated = sorted((Incident(day, entry.keys) for day, entry in days if day), key=lambda each: each.day)
    history = History(new, dated, [entry.key for day, entry in days if not day], measures)
    if draft.workspace.catalog().find(new.id):
        _remark_on_doubts(draft, history)
        for project in sorted(dates.yearless) if history.undated else ():
            draft.remark(f"Its date lacks only a year: `lessonloop class year YEAR --project {project}`.")
    if not history.recurrences:
        return new
    reopens = history.unanswered is not None and new.status != "OPEN"
    records = draft.details.setdefault("recurrences", [])
    records += (_record(history, each, reopens) for each in history.recurrences)
    _remark_on_recurrence(draft, history, reopens, lessons or {})
    return new.edited(status="OPEN") if reopens else new


def _with_known_order(
    old: ErrorClass, new: ErrorClass, incident: Incident, lesson: Lesson, dates: Dates
) -> ErrorClass:
    """Writes `before` into the measures that a new incident is known to follow, though no date shows it."""
    placed, source = placed_measures(new, dates), lesson.detail("source")
    if placed:
        # A scan compares the hours, so its lesson is later than a measure of the same day.
        same_day = [each.measure for each in placed if each.day == incident.day]
        followed = same_day if source == OCCURRENCE else []
    elif source in _FROM_THE_PAST or incident.day < _last_day(old, dates):
        followed = []
    elif not measures_of(new) and new.status.startswith("COVERED"):
        told_in_prose = Measure("", new.status.removeprefix("COVERED-"), before=incident.key)
        return with_measure_table(new, told_in_prose.table())
    else:
        followed = measures_of(new)
    for index, measure in enumerate(measures_of(new)):
        if measure in followed and not measure.before:
            from lessonloop.catalog.triggers.editing import replacing_trigger

            table = measure_tables(new.machine())[index] | {"before": str(incident.key)}
            new = replacing_trigger(new, index, table, "measure")
    return new


def _last_day(error_class: ErrorClass, dates: Dates) -> date:
    return max(filter(None, map(dates.of, error_class.incidents)), default=date.min)


def _record(history: History, incident: Incident, reopens: bool) -> Recurrence:
    passed = history.best_before(incident)
    assert passed is not None
    answered = history.is_answered(incident)
    return {
        "class": history.error_class.id,
        "key": str(incident.key),
        "date": incident.day.isoformat(),
        "measure": {
            "date": str(passed.day),
            "strength": passed.measure.strength,
            "scope": passed.measure.scope,
        },
        "answered": answered,
        "reopened": reopens and not answered,
    }


def _remark_on_doubts(draft: Draft, history: History) -> None:
    identifier = history.error_class.id
    for key in history.undated[:1]:
        draft.remark(f"{key} has no date, so it is unknown whether {identifier} has recurred.")
    same_day = [each for each in history.incidents if each.day == history.measures[0].day]
    for incident in [each for each in same_day if each not in history.recurrences][:1]:
        draft.remark(f"{incident.key} is on the same day as the measure of {identifier}: no recurrence.")


def _remark_on_recurrence(
    draft: Draft, history: History, reopens: bool, lessons: Mapping[Key, Lesson]
) -> None:
    from lessonloop.core.classes.asking import asking_of, lesson_of

    error_class, last, more = history.error_class, history.recurrences[-1], len(history.recurrences) - 1
    draft.remark(
        f"Recurrence: {last.key} ({last.day}){f', with {more} more,' if more else ''} is later than "
        f"the measure of {history.best_before(last)} on {error_class.id}.",
    )
    if not (failed := history.failed):
        draft.remark(f"A later measure has answered it, so {error_class.id} stays {error_class.status}.")
        return
    draft.remark(f"{error_class.id} {'is reopened' if reopens else 'stays open'}.")
    if lesson := lessons.get(last.key) or lesson_of(draft.workspace, last.keys):
        draft.remark(asking_of(draft.workspace, error_class, lesson).words)
    draft.remark(
        f"{QUESTION} {moves_in_words(failed.measure)} See `lessonloop class recurrence {error_class.id}`.",
    )
