"""Carrying a decision out: log the intent, write the files, tick the inbox, then commit."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import TextFile, discard_draft, require_writable
from lessonloop.core.store.decision_log import Decision, Plan, Sorted
from lessonloop.core.store.decisions.commits import commit_hand_edits, commit_pending
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.git import GitFailure, Repository
from lessonloop.core.store.inbox.lesson import is_finding
from lessonloop.core.store.open_lessons import count_waiting
from lessonloop.core.store.steps import Step
from lessonloop.core.store.workspace import Workspace


def decide(workspace: Workspace, planner: Callable[[Draft], Plan]) -> Decision:
    """Runs `planner` under the lock, on the files as they are now, and does what it drafted, or nothing."""
    workspace.require_known_formats()
    with workspace.locked():
        _recover(workspace)
        draft = Draft(workspace)
        plan = planner(draft)
        plan.steps, plan.details = draft.records, draft.details | plan.details
        for path in draft.results:
            require_writable(path)
        for project in {lesson.project for lesson in _in_inboxes(plan)}:
            require_writable(workspace.inbox(workspace.project(project)).path)
        if not plan.undoes:
            plan.lessons = [
                each._replace(twins=workspace.inbox(workspace.project(each.project)).twins_of(each.id))
                if not is_finding(each.id, each.stamp)
                else each
                for each in plan.lessons
            ]
        shared = [path for path in draft.results if path.is_relative_to(workspace.references)]
        if shared:
            # Without git the decision still stands, and its commit waits.
            with suppress(GitFailure):
                Repository(shared[0].resolve().parent).require_no_rebase()
        commit_hand_edits(workspace, shared)
        decision = workspace.log.begin(plan)
        _carry_out(workspace, decision, draft)
        _recount(workspace, decision)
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


def _in_inboxes(plan: Plan) -> list[Sorted]:
    return [lesson for lesson in plan.lessons if not is_finding(lesson.id, lesson.stamp)]


def _tick(workspace: Workspace, decision: Decision, ticked: bool) -> None:
    in_inboxes = _in_inboxes(decision)
    for project in dict.fromkeys(lesson.project for lesson in in_inboxes):
        lessons = [lesson for lesson in in_inboxes if lesson.project == project]
        inbox = workspace.inbox(workspace.project(project))
        inbox.tick([lesson.id for lesson in lessons], ticked)
        if decision.undoes and not ticked:
            inbox.restore((lesson.id, lesson.text, lesson.stamp) for lesson in lessons)


def _recount(workspace: Workspace, decision: Decision) -> None:
    """Here, where all is in memory, so that the hook need not."""
    for project in {lesson.project for lesson in _in_inboxes(decision)}:
        with suppress(Refusal):
            count_waiting(workspace, workspace.project(project))


def _tick_if_possible(workspace: Workspace, decision: Decision, ticked: bool) -> None:
    with suppress(Refusal):
        _tick(workspace, decision, ticked)


def settle(workspace: Workspace, *, retry: bool = False) -> list[str]:
    """Finishes what an earlier run left half done, and says so. `retry` adds the commits that failed."""
    log = workspace.log.refreshed()
    untried = any(retry or not decision.commit_note for decision in list(log.uncommitted.values()))
    if not (log.unfinished or untried):
        return []
    workspace.require_known_formats()
    with workspace.locked():
        notes = _recover(workspace)
        commit_pending(workspace)
        return notes


def _recover(workspace: Workspace) -> list[str]:
    notes = []
    for decision in list(workspace.log.refreshed().unfinished.values()):
        by_file: dict[tuple[str, str], list[Step]] = {}
        for step in decision.file_steps:
            by_file.setdefault((step.project, step.file), []).append(step)
        try:
            for steps in by_file.values():
                _repeat(workspace, steps)
        except Refusal as refusal:
            for steps in reversed(by_file.values()):
                with suppress(Refusal):
                    _repeat(workspace, [step.inverse() for step in reversed(steps)])
            _tick_if_possible(workspace, decision, bool(decision.undoes))
            workspace.log.write("dropped", decision.number)
            notes.append(f"An interrupted decision ({decision.summary}) was rolled back: {refusal}")
        else:
            _tick_if_possible(workspace, decision, not decision.undoes)
            workspace.log.write("done", decision.number)
            notes.append(f"An interrupted decision was finished: {decision.summary}.")
        _recount(workspace, decision)
    return notes


def _repeat(workspace: Workspace, steps: Sequence[Step]) -> None:
    """The steps of one file. They were written at once, and a later one may hide an earlier one's work."""
    file = TextFile.read(workspace.path(steps[0].project, steps[0].file))
    discard_draft(file.path)
    if not steps[-1].is_applied(file.text):
        text: str | None = file.text
        for step in steps:
            text = text if step.is_applied(text or "") else step.applied_to(text or "")
        file.save(text)
