"""Restore: a new decision that writes again what git took back."""

from collections.abc import Sequence

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.decision_log import RESTORE, Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.decisions.lost import chosen_steps
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.undo import follow_undo


def restore(workspace: Workspace, numbers: Sequence[int] = ()) -> Decision:
    """Writes the lost steps of these decisions again; with no numbers, of all."""

    def plan(draft: Draft) -> Plan:
        lost, decisions = chosen_steps(workspace, numbers), workspace.log.decisions
        for number, steps in lost.items():
            undone = decisions[number].undoes
            try:
                for step in steps:
                    draft.add(step)
                if undone:
                    follow_undo(draft, decisions[undone])
            except Refusal as refusal:
                way_out = (
                    f"Undo that edit, or keep it with `lessonloop restore --give-up {number}`."
                    if undone
                    else f"`lessonloop undo {number}` takes it back."
                )
                raise Refusal(
                    f"Decision {number} no longer fits the files. {refusal} Nothing was changed. {way_out}"
                ) from None
        named = f"decision{'s' if len(lost) > 1 else ''} {', '.join(map(str, lost))}"
        classes = list(dict.fromkeys(each for number in lost for each in decisions[number].classes))
        return Plan(RESTORE, f"restore {named}", classes=classes, message=f"Restore {named}")

    return decide(workspace, plan)
