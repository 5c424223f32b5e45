"""Undo: a new decision that takes out what an earlier one put in."""

from lessonloop.catalog.errors import Refusal
from lessonloop.core.decisions.draft import SPREADS, Draft
from lessonloop.core.decisions.engine import decide
from lessonloop.core.decisions.log import UNDO, Decision, Plan
from lessonloop.core.workspace import Workspace


def undo(workspace: Workspace, number: int | None = None, project: str | None = None) -> Decision:
    """Takes back the decision of that number, or else the last one that stands (in `project`, if given)."""

    def plan(draft: Draft) -> Plan:
        target = _last(workspace, project) if number is None else _numbered(workspace, number)
        try:
            for step in reversed(target.file_steps):
                draft.add(step.inverse())
        except Refusal as refusal:
            raise Refusal(
                f"Cannot undo decision {target.number} ({target.summary}). {refusal} Nothing was changed; "
                "earlier decisions can still be undone from the history."
            ) from None
        subject = (target.message or target.summary).partition("\n")[0]
        return Plan(
            UNDO,
            f"undo {target.summary}",
            target.lessons,
            target.classes,
            message=f"Undo: {subject}" + (f"\n\nTakes back {target.commit}." if target.commit else ""),
            undoes=target.number,
        )

    decision = decide(workspace, plan)
    if workspace.log.decisions[decision.undoes].details.get(SPREADS):
        from lessonloop.core.doctrine.notices import spread

        spread(workspace)
    return decision


def _last(workspace: Workspace, project: str | None) -> Decision:
    name = project and workspace.project(project).name
    for decision in reversed(workspace.log.standing()):
        if not name or any(each.project == name for each in decision.lessons):
            return decision
    raise Refusal("There is nothing to undo.")


def _numbered(workspace: Workspace, number: int) -> Decision:
    decision = workspace.log.refreshed().decisions.get(number)
    if decision is None or decision.state != "done":
        raise Refusal(f"There is no decision {number}. `lessonloop history` lists them.")
    if decision.action == UNDO:
        raise Refusal("An undo cannot be undone. Make the decision again.")
    if decision.undone:
        raise Refusal(f"Decision {number} is already undone.")
    return decision
