"""Undo: a new decision that takes out what an earlier one put in."""

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import find_keys
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.classes.inherited import drop_from_heirs
from lessonloop.core.classes.recurrence import reopen_if_recurred
from lessonloop.core.store.decision_log import RESTORE, UNDO, Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.decisions.lost import lost_steps
from lessonloop.core.store.steps import ChangeClass
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.dependents import dependent_decision


def undo(workspace: Workspace, number: int | None = None, project: str | None = None) -> Decision:
    """Takes back the decision of that number, or else the last one that stands (in `project`, if given)."""

    def plan(draft: Draft) -> Plan:
        target = _last(workspace, project) if number is None else _numbered(workspace, number)
        try:
            _take_back(draft, target)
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
    if workspace.log.decisions[decision.undoes].details.get("spreads"):
        from lessonloop.core.spread.doctrine.notices import spread

        spread(workspace)
    return decision


def _take_back(draft: Draft, target: Decision) -> None:
    if target.is_shared:
        raise Refusal(
            "A teammate made the same change, and an undo would remove theirs too. "
            "Remove it by hand if you both agree."
        )
    if later := dependent_decision(target, draft.workspace.log.standing()):
        raise Refusal(
            f"Decision {later.number} ({later.summary}) depends on it: "
            f"`lessonloop undo {later.number}` first."
        )
    lost = lost_steps(draft.workspace, given_up_too=True).get(target.number, [])
    for step in reversed(target.file_steps):
        if step not in lost:
            draft.add(step.inverse())
    follow_undo(draft, target)


def follow_undo(draft: Draft, target: Decision) -> None:
    """Once the steps of `target` are taken back, fits its classes to what else has happened since."""
    for step in target.file_steps:
        if isinstance(step, ChangeClass) and step.before and (left := draft.catalog.find(step.class_id)):
            if theirs := target.shared_entries.get(left.id):
                left = left.listing([each for each in theirs if not left.lists(find_keys(each)[0])], ())
                draft.remark(f"{left.id} keeps {', '.join(theirs)}, which a teammate added too.")
            if ErrorClass(step.before).status and "recurrences" in target.details and left.status != "OPEN":
                # It gave back the old status, but other recurrences may have come since.
                left = reopen_if_recurred(draft, ErrorClass(step.before), left)
            draft.save_class(left)
    for remark in drop_from_heirs(draft, target):
        draft.remark(remark)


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
    if decision.action == RESTORE:
        raise Refusal("A restore cannot be undone. Undo the decision that it restored.")
    if decision.undone:
        raise Refusal(f"Decision {number} is already undone.")
    return decision
