"""Claude Code ignores a whole settings file, with its hooks, for one value of the wrong type.

The table has only keys for which the client was seen to do so. It has many more.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lessonloop.catalog.markdown import shorten
from lessonloop.core.clients.client import Obstacle
from lessonloop.core.clients.obstacles import tables_in, value_at
from lessonloop.core.clients.tools import table, tables

_MODES = ("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")

_EXPECTED: dict[str, tuple[Callable[[Any], bool], str]] = {
    "a whole number above 0": (
        lambda value: type(value) in (int, float) and value > 0 and value % 1 == 0,
        "cleanupPeriodDays",
    ),
    "true or false": (
        lambda value: isinstance(value, bool),
        "alwaysThinkingEnabled autoMemoryEnabled disableAllHooks enableAllProjectMcpServers "
        "includeCoAuthoredBy respectGitignore sandbox.enabled spinnerTipsEnabled",
    ),
    "a text": (
        lambda value: isinstance(value, str),
        "agent apiKeyHelper attribution.commit attribution.pr language model outputStyle plansDirectory",
    ),
    "a list": (
        lambda value: isinstance(value, list),
        "permissions.additionalDirectories permissions.allow permissions.ask permissions.deny",
    ),
    "an object": (lambda value: isinstance(value, dict), "enabledPlugins env permissions sandbox"),
    'an object with "type": "command"': (lambda value: table(value).get("type") == "command", "statusLine"),
    f"one of {', '.join(_MODES)}": (lambda value: value in _MODES, "permissions.defaultMode"),
}
"""By what is expected: its test, and the keys."""


def rejections(path: Path) -> list[Obstacle]:
    return [
        Obstacle(
            f"Claude Code rejects all of {path}, and runs no hook from it: `{key}` has "
            f"{shorten(json.dumps(value, ensure_ascii=False), 40)}.",
            f"Make that {expected}.",
        )
        for key, value, expected in _wrong_values(tables_in(path))
    ]


def _wrong_values(settings: dict[str, Any]) -> Iterator[tuple[str, object, str]]:
    for expected, (fits, keys) in _EXPECTED.items():
        for key in keys.split():
            parent, _, name = key.rpartition(".")
            holder = table(value_at(settings, parent)) if parent else settings
            if name in holder and not fits(holder[name]):
                yield key, holder[name], expected
    # A broken hook of another event is only passed over.
    for group in tables(value_at(settings, "hooks.PreToolUse")):
        if not (isinstance(group.get("hooks"), list) and isinstance(group.get("matcher", ""), str)):
            yield "hooks.PreToolUse", group, "an object with a list of `hooks`, and a text as its `matcher`"
        for entry in tables(group.get("hooks")):
            if "type" not in entry or type(entry.get("timeout", 1)) not in (int, float):
                yield "hooks.PreToolUse", entry, "an entry with a `type`, and a number as its `timeout`"
