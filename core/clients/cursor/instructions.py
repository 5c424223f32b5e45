"""The instruction files of Cursor. Its user rules are kept in its settings, where we cannot read them."""

from pathlib import Path

from lessonloop.core.clients.client import Client
from lessonloop.core.clients.instruction_files import LoadedFile, files_in, front_matter_value

_RULES = ".cursor/rules/**/*.mdc"
ON_DEMAND = (_RULES, ".cursor/commands/*.md", ".cursor/agents/*.md", ".cursor/skills/**/*.md")


def always_loaded(client: Client, project: Path) -> list[LoadedFile]:
    rules = [path for path in files_in(project, _RULES) if front_matter_value(path, "alwaysApply") == "true"]
    return [LoadedFile(path) for path in (project / "AGENTS.md", project / ".cursorrules", *rules)]
