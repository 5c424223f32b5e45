"""Adding the starter classes to the catalog."""

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.starter.classes import missing_from, starter_mark
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.editing import Unchanged, found_class
from lessonloop.core.clients import known_tools
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.workspace import Workspace


def add_starter(workspace: Workspace) -> Decision | None:
    """One decision, which one undo takes back. None if the catalog already has them all."""

    def plan(draft: Draft) -> Plan:
        own = draft.catalog.classes
        founded = {starter_mark(new): found_class(draft, new) for new in missing_from(draft.catalog)}
        if not (added := list(founded.values())):
            raise Unchanged
        summary = f"starter classes {added[0]} to {added[-1]}" if added[1:] else f"starter class {added[0]}"
        draft.details["twins"] = similar = _similar_classes(own, founded)
        alike = (
            f" ({counted(len(similar), 'of your classes reads', 'of your classes read')} like one of them)"
        )
        return Plan(
            "starter", summary + alike if similar else summary, classes=added, message=f"Add {summary}"
        )

    try:
        return decide(workspace, plan)
    except Unchanged:
        return None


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
