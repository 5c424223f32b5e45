"""The instruction files of Gemini CLI."""

import json
from contextlib import suppress
from pathlib import Path

from lessonloop.core.clients.client import Client
from lessonloop.core.clients.instruction_files import LoadedFile, folders_from_repository_root, text_of

ON_DEMAND = (
    ".gemini/commands/**/*.toml",
    ".gemini/commands/**/*.md",
    ".gemini/agents/*.md",
    ".gemini/skills/**/*.md",
)


def always_loaded(client: Client, project: Path) -> list[LoadedFile]:
    user = Path(client.folder())
    names = [
        *(_names_in(project / ".gemini/settings.json") or _names_in(user / "settings.json")),
        "GEMINI.md",
    ]
    folders = [user, *folders_from_repository_root(project)]
    return [LoadedFile(folder / name, follows_imports=True) for folder in folders for name in names]


def _names_in(settings: Path) -> list[str]:
    with suppress(ValueError, TypeError, KeyError):
        names = json.loads(text_of(settings))["context"]["fileName"]
        return [names] if isinstance(names, str) else [str(name) for name in names]
    return []
