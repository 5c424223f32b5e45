"""The last result of each check that `checks run` or `tick` ran, in each project."""

from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base.files import read_state, write_state
from lessonloop.core.guard.checks.listing import Check
from lessonloop.core.store.workspace import Workspace


class LastRun(NamedTuple):
    at: datetime
    seal: str
    state: str
    said: str
    told: bool
    """A lesson has reported it red, and it has not been green since."""


def key_of(check: Check) -> str:
    """Stays when the class is renumbered or the script is edited: the problem is still the same."""
    return digest(check.project, *check.trigger["check"])


def last_runs(workspace: Workspace) -> dict[str, LastRun]:
    return read_state(_path(workspace), _runs, {})


def _runs(stored: Any) -> dict[str, LastRun]:
    return {
        key: LastRun(**each | {"at": datetime.fromisoformat(each["at"]).astimezone()})
        for key, each in stored.items()
    }


def store_runs(workspace: Workspace, runs: dict[str, LastRun]) -> None:
    write_state(_path(workspace), {key: run._asdict() for key, run in runs.items()})


def _path(workspace: Workspace) -> Path:
    return workspace.state / "check-runs.json"
