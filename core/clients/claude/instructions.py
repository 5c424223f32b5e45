"""The instruction files of Claude Code."""

from pathlib import Path

from lessonloop.core.clients.client import Client
from lessonloop.core.clients.instruction_files import LoadedFile, files_in, first_file, front_matter_value

ON_DEMAND = (
    ".claude/rules/**/*.md",
    ".claude/commands/**/*.md",
    ".claude/agents/**/*.md",
    ".claude/skills/**/*.md",
    ".claude/plugins/**/*.md",
)
_MEMORY_LINES = 200


def always_loaded(client: Client, project: Path) -> list[LoadedFile]:
    user = Path(client.folder())
    above = [
        folder / name for folder in reversed(project.parents) for name in ("CLAUDE.md", "CLAUDE.local.md")
    ]
    own = [project / name for name in client.instruction_names]
    paths = [
        user / "CLAUDE.md",
        *_rules(user),
        *above,
        *(own if first_file(own) else [project / "AGENTS.md"]),
    ]
    files = [LoadedFile(path, follows_imports=True) for path in paths + _rules(project / client.folder_name)]
    return [*files, LoadedFile(client.memory_folder(project) / "MEMORY.md", most_lines=_MEMORY_LINES)]


def _rules(folder: Path) -> list[Path]:
    """A rule with `paths` is loaded only once a file that fits them is read."""
    return [path for path in files_in(folder, "rules/**/*.md") if front_matter_value(path, "paths") is None]
