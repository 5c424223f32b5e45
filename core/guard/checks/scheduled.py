"""Running checks with no event: all of them on request, and those that are due from `tick`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from lessonloop.catalog.dates import now
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.triggers.checks import SCHEDULE, interval_of
from lessonloop.catalog.triggers.event import Event
from lessonloop.core.base.secrets import mask
from lessonloop.core.guard.checks.listing import OUTSIDE, Check, checks_in, where
from lessonloop.core.guard.checks.results import LastRun, key_of, last_runs, store_runs
from lessonloop.core.guard.checks.running import EVENT_VARIABLE, run_check
from lessonloop.core.guard.checks.trust import Trust
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.inbox.lesson import stamp
from lessonloop.core.store.upkeep_record import is_stale
from lessonloop.core.store.workspace import Workspace

_LESSONS = {
    "en": "The check of {id} ({title}) found a problem in {where}: {output}\nCheck: `{command}`\n{question}",
    "ru": "Проверка {id} ({title}) нашла проблему в {where}: {output}\nПроверка: `{command}`\n{question}",
}


@dataclass(frozen=True)
class Result:
    check: Check
    state: str
    """green, red or failed; or, for one that did not run, untrusted, changed or missing."""
    output: str = ""
    problem: str = ""

    @property
    def ok(self) -> bool:
        return self.state == "green"

    @property
    def said(self) -> str:
        return ": ".join(filter(None, (self.problem, self.output)))

    def __str__(self) -> str:
        return f"{self.check.owner.id}  {self.check.project or OUTSIDE}  {self.state}  {self.said}".rstrip()


def run_due_checks(workspace: Workspace) -> list[Result]:
    """The trusted checks with a schedule whose time has come. `doctor` names those that are not trusted."""
    runs = last_runs(workspace)
    due = [check for check in _at_home(checks_in(workspace)) if is_due(check, runs.get(key_of(check)))]
    return run_checks(workspace, due)


def is_due(check: Check, last: LastRun | None, intervals: int = 1) -> bool:
    interval = interval_of(check.trigger)
    if interval is None or check.state != "trusted":
        return False
    return last is None or last.seal != check.seal or is_stale(last.at, interval * intervals)


def run_checks(workspace: Workspace, checks: Sequence[Check]) -> list[Result]:
    """One that turns red becomes a lesson, and no other until it has been green again."""
    if checks and EVENT_VARIABLE in os.environ:
        raise Refusal("A check may not run checks.")
    results = [_run(workspace, check) for check in _at_home(checks)]
    if ran := [result for result in results if result.state in ("green", "red", "failed")]:
        with workspace.locked():
            _record(workspace, ran)
    return results


def _at_home(checks: Sequence[Check]) -> list[Check]:
    """With no event, a check runs outside projects only if it has no project to run in."""
    housed = {check.fingerprint for check in checks if check.project}
    return [check for check in checks if check.project or check.fingerprint not in housed]


def _run(workspace: Workspace, check: Check) -> Result:
    if check.state != "trusted" or check.program is None:
        return Result(check, check.state, problem=f"It {check.why_idle}")
    # The checks before it took their time, and may have changed its script.
    program = Trust(places_of(workspace)).program(check.compiled, check.program.folder)
    if program is None:
        return Result(check, "changed", problem="It has changed since it was trusted")
    event = Event(SCHEDULE, project=check.project, cwd=program.folder)
    outcome = run_check(program, event, check.compiled["seconds"])
    return Result(check, outcome.state, outcome.output, outcome.failure and f"It {outcome.failure}")


def _record(workspace: Workspace, results: list[Result]) -> None:
    at, runs = now(), last_runs(workspace)
    news: dict[str, list[Result]] = {}
    for result in results:
        key = key_of(result.check)
        was_told = key in runs and runs[key].told
        if result.state == "red" and not was_told:
            news.setdefault(result.check.fingerprint, []).append(result)
        told = result.state == "red" or (was_told and not result.ok)
        runs[key] = LastRun(at, result.check.seal, result.state, result.said, told)
    for red in news.values():
        _tell(workspace, red)
    store_runs(workspace, runs)


def _tell(workspace: Workspace, red: list[Result]) -> None:
    check, owner = red[0].check, red[0].check.owner
    text = _LESSONS[owner.language].format(
        id=owner.id,
        title=owner.title,
        where=where(result.check for result in red),
        output=" · ".join(list(dict.fromkeys(result.output for result in red))[:5]) or "exit 1",
        command=check.command,
        question=owner.question,
    )
    lesson = [(mask(text), stamp("check", None, **{"class": owner.id}))]
    try:
        workspace.inbox(workspace.find_project(check.project) or workspace.unregistered).append(lesson)
    except Refusal:
        workspace.inbox(workspace.unregistered).append(lesson)
