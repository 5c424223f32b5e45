"""Recording a measure: rules 6 and 7 apply, and the class's status follows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key, find_keys
from lessonloop.catalog.measures import Cell, Measure, measures_of, with_measure, with_measure_text
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.moves import QUESTION, moves_in_words, remaining_cells
from lessonloop.catalog.protection import Protection, protection_of
from lessonloop.catalog.validation import check_save, has_second_case
from lessonloop.core.base.secrets import mask
from lessonloop.core.classes.arming import note_measure
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.editing import Unchanged, class_in_use
from lessonloop.core.classes.history import History, history_of
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.workspace import Workspace


@dataclass(frozen=True)
class Recording:
    measure: Measure
    text: str = ""
    """What was done, in words. It is added to the class's "Current measure"."""


def read_day(text: str) -> date:
    if day := find_date(text):
        return day
    raise Refusal(f"{text!r} is not a full date, or reads two ways. Write it as 2026-03-03.")


def read_when(text: str) -> tuple[date | None, Key | None]:
    """A measure's `date` and `after`, from text that gives one of them."""
    if keys := find_keys(text):
        return None, keys[0]
    if day := find_date(text):
        return day, None
    raise Refusal("Give a full date, such as 2026-03-03, or a key, such as shop:W-003.")


def allowed_cells(error_class: ErrorClass, cells: Sequence[Cell]) -> list[Cell]:
    """Rule 6: a first incident earns no text rule."""
    return [cell for cell in cells if cell[0] != "rule" or has_second_case(error_class)]


def validate_measure_date(owner: ErrorClass, measure: Measure) -> None:
    if measure.date and measure.date > date.today():
        raise Refusal(f"{measure.date} is in the future. Give the day on which the measure was taken.")
    if measure.after and not owner.lists(measure.after):
        raise Refusal(f"{owner.id} does not list {measure.after}. Name one of its incidents, or a date.")


def record_measure(workspace: Workspace, typed_id: str, recording: Recording) -> Decision:
    def plan(draft: Draft) -> Plan:
        saved, label = draft_measure(draft, typed_id, recording), recording.measure.label
        return Plan(
            "measure",
            f"measure on {saved.id}: {label}; now {saved.status}",
            classes=[saved.id],
            message=f"Record a measure on {saved.id}: {label}",
        )

    return decide(workspace, plan)


def draft_measure(draft: Draft, typed_id: str, recording: Recording) -> ErrorClass:
    """Drafts the measure on the class as the draft has it, and gives the class as it will be."""
    current = class_in_use(draft, typed_id)
    measure = replace(recording.measure, external=mask(recording.measure.external))
    dates = Dates(draft.workspace, draft.catalog)
    validate_measure_date(current, measure)
    day = dates.of_measure(measure, current)
    if measure in measures_of(current):
        raise Unchanged(f"{current.id} already has that measure.")
    new = with_measure(current, measure)
    if recording.text.strip():
        new = with_measure_text(new, mask(recording.text), measure.when)
    check_save(current, new)
    if day:
        _require_a_remaining_move(history_of(current, dates).until(day), measure)
        history = history_of(new, dates)
        new = new.edited(status=history.status)
        if later := [each for each in history.incidents if each.day > day]:
            draft.remark(f"{later[-1].key} ({later[-1].day}) is later than this measure: a recurrence.")
    else:
        draft.remark(f"{measure.after} has no date, so this measure cannot be placed in time.")
    if measure.strength == "hook" and protection_of(new) in (Protection.UNARMED, Protection.WEAK):
        draft.remark(f"{new.id} has no trigger, and the measure names no hook of your own: nothing acts yet.")
    note_measure(draft, measure)
    draft.save_class(new)
    return new


def _require_a_remaining_move(history: History, measure: Measure) -> None:
    last, failed = history.unanswered, history.failed
    if last and failed and measure.cell not in remaining_cells(failed.measure):
        raise Refusal(
            f"{last.key} recurred after the measure of {failed}, so ({measure.label}) is too weak. "
            f"{QUESTION} {moves_in_words(failed.measure)}"
        )
