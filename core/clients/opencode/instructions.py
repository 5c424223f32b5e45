"""The instruction files of OpenCode. Where it has none of its own it reads Claude Code's, without imports."""

import json
import os
from contextlib import suppress
from pathlib import Path

from lessonloop.core.clients import client_named
from lessonloop.core.clients.client import Client
from lessonloop.core.clients.instruction_files import (
    LoadedFile,
    files_in,
    first_file,
    folders_from_repository_root,
    text_of,
)

ON_DEMAND = (".opencode/command*/**/*.md", ".opencode/agent*/**/*.md", ".opencode/skill*/**/*.md")


def always_loaded(client: Client, project: Path) -> list[LoadedFile]:
    user, folders = Path(client.folder()), list(folders_from_repository_root(project))
    paths = first_file([user / "AGENTS.md", Path(client_named("claude").folder(), "CLAUDE.md")])
    name = "AGENTS.md" if first_file(folder / "AGENTS.md" for folder in folders) else "CLAUDE.md"
    paths += [folder / name for folder in folders]
    for glob in [*_listed_in(user / "opencode.json"), *_listed_in(project / "opencode.json")]:
        path = project / os.path.expanduser(glob)
        paths += files_in(project, glob) or files_in(path.parent, path.name)
    return [LoadedFile(path) for path in paths]


def _listed_in(settings: Path) -> list[str]:
    with suppress(ValueError, TypeError, KeyError):
        return [str(glob) for glob in json.loads(text_of(settings))["instructions"]]
    return []
