"""Checks that cannot run or gave no answer, and blocks that wait for consent."""

from collections.abc import Iterator
from datetime import datetime

from lessonloop.core.base.faults import recent_faults
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.guard.checks.holding import HELD, held_blocks
from lessonloop.core.guard.checks.hooked import fault_subject
from lessonloop.core.guard.checks.listing import Check, alike, checks_in, where
from lessonloop.core.guard.checks.results import key_of, last_runs
from lessonloop.core.guard.checks.scheduled import is_due
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace

_OVERDUE_INTERVALS = 2


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    checks = checks_in(workspace)
    about_classes = (_held(workspace), _idle(checks), _faults(workspace, checks), _runs(workspace, checks))
    for class_id, problem, fix in (found for each in about_classes for found in each):
        yield Diagnosis("catalog", f"{class_id}: {problem}", fix, class_id)


def _held(workspace: Workspace) -> Iterator[tuple[str, str, str]]:
    for each in held_blocks(workspace):
        yield (
            each.owner.id,
            f"the block of trigger {each.index + 1} {HELD}.",
            f"Read it, then run `lessonloop trigger accept {each.owner.id}`.",
        )


def _idle(checks: list[Check]) -> Iterator[tuple[str, str, str]]:
    for same in alike(check for check in checks if check.state != "trusted"):
        check = same[0]
        trust = f"Read it, then run `lessonloop checks trust {check.owner.id}`."
        yield (
            check.owner.id,
            f"its check {check.why_idle}, so it does not run ({where(same)}).",
            trust if check.waits else "Put the script in place, or mend `check` or `projects`.",
        )


def _faults(workspace: Workspace, checks: list[Check]) -> Iterator[tuple[str, str, str]]:
    owners = {(fault_subject(check.owner.id), check.fingerprint): check.owner.id for check in checks}
    for fault in recent_faults(places_of(workspace)):
        if owner := owners.get((fault.subject, fault.trigger)):
            yield (
                owner,
                f"its check {fault.problem} on {datetime.fromtimestamp(fault.time):%Y-%m-%d %H:%M}, "
                "and the agent went on unchecked.",
                "`lessonloop checks run` shows its output. Mend it, then run `lessonloop doctor --clear`.",
            )


def _runs(workspace: Workspace, checks: list[Check]) -> Iterator[tuple[str, str, str]]:
    runs = last_runs(workspace)
    for check in checks:
        last = runs.get(key_of(check))
        if last is None or last.seal != check.seal:
            continue
        when, again = (
            f"{last.at:%Y-%m-%d %H:%M} ({where([check])})",
            f"`lessonloop checks run {check.owner.id}`",
        )
        if last.state != "green":
            result = "found a problem" if last.state == "red" else "gave no answer"
            yield (
                check.owner.id,
                f"its check {result} on {when}. {last.said}".strip(),
                f"Mend it, then run {again}.",
            )
        elif is_due(check, last, _OVERDUE_INTERVALS):
            yield check.owner.id, f"its check is overdue: it last ran on {when}.", "Run `lessonloop tick`."
