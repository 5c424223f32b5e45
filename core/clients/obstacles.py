"""The settings with which a client runs no hook at all."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import jsontext
from lessonloop.core.base.files import TextFile
from lessonloop.core.clients.client import Client, Obstacle
from lessonloop.core.clients.tools import table

SETTINGS_LIMIT = 4 * 2**20


def tables_in(path: Path) -> dict[str, Any]:
    """Of a client's JSON or TOML file. Empty if it cannot be read."""
    with suppress(Refusal, ValueError, RecursionError):
        text = TextFile.read(path, SETTINGS_LIMIT).text
        return table(
            tomllib.loads(text) if path.suffix == ".toml" else json.loads(jsontext.without_comments(text))
        )
    return {}


def value_at(tables: object, key: str) -> Any:
    """`key` is dotted. None if it is not set."""
    for name in key.split("."):
        tables = table(tables).get(name)
    return tables


def off_switches(client: Client, projects: Sequence[Path]) -> Iterator[Obstacle]:
    if client.off_switch is None:
        return
    key, off = client.off_switch
    own = [client.path(name) for name in client.switch_files]
    of_projects = ([project / name for name in client.project_switch_files] for project in projects)
    for files in (own, *of_projects):
        values = [(file, value) for file in files if (value := value_at(tables_in(file), key)) is not None]
        if values and values[-1][1] is off and (files is own or values[-1][0] not in own):
            where = "" if files is own else " in that project"
            problem = (
                f"`{key}` is {json.dumps(off)} in {values[-1][0]}, so {client.title} runs no hook{where}."
            )
            yield Obstacle(problem, "Remove that key.", is_everywhere=files is own)
