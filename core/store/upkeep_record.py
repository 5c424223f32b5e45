"""How each task last went, and so whether upkeep is overdue or has failed. The hook reads this too."""

from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lessonloop.catalog.dates import now
from lessonloop.core.base.files import read_state, write_state
from lessonloop.core.store.workspace import Workspace

FORMAT = 1
GRACE = timedelta(days=2)
"""How long a task may wait past its time, as on a machine that is switched off."""
DAY = timedelta(days=1)
PERIODS = {
    "harvest": timedelta(),
    "scan": timedelta(),
    "verify": timedelta(),
    "commits": timedelta(),
    "digest": DAY,
    "checks": timedelta(),
}
"""The tasks in running order. One with no period runs at every tick."""
_ADDED_LATER = {"scan"}
"""A record that an earlier release wrote is whole without them."""


class Outcome(NamedTuple):
    at: datetime
    summary: str
    problems: tuple[str, ...] = ()
    """Any makes it a failure."""
    notes: tuple[str, ...] = ()


class Standing(NamedTuple):
    state: Literal["", "overdue", "failed"] = ""
    words: str = ""
    """What is wrong, as the middle of a sentence. It quotes nobody's text."""


def is_stale(at: datetime | None, period: timedelta) -> bool:
    """Also a little early, or a daily tick would put a daily task off; and after the clock was set back."""
    return at is None or not timedelta() <= now() - at < period * 0.95


def record_path(workspace: Workspace) -> Path:
    return workspace.state / "upkeep.json"


def read_outcomes(workspace: Workspace) -> dict[str, Outcome]:
    """By task. A damaged record is none."""
    return read_state(record_path(workspace), _outcomes, {})


def _outcomes(stored: Any) -> dict[str, Outcome]:
    return {
        name: Outcome(
            datetime.fromisoformat(each["at"]).astimezone(),
            str(each["summary"]),
            tuple(map(str, each["problems"])),
            tuple(map(str, each["notes"])),
        )
        for name, each in stored["tasks"].items()
        if name in PERIODS
    }


def save_outcomes(workspace: Workspace, outcomes: dict[str, Outcome]) -> None:
    stored = {"format": FORMAT, "tasks": {name: each._asdict() for name, each in outcomes.items()}}
    write_state(record_path(workspace), stored)


def standing(workspace: Workspace) -> Standing:
    """One small file and one `stat`."""
    outcomes = read_outcomes(workspace)
    if PERIODS.keys() - outcomes.keys() - _ADDED_LATER and _age_of_home(workspace) > GRACE:
        return Standing("overdue", f"upkeep is overdue (it has never {'finished' if outcomes else 'run'})")
    waits = {name: now() - each.at for name, each in outcomes.items()}
    if late := [wait for name, wait in waits.items() if wait > GRACE + PERIODS[name]]:
        return Standing("overdue", f"upkeep is overdue (last run {min(late).days} days ago)")
    if failed := [name for name, each in outcomes.items() if each.problems]:
        return Standing("failed", f"upkeep failed ({', '.join(failed)})")
    return Standing()


def _age_of_home(workspace: Workspace) -> timedelta:
    """At least this. A home with no config.toml has no projects to keep up."""
    with suppress(OSError):
        return timedelta(seconds=now().timestamp() - workspace.config_path.stat().st_mtime)
    return timedelta()
