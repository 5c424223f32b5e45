"""Carrying a decision out: log the intent, write the files, tick the inbox, then commit."""

from collections.abc import Callable
from contextlib import suppress

from lessonloop.catalog.errors import Refusal
from lessonloop.core.decisions.commits import commit_hand_edits, commit_pending
from lessonloop.core.decisions.draft import Draft
from lessonloop.core.decisions.log import Decision, Plan
from lessonloop.core.decisions.steps import Step
from lessonloop.core.files import TextFile, require_writable
from lessonloop.core.workspace import Workspace


def decide(workspace: Workspace, planner: Callable[[Draft], Plan]) -> Decision:
    """Runs `planner` under the lock, on the files as they are now, and does what it drafted, or nothing."""
    with workspace.locked():
        _recover(workspace)
        draft = Draft(workspace)
        plan = planner(draft)
        plan.steps = draft.records
        for path in draft.results:
            require_writable(path)
        for project in {lesson.project for lesson in plan.lessons}:
            require_writable(workspace.inbox(workspace.project(project)).path)
        commit_hand_edits(
            workspace, [path for path in draft.results if path.is_relative_to(workspace.references)]
        )
        decision = workspace.log.begin(plan)
        _carry_out(workspace, decision, draft)
        if decision.needs_commit:
            commit_pending(workspace)
        return decision


def _carry_out(workspace: Workspace, decision: Decision, draft: Draft) -> None:
    written: list[TextFile] = []
    try:
        for path, text in draft.results.items():
            written.append(draft.originals[path].save(text))
        _tick(workspace, decision, not decision.undoes)
        workspace.log.write("done", decision.number)
    except Refusal as refusal:
        # If even going back fails, the decision stays begun, and the next start settles it.
        with suppress(Refusal):
            _tick_if_possible(workspace, decision, bool(decision.undoes))
            for file in written:
                original = draft.originals[file.path]
                file.save(None if original.data is None else original.text)
            workspace.log.write("dropped", decision.number)
        raise Refusal(f"{refusal} Nothing is lost.") from refusal


def _tick(workspace: Workspace, decision: Decision, ticked: bool) -> None:
    for project in dict.fromkeys(lesson.project for lesson in decision.lessons):
        ids = [lesson.id for lesson in decision.lessons if lesson.project == project]
        workspace.inbox(workspace.project(project)).tick(ids, ticked)


def _tick_if_possible(workspace: Workspace, decision: Decision, ticked: bool) -> None:
    with suppress(Refusal):
        _tick(workspace, decision, ticked)


def settle(workspace: Workspace, *, retry: bool = False) -> list[str]:
    """Finishes what an earlier run left half done, and says so. `retry` adds the commits that failed."""
    log = workspace.log.refreshed()
    untried = any(retry or not decision.commit_note for decision in list(log.uncommitted.values()))
    if not (log.unfinished or untried):
        return []
    with workspace.locked():
        notes = _recover(workspace)
        commit_pending(workspace)
        return notes


def _recover(workspace: Workspace) -> list[str]:
    notes = []
    for decision in list(workspace.log.refreshed().unfinished.values()):
        try:
            for step in decision.file_steps:
                _repeat(workspace, step)
        except Refusal as refusal:
            for step in reversed(decision.file_steps):
                with suppress(Refusal):
                    _repeat(workspace, step.inverse())
            _tick_if_possible(workspace, decision, bool(decision.undoes))
            workspace.log.write("dropped", decision.number)
            notes.append(f"An interrupted decision ({decision.summary}) was rolled back: {refusal}")
        else:
            _tick_if_possible(workspace, decision, not decision.undoes)
            workspace.log.write("done", decision.number)
            notes.append(f"An interrupted decision was finished: {decision.summary}.")
    return notes


def _repeat(workspace: Workspace, step: Step) -> None:
    file = TextFile.read(workspace.path(step.project, step.file))
    if not step.is_applied(file.text):
        file.save(step.applied_to(file.text))
