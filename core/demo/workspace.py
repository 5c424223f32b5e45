"""Lays the sample files out as a home with three projects."""

import os
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from lessonloop.core.base.files import write_bytes
from lessonloop.core.base.home import INBOX, JOURNALS, READ
from lessonloop.core.clients import all_clients, client_named
from lessonloop.core.demo.firings import write_firings
from lessonloop.core.demo.ledgers import write_ledgers
from lessonloop.core.spread.doctrine.notices import write_owed_notices
from lessonloop.core.store.decisions.commits import commit_hand_edits
from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace

_PROJECTS = {"billing": "billing", "shop": "shop", "датчики": "sensors"}
_REFERENCES = {
    "error-classes.md": "error-classes.md",
    "git.md": "topic-git.md",
    "encodings.md": "topic-encodings.md",
}


def build_demo(folder: Path) -> Workspace:
    """After `confine_to(folder)`, all that it makes and that the workbench later writes is under `folder`."""
    workspace = Workspace(folder / "home")
    samples = files(__package__) / "data"
    for name, sample in _REFERENCES.items():
        write_bytes(workspace.references / name, (samples / sample).read_bytes())
    for name, sample in _PROJECTS.items():
        write_bytes(folder / name / INBOX, (samples / f"{sample}-inbox.md").read_bytes())
        write_bytes(folder / name / JOURNALS["W"], (samples / f"{sample}-journal.md").read_bytes())
        register(workspace, folder / name, name)
    write_ledgers(workspace)
    write_firings(workspace)
    commit_hand_edits(workspace, [workspace.references / name for name in _REFERENCES])
    _deliver(write_owed_notices(workspace), unless_in=folder / "датчики")
    return workspace


def _deliver(notices: list[Path], unless_in: Path) -> None:
    read_at = datetime(2026, 3, 26, 12).timestamp()
    for path in (each for each in notices if not each.is_relative_to(unless_in.resolve())):
        os.utime(path.rename(path.with_name(path.stem + READ)), (read_at, read_at))


def confine_to(folder: Path) -> None:
    """Points this process at `folder`, so that no screen, git hook or signing key reaches the user's own."""
    identity = folder / "gitconfig"
    write_bytes(identity, b"[user]\nname = lessonloop demo\nemail = demo@localhost\n")
    home = str(folder / "home")
    os.environ.update(HOME=str(folder), USERPROFILE=str(folder))
    os.environ.update(LESSONLOOP_HOME=home, GIT_CONFIG_GLOBAL=str(identity), GIT_CONFIG_NOSYSTEM="1")
    os.environ.update(
        {name: str(folder / client.name) for client in all_clients() for name in client.environment()}
    )
    os.environ[client_named().folder_variable] = home
