"""The last result of each check that `checks run` or `tick` ran, in each project."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.checks.listing import Check
from lessonloop.core.files import read_bytes, write_bytes
from lessonloop.core.workspace import Workspace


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
    with suppress(Refusal, ValueError, TypeError, KeyError, AttributeError, OSError):
        return {
            key: LastRun(**each | {"at": datetime.fromisoformat(each["at"]).astimezone()})
            for key, each in json.loads(read_bytes(_path(workspace)) or b"{}").items()
        }
    return {}


def store_runs(workspace: Workspace, runs: dict[str, LastRun]) -> None:
    stored = {key: run._asdict() for key, run in runs.items()}
    write_bytes(_path(workspace), json.dumps(stored, default=datetime.isoformat, indent=1).encode())


def _path(workspace: Workspace) -> Path:
    return workspace.state / "check-runs.json"
