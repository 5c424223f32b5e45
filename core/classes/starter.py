"""Adding the starter classes to the catalog, and updating those of an earlier release."""

from collections.abc import Collection

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.starter.classes import marked_as, missing_from, starter_mark
from lessonloop.catalog.starter.updating import updates_for
from lessonloop.catalog.validation import check_save
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.editing import Unchanged, found_class, plan_edit
from lessonloop.core.clients import known_tools
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.workspace import Workspace


def add_starter(workspace: Workspace, names: Collection[str] | None = None) -> Decision | None:
    """Adds or updates the named ones; with no names, adds all that are missing.

    One decision, which one undo takes back. None if there is nothing to do.
    """

    def plan(draft: Draft) -> Plan:
        own, missing = draft.catalog.classes, missing_from(draft.catalog)
        updates = [each for each in updates_for(draft.catalog) if each.name in names] if names else []
        for update in updates:
            # Not as an edit: a class that gains a trigger in that way counts as a measure taken.
            check_save(update.old, update.new)
            draft.save_class(update.new)
        wanted = [name for name in missing if names is None or name in names]
        founded = {name: found_class(draft, missing[name]) for name in wanted}
        added, updated = list(founded.values()), [each.old.id for each in updates]
        if not (added or updated):
            raise Unchanged
        summary = _summary(added, updated)
        message = summary[0].upper() + summary[1:] if updated else f"Add {summary}"
        draft.details["twins"] = similar = _similar_classes(own, founded) if founded else {}
        if similar:
            reading = counted(len(similar), "of your classes reads", "of your classes read")
            summary += f" ({reading} like one of them)"
        return Plan("starter", summary, classes=added + updated, message=message)

    try:
        return decide(workspace, plan)
    except Unchanged:
        return None


def _summary(added: list[str], updated: list[str]) -> str:
    span = f"{added[0]} to {added[-1]}" if added[1:] else "".join(added)
    if not updated:
        return f"starter classes {span}" if added[1:] else f"starter class {span}"
    summary = f"update {counted(len(updated), 'starter class', 'starter classes')}"
    return f"{summary}, and add {span}" if added else summary


def decline_updates(workspace: Workspace, names: Collection[str]) -> Decision:
    """The classes keep their triggers, and their updates are not offered again."""

    def plan(draft: Draft) -> Plan:
        declined = [each for each in updates_for(draft.catalog) if each.name in names]
        if not declined:
            raise Unchanged("There is no update to decline.")
        for update in declined:
            plan_edit(draft, update.old, marked_as(update.old, update.name))
        kept = [each.old.id for each in declined]
        what = f"{', '.join(kept)} without the update"
        return Plan("starter", f"keep {what}", classes=kept, message=f"Keep {what}")

    return decide(workspace, plan)


def _similar_classes(own: list[ErrorClass], founded: dict[str, str]) -> dict[str, str]:
    """For each class of the user's that reads like a new starter class, the id of that one."""
    from lessonloop.catalog.drafting.starters import fitting_starter

    in_use = (each for each in own if each.status != "RETIRED" and not starter_mark(each))
    fitting = {each.id: fitting_starter(each, known_tools()) for each in in_use}
    return {own_id: founded[name] for own_id, name in fitting.items() if name in founded}


def similar_class_notes(decision: Decision) -> list[str]:
    similar = decision.details.get("twins", {})
    notes = [f"{starter} reads like your {own}." for own, starter in similar.items()]
    advice = (
        "To keep only one: `lessonloop arm ID --from starter --accept` arms yours, and retires the other."
    )
    return notes + ([advice] if notes else [])
