"""Running all upkeep that is due. No task's failure reaches another."""

from collections.abc import Callable, Sequence

from filelock import FileLock, Timeout

from lessonloop.catalog.dates import now
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.files import explain_os_errors
from lessonloop.core.base.secrets import mask
from lessonloop.core.store.upkeep_record import PERIODS, Outcome, is_stale, read_outcomes, save_outcomes
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.upkeep.tasks import TASKS, TaskReport

MOST_KEPT = 20
"""Of a task's problems, and of its notes."""


class Busy(Refusal):
    """Another tick is doing the same work."""


def tick(
    workspace: Workspace, *, force: bool = False, starting: Callable[[str], object] | None = None
) -> dict[str, Outcome]:
    """Gives the outcomes of the tasks that ran. `starting` hears each one's name, and may raise to stop."""
    workspace.require_known_formats()
    # Not the home's lock: decisions must go on while a check or a verification takes its time.
    lock = FileLock(workspace.state / "upkeep.lock", timeout=0)
    with explain_os_errors("lock", workspace.state):
        workspace.state.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise Busy("Upkeep is already running.") from None
    try:
        outcomes, ran = read_outcomes(workspace), {}
        for name, period in PERIODS.items():
            last = outcomes.get(name)
            if force or last is None or last.problems or is_stale(last.at, period):
                if starting:
                    starting(name)
                outcomes[name] = ran[name] = _run(workspace, name, force)
                save_outcomes(workspace, outcomes)
        return ran
    finally:
        lock.release()


def _run(workspace: Workspace, name: str, force: bool) -> Outcome:
    try:
        report = TASKS[name](workspace, force)
    except Refusal as refusal:
        report = TaskReport("could not run", [str(refusal)])
    except Exception as error:
        report = TaskReport("could not run", [f"Unexpected {type(error).__name__}: {error}"])
    return Outcome(now(), report.summary, _kept(report.problems), _kept(report.notes))


def _kept(lines: Sequence[str]) -> tuple[str, ...]:
    if len(lines) > MOST_KEPT:
        lines = [*lines[: MOST_KEPT - 2], f"… {len(lines) - MOST_KEPT + 1:,} more …", lines[-1]]
    return tuple(shorten(mask(line), 600) for line in lines)
