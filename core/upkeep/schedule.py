"""Registering `tick` with the system's scheduler, and taking it out again. Each home has its own entry."""

import os
import sys
from binascii import crc32
from pathlib import Path
from typing import NamedTuple

from lessonloop.core.base.files import read_state, write_bytes, write_state
from lessonloop.core.base.location import comparable
from lessonloop.core.clients import all_clients
from lessonloop.core.guard.install.environment import require_lasting_environment
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.upkeep.cron import Cron
from lessonloop.core.upkeep.scheduler import Scheduler
from lessonloop.core.upkeep.windows import TaskScheduler

MODULE = "lessonloop.core.upkeep"


class Receipt(NamedTuple):
    """What was installed, so that screens and `doctor` need never call the scheduler."""

    scheduler: str
    name: str
    command: list[str]
    environment: dict[str, str]
    """A scheduler's own is bare: git, the checks' programs and the client's folder would not be found."""


def system_scheduler() -> Scheduler:
    return TaskScheduler() if os.name == "nt" else Cron()


def entry_name(workspace: Workspace) -> str:
    return f"lessonloop-{crc32(os.fsencode(comparable(str(workspace.home)))):08x}"


def _receipt_path(workspace: Workspace) -> Path:
    return workspace.state / "schedule.json"


def read_receipt(workspace: Workspace) -> Receipt | None:
    return read_state(_receipt_path(workspace), lambda stored: Receipt(**stored), None)


def install(workspace: Workspace) -> bool:
    """Says whether the scheduler's entry changed."""
    require_lasting_environment()
    scheduler, name = system_scheduler(), entry_name(workspace)
    command = [sys.executable, "-I", "-m", MODULE, "tick", "--home", str(workspace.home)]
    folders = {name: value for client in all_clients() for name, value in client.environment().items()}
    environment = {"PATH": os.environ.get("PATH", os.defpath), **folders}
    with workspace.locked():
        changed = scheduler.install(name, command)
        # A home that has moved has left an entry for its old place, unless it is a copy.
        if (old := read_receipt(workspace)) and old.name != name and not os.path.isdir(old.command[-1]):
            scheduler.uninstall(old.name)
        receipt = Receipt(scheduler.title, name, command, environment)
        write_state(_receipt_path(workspace), receipt._asdict())
    return changed


def uninstall(workspace: Workspace) -> bool:
    changed = system_scheduler().uninstall(entry_name(workspace))
    write_bytes(_receipt_path(workspace), None)
    return changed


def obstacle(workspace: Workspace, receipt: Receipt) -> str:
    """Why the installed entry cannot keep this home up; empty if nothing shows."""
    if receipt.name != entry_name(workspace):
        return f"The {receipt.scheduler} entry is for another home, {receipt.command[-1]}."
    if not os.path.exists(receipt.command[0]):
        return f"The {receipt.scheduler} entry runs a Python that is gone, {receipt.command[0]}."
    return ""
