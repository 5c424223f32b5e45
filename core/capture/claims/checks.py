"""The commands that a project names as its checks, under `[claims.PROJECT]` in config.toml."""

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.config import Config

FULL_SUITE = "full_suite"
KEYS = ("tests", "lint", "types", "build", FULL_SUITE)

NamedChecks = dict[str, list[str]]
"""The commands under each of KEYS."""


def usual_spelling(name: str) -> str:
    return name.casefold().replace("-", "_")


def named_checks(config: Config, project: str) -> NamedChecks:
    tables = {name.casefold(): table for name, table in config.table("claims").items()}
    table, named = tables.get(project.casefold(), {}), NamedChecks()
    place = f"In {config.path}, under [claims.{project}],"
    if not isinstance(table, dict):
        raise Refusal(f"{place} a table of commands is expected.")
    for written, value in table.items():
        key, commands = usual_spelling(written), value if isinstance(value, list) else [value]
        if key not in KEYS:
            raise Refusal(f"{place} `{written}` is not one of {', '.join(KEYS)}.")
        if not all(isinstance(command, str) and command.strip() for command in commands):
            raise Refusal(f"{place} `{written}` must be a command, or a list of commands.")
        named[key] = [" ".join(command.split()) for command in commands]
    return named
