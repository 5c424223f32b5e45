"""Lays the sample files out as a home with three projects."""

import os
from importlib.resources import files
from pathlib import Path

from lessonloop.core.decisions.commits import commit_hand_edits
from lessonloop.core.files import write_bytes
from lessonloop.core.journals import JOURNALS
from lessonloop.core.projects import register
from lessonloop.core.workspace import INBOX, Workspace

_PROJECTS = {"billing": "billing", "shop": "shop", "датчики": "sensors"}
_REFERENCES = {
    "error-classes.md": "error-classes.md",
    "git.md": "topic-git.md",
    "encodings.md": "topic-encodings.md",
}


def build_demo(folder: Path) -> Workspace:
    """Everything that it makes, and that the workbench later writes, is under `folder`."""
    workspace = Workspace(folder / "home")
    samples = files(__package__) / "data"
    for name, sample in _REFERENCES.items():
        write_bytes(workspace.references / name, (samples / sample).read_bytes())
    for name, sample in _PROJECTS.items():
        write_bytes(folder / name / INBOX, (samples / f"{sample}-inbox.md").read_bytes())
        write_bytes(folder / name / JOURNALS["W"], (samples / f"{sample}-journal.md").read_bytes())
        register(workspace, folder / name, name)
    commit_hand_edits(workspace, [workspace.references / name for name in _REFERENCES])
    return workspace


def confine_to(folder: Path) -> None:
    """Points this process at `folder`, so that no screen, git hook or signing key reaches the user's own."""
    identity = folder / "gitconfig"
    write_bytes(identity, b"[user]\nname = lessonloop demo\nemail = demo@localhost\n")
    home = str(folder / "home")
    os.environ.update(
        LESSONLOOP_HOME=home, CLAUDE_CONFIG_DIR=home, GIT_CONFIG_GLOBAL=str(identity), GIT_CONFIG_NOSYSTEM="1"
    )
