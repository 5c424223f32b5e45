"""Adding the starter classes to the catalog."""

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.starter.classes import missing_from, starter_mark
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
        draft.details["twins"] = twins = _twins(own, founded)
        alike = f" ({len(twins)} of your classes read{'s' * (len(twins) == 1)} like one of them)"
        return Plan("starter", summary + alike if twins else summary, classes=added, message=f"Add {summary}")

    try:
        return decide(workspace, plan)
    except Unchanged:
        return None


def _twins(own: list[ErrorClass], founded: dict[str, str]) -> dict[str, str]:
    """For each class of the user's that reads like a new starter class, the id of that one."""
    from lessonloop.catalog.drafting.starters import fitting_starter

    in_use = (each for each in own if each.status != "RETIRED" and not starter_mark(each))
    fitting = {each.id: fitting_starter(each, known_tools()) for each in in_use}
    return {own_id: founded[name] for own_id, name in fitting.items() if name in founded}


def twin_notes(decision: Decision) -> list[str]:
    twins = decision.details.get("twins", {})
    notes = [f"{twin} reads like your {own}." for own, twin in twins.items()]
    advice = (
        "To keep one of a pair: `lessonloop arm ID --from starter --accept` arms yours, and retires its twin."
    )
    return notes + [advice] * bool(notes)
