"""What follows from two sides' changes together, though neither side could see it."""

from lessonloop.catalog import lifecycle
from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.editing import Unchanged
from lessonloop.core.classes.history import history_of
from lessonloop.core.classes.inherited import drop_from_heirs
from lessonloop.core.store.decision_log import Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.steps import ChangeClass
from lessonloop.core.store.workspace import Workspace


def follow_merge(workspace: Workspace, sides: list[Catalog]) -> list[str]:
    """One decision, if any is needed. Gives what the operator should know. `sides` are a merge's two."""
    remarks: list[str] = []

    def plan(draft: Draft) -> Plan:
        for each in [each for each in draft.catalog.classes if each.heir]:
            remarks.extend(_move_to_heir(draft, each, sides))
        kept = {key for decision in workspace.log.standing() for key in decision.keys}
        for decision in workspace.log.history():
            if decision.undone and kept.isdisjoint(decision.keys):
                remarks.extend(drop_from_heirs(draft, decision))
        dates = Dates(workspace, draft.catalog)
        for each in [each for each in draft.catalog.classes if sides and each.status.startswith("COVERED")]:
            remarks.extend(_reopen(draft, each, sides, dates))
        classes = list(dict.fromkeys(step.class_id for step in draft.steps if isinstance(step, ChangeClass)))
        if not classes:
            raise Unchanged
        draft.remark(*remarks)
        named = ", ".join(classes)
        return Plan(
            "sync", f"update {named} after a sync", classes=classes, message=f"Update {named} after a sync"
        )

    try:
        decide(workspace, plan)
    except Unchanged:
        pass
    except Refusal as refusal:
        return [f"The merged classes could not be updated: {refusal} See `lessonloop doctor` and `stats`."]
    return remarks


def _move_to_heir(draft: Draft, merged: ErrorClass, sides: list[Catalog]) -> list[str]:
    """Only what came after the merge: the heir may have had the rest removed on purpose."""
    retired = [copy for side in sides if (copy := side.find(merged.id)) and copy.heir]
    if len(retired) != 1:
        return []
    heir = lifecycle.last_heir(draft.catalog, merged)
    unguarded = (
        f"{merged.id} is left with no heir in use. `lessonloop class reopen {merged.id}` brings it back."
    )
    if heir is None:
        return [unguarded]
    # The side that merged it could not know that the other had retired the heir.
    known = next(side for side in sides if side.find(merged.id) == retired[0]).find(heir.id)
    remarks = [unguarded] if heir.status == "RETIRED" and known and known.status != "RETIRED" else []
    late = [entry for entry in merged.manifestations if not all(map(retired[0].lists, entry.keys))]
    new = listing = lifecycle.receiving(heir, merged, late)
    if merged.value("machine") != retired[0].value("machine"):
        new = lifecycle.inheriting(listing, merged.edited(manifestations=""))
    if new == heir:
        return remarks
    draft.save_class(new)
    gains = [
        *(str(entry.key) for entry in late),
        *(["its new triggers and measures"] if new != listing else []),
    ]
    return [
        *remarks,
        f"{merged.id} was merged into {heir.id} meanwhile, so {heir.id} gets {', '.join(gains)}.",
    ]


def _reopen(draft: Draft, covered: ErrorClass, sides: list[Catalog], dates: Dates) -> list[str]:
    """Rule 7. A side that knew of the recurrence and still called the class covered has had its say."""
    copies = [copy for side in sides if (copy := side.find(covered.id))]
    if covered in copies:
        return []
    history = history_of(covered, dates)
    last = history.unanswered
    if not last or any(
        each.status != "OPEN" and history_of(each, dates).unanswered == last for each in copies
    ):
        return []
    draft.save_class(covered.edited(status="OPEN"))
    return [
        f"Recurrence: {last.key} ({last.day}) is later than the measure of {history.failed}, "
        f"so {covered.id} is reopened. See `lessonloop class recurrence {covered.id}`."
    ]
