"""The instruction files of Codex. It follows no imports."""

import tomllib
from contextlib import suppress
from pathlib import Path

from lessonloop.core.clients.client import Client
from lessonloop.core.clients.instruction_files import (
    LoadedFile,
    first_file,
    folders_from_repository_root,
    text_of,
)

ON_DEMAND = (".agents/skills/**/*.md", ".codex/skills/**/*.md", ".codex/prompts/*.md")
_NAMES = ("AGENTS.override.md", "AGENTS.md")
_PROJECT_BYTES = 32 * 2**10


def always_loaded(client: Client, project: Path) -> list[LoadedFile]:
    user = Path(client.folder())
    other_names, room = _settings(user / "config.toml")
    files = [LoadedFile(path) for path in first_file(user / name for name in _NAMES)]
    for folder in folders_from_repository_root(project):
        for path in first_file(folder / name for name in (*_NAMES, *other_names)):
            files.append(LoadedFile(path, most_bytes=room))
            room = max(0, room - path.stat().st_size)
    return files


def _settings(path: Path) -> tuple[list[str], int]:
    """The names that stand in for AGENTS.md, and how many bytes a project's files may have together."""
    with suppress(ValueError, TypeError):
        config = tomllib.loads(text_of(path))
        names = [str(name) for name in config.get("project_doc_fallback_filenames", [])]
        return names, int(config.get("project_doc_max_bytes", _PROJECT_BYTES))
    return [], _PROJECT_BYTES
