"""The operator's answers in the queue. Each is one decision, which one undo takes back."""

from collections.abc import Sequence
from functools import reduce

from lessonloop.catalog.drafting.origin import (
    is_signature_edited,
    outdated_triggers,
    status_before_arming,
    with_measure_waiting,
    with_origin,
    without_measure_waiting,
)
from lessonloop.catalog.drafting.signature import draft_signature
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.measures import Measure, measures_of, with_measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import has_signature, triggers_of
from lessonloop.catalog.starter.classes import marked_as, starter_mark
from lessonloop.catalog.symptoms import Symptom, with_symptoms
from lessonloop.catalog.triggers.editing import removing_trigger, with_triggers
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.editing import Unchanged, class_in_use, plan_edit
from lessonloop.core.classes.history import history_of
from lessonloop.core.classes.measures import validate_measure_date
from lessonloop.core.clients import known_tools
from lessonloop.core.guard.arming.queue import needs_of
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.workspace import Workspace


def accept_triggers(
    workspace: Workspace,
    seen: ErrorClass,
    triggers: Sequence[Trigger],
    starter: str = "",
    symptoms: Sequence[Symptom] = (),
) -> Decision:
    """With `starter`, the class takes that starter class's place, which is retired if it is unused."""

    def plan(draft: Draft) -> Plan:
        current = _as_seen(draft, seen, "signature")
        if not triggers:
            raise Refusal(
                f"There is no trigger to accept for {current.id}. Write one, or say that it has none."
            )
        new = [each for each in triggers if each not in triggers_of(current)]
        if not (new or is_signature_edited(current)):
            raise Unchanged(f"{current.id} already has these triggers.")
        replaced = _retire_replaced_starters(draft, current, starter) if starter else []
        outdated = [at for at in outdated_triggers(current) if triggers_of(current)[at] not in triggers]
        armed = with_triggers(reduce(removing_trigger, reversed(outdated), current), new)
        armed = with_origin(with_symptoms(armed, symptoms), draft_signature(current, known_tools()).triggers)
        if "measure" in needs_of(current):
            armed = with_measure_waiting(armed)
        plan_edit(draft, current, marked_as(armed, starter) if starter else armed)
        what = f"{current.id} with {counted(len(new), 'trigger')}"
        what += f" in place of {len(outdated)}" if outdated else ""
        what += f", and retire the starter class {', '.join(replaced)}" if replaced else ""
        status = draft.catalog.get(current.id).status
        summary = f"arm {what}" if status == current.status else f"arm {what}; now {status}"
        return Plan("arm", summary, classes=[current.id, *replaced], message=f"Arm {what}")

    return decide(workspace, plan)


def keep_triggers(workspace: Workspace, seen: ErrorClass) -> Decision:
    """After an edit of the signature: the triggers still stand for it, and are the operator's own now."""

    def plan(draft: Draft) -> Plan:
        current = _as_seen(draft, seen, "signature")
        if not (is_signature_edited(current) and triggers_of(current)):
            raise Unchanged(f"{current.id} has no triggers from an earlier signature.")
        plan_edit(draft, current, with_origin(current, ()))
        what = f"the triggers of {current.id} for its edited signature"
        return Plan("arm", f"keep {what}", classes=[current.id], message=f"Keep {what}")

    return decide(workspace, plan)


def _retire_replaced_starters(draft: Draft, heir: ErrorClass, starter: str) -> list[str]:
    replaced = [
        each
        for each in draft.catalog.classes
        if starter_mark(each) == starter
        and each.id != heir.id
        and each.status != "RETIRED"
        and not each.manifestations
    ]
    for each in replaced:
        draft.save_class(each.edited(status="RETIRED"))
    return [each.id for each in replaced]


def declare_no_signature(workspace: Workspace, seen: ErrorClass) -> Decision:
    """The signature then opens with "None". What it said stays below that, for a later attempt."""

    def plan(draft: Draft) -> Plan:
        current = _as_seen(draft, seen, "signature")
        written = current.value("signature")
        if triggers_of(current):
            raise Refusal(f"{current.id} has a trigger. Remove it in the class editor first.")
        if written and not has_signature(current):
            raise Unchanged(f"{current.id} already says that it has no signature.")
        none = ErrorClass.draft(current.language).value("signature")
        plan_edit(draft, current, current.with_value("signature", f"{none}\n{written}".strip()))
        summary = f"{current.id} has no signature: weakly protected"
        return Plan("no signature", summary, classes=[current.id], message=f"Say that {summary}")

    return decide(workspace, plan)


def confirm_measures(workspace: Workspace, seen: ErrorClass, measures: Sequence[Measure]) -> Decision:
    """These were taken long ago, so the owner's status stands, unless their dates show a recurrence."""

    def plan(draft: Draft) -> Plan:
        current = _as_seen(draft, seen, "measure")
        new = without_measure_waiting(current) if status_before_arming(current) else current
        if not measures:
            raise Refusal(f"There is no measure to confirm for {current.id}.")
        added = [each for each in dict.fromkeys(measures) if each not in measures_of(current)]
        if not added and new == current:
            raise Unchanged(f"{current.id} already has that measure.")
        for measure in added:
            validate_measure_date(current, measure)
            new = with_measure(new, measure).with_value("status", current.value("status"))
        reopens = current.status != "OPEN" and history_of(new, Dates(workspace, draft.catalog)).unanswered
        plan_edit(draft, current, new.edited(status="OPEN") if reopens else new)
        what = f"{current.id}: {'; '.join(dict.fromkeys(each.label for each in added or measures))}"
        summary = f"measure on {what}{'; it recurred since, so it is OPEN' if reopens else ''}"
        return Plan("measure", summary, classes=[current.id], message=f"Record the measure of {what}")

    return decide(workspace, plan)


def _as_seen(draft: Draft, seen: ErrorClass, field: str) -> ErrorClass:
    current = class_in_use(draft, seen.id)
    if current.value(field) != seen.value(field):
        raise Refusal(f"The {field} of {seen.id} has changed since this draft was made. Look at it again.")
    return current
