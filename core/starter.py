"""Adding the starter classes to the catalog."""

from lessonloop.catalog.starter.classes import missing_from
from lessonloop.core.classes import Unchanged, found_class
from lessonloop.core.decisions.draft import Draft
from lessonloop.core.decisions.engine import decide
from lessonloop.core.decisions.log import Decision, Plan
from lessonloop.core.workspace import Workspace


def add_starter(workspace: Workspace) -> Decision | None:
    """One decision, which one undo takes back. None if the catalog already has them all."""

    def plan(draft: Draft) -> Plan:
        added = [found_class(draft, new) for new in missing_from(draft.catalog)]
        if not added:
            raise Unchanged
        summary = f"starter classes {added[0]} to {added[-1]}" if added[1:] else f"starter class {added[0]}"
        return Plan("starter", summary, classes=added, message=f"Add {summary}")

    try:
        return decide(workspace, plan)
    except Unchanged:
        return None
