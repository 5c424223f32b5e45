"""Inboxes and commits."""

from collections.abc import Iterator

from lessonloop.catalog.errors import Refusal
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.store.decisions.lost import describe_lost, lost_steps
from lessonloop.core.store.git import Repository
from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.core.store.workspace import Workspace


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        for problem in open_lessons(workspace).problems:
            yield Diagnosis("workspace", problem, "Mend it, or its lessons cannot be sorted.")
    except Refusal as refusal:
        yield Diagnosis("workspace", str(refusal), "Mend that file. Until then the hook keeps its projects.")
    else:
        if pending := len(workspace.log.uncommitted):
            yield Diagnosis(
                "workspace", f"Decisions not committed yet: {pending}.", "Run `lessonloop commit`."
            )
        if lost := lost_steps(workspace):
            can_undo = any(workspace.log.decisions[number].can_be_undone for number in lost)
            or_undo = ", and `lessonloop undo NUMBER` reopens a lesson" if can_undo else ""
            yield Diagnosis(
                "workspace",
                describe_lost(workspace, lost),
                f"`lessonloop restore` writes them again{or_undo}. "
                "If you changed the files on purpose, run `lessonloop restore --give-up`.",
            )
    if workspace.references.is_dir():
        try:
            Repository(workspace.references).require_recent_git()
        except Refusal as refusal:
            yield Diagnosis("workspace", str(refusal), "Until then the references cannot be synced.")
