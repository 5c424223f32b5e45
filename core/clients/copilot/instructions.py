"""The instruction files of Copilot CLI, which reads those of other clients too."""

from pathlib import Path

from lessonloop.core.clients.client import Client
from lessonloop.core.clients.instruction_files import LoadedFile, files_in, front_matter_value

ON_DEMAND = (
    ".github/instructions/**/*.md",
    ".github/prompts/*.md",
    ".github/agents/*.md",
    ".github/skills/**/*.md",
)
_ALL_FILES = (None, "", "*", "**", "**/*")


def always_loaded(client: Client, project: Path) -> list[LoadedFile]:
    paths = []
    for folder in (Path(client.folder()), project / ".github"):
        scoped = files_in(folder, "instructions/**/*.instructions.md")
        paths.append(folder / "copilot-instructions.md")
        paths += [path for path in scoped if front_matter_value(path, "applyTo") in _ALL_FILES]
    rules = files_in(project, ".claude/rules/*.md")
    return [
        *map(LoadedFile, paths),
        *(LoadedFile(project / name, follows_imports=True) for name in ("AGENTS.md", "CLAUDE.md")),
        LoadedFile(project / "GEMINI.md"),
        *(LoadedFile(path) for path in rules if front_matter_value(path, "paths") is None),
    ]
