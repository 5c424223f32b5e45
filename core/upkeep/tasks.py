"""The tasks of upkeep. Each gives what it did, what went wrong and what else is worth knowing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from lessonloop.core.guard.verify.records import verifications
from lessonloop.core.store.decisions.engine import settle
from lessonloop.core.store.upkeep_record import DAY, is_stale
from lessonloop.core.store.workspace import Workspace


class TaskReport(NamedTuple):
    summary: str
    problems: Sequence[str] = ()
    notes: Sequence[str] = ()


def _harvest(workspace: Workspace, force: bool) -> TaskReport:
    from lessonloop.core.capture.harvest.run import harvest

    result = harvest(workspace, rescan=force)
    return TaskReport(result.summary, result.problems, [*result.ambiguous.values(), *map(str, result.missed)])


def _scan(workspace: Workspace, force: bool) -> TaskReport:
    from lessonloop.core.capture.scan.run import keep_current

    report = keep_current(workspace)
    if report is None:
        return TaskReport("not started yet: run `lessonloop scan`")
    # A transcript that was passed over is no failure of ours, and the user can seldom mend it.
    return TaskReport(report.summary, notes=report.problems)


def _verify(workspace: Workspace, force: bool) -> TaskReport:
    """Each armed class daily. One that was edited, pulled or has failed does not wait."""
    known = verifications(workspace)
    due = [name for name, each in known.items() if force or not each.ok or is_stale(each.at, DAY)]
    if not due:
        return TaskReport(
            f"all {len(known)} armed classes stand verified" if known else "no class has a trigger"
        )
    from lessonloop.core.guard.verify.running import verify

    run = verify(workspace, due if len(due) < len(known) else ())
    failed = [each for each in run.results if not each.ok]
    problems = [f"{each.class_id}: {' '.join(each.problems) or each.state}" for each in failed]
    summary = f"{len(run.results) - len(failed)} of {len(run.results)} due classes passed"
    return TaskReport(summary, problems, [run.note] if run.note else [])


def _commits(workspace: Workspace, force: bool) -> TaskReport:
    log = workspace.log.refreshed()
    before = len(log.uncommitted) + len(log.unfinished)
    notes = settle(workspace, retry=True)
    if waiting := list(log.uncommitted.values()):
        return TaskReport(f"{len(waiting)} still pending", [waiting[-1].commit_note], notes)
    return TaskReport(f"{before} settled" if before else "none pending", notes=notes)


def _digest(workspace: Workspace, force: bool) -> TaskReport:
    from lessonloop.core.capture.ledger.condense import condense

    digest = condense(workspace)
    return TaskReport(digest.summary, digest.problems)


def _checks(workspace: Workspace, force: bool) -> TaskReport:
    from lessonloop.core.guard.checks.scheduled import run_due_checks

    results = run_due_checks(workspace)
    # A red check has done its work, and its finding is in the inbox. One that could not run has not.
    red = [str(each) for each in results if each.state == "red"]
    broken = [str(each) for each in results if not each.ok and each.state != "red"]
    return TaskReport(f"{len(results)} run, {len(red)} red" if results else "none due", broken, red)


TASKS: dict[str, Callable[[Workspace, bool], TaskReport]] = {
    "harvest": _harvest,
    "scan": _scan,
    "verify": _verify,
    "commits": _commits,
    "digest": _digest,
    "checks": _checks,
}
