"""Our entries in a client's JSON file of hooks, among other people's."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import jsontext
from lessonloop.core.base.files import TextFile
from lessonloop.core.clients import client_named

MODULE = "lessonloop.core.hook"
SETTINGS_LIMIT = 4 * 2**20
TIMEOUT_SECONDS = 10

_OURS = re.compile(rf"(?<!\S)-m {re.escape(MODULE)}(?!\S)")

Blanks = dict[str, str]
"""The text of the empty objects and arrays that an install filled, by their dotted place."""


def settings_path() -> Path:
    return client_named().settings_file()


def settings_file(path: Path | None = None) -> TextFile:
    """The user's own, unless another is named."""
    return TextFile.read(path or settings_path(), SETTINGS_LIMIT)


def words_of(entry: object) -> list[str]:
    if not isinstance(entry, dict):
        return []
    return [str(word) for word in (entry.get("command", ""), *_listed(entry.get("args")))]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


@dataclass(frozen=True)
class Settings:
    text: str

    @classmethod
    def of(cls, file: TextFile) -> "Settings":
        """Refuses a file that the client could not use either."""
        settings = cls(file.text if file.text.strip() else "{}\n")
        try:
            tables = settings.tables
        except (ValueError, RecursionError) as error:
            raise Refusal(f"{file.path} is not valid JSON: {error}. It was left as it is.") from None
        hooks = tables.get("hooks", {}) if isinstance(tables, dict) else None
        if not isinstance(hooks, dict):
            raise Refusal(f"{file.path} must hold an object, and so must its `hooks`. It was left as it is.")
        for event, groups in hooks.items():
            if not isinstance(groups, list):
                raise Refusal(f"In {file.path}, `hooks.{event}` must be a list. It was left as it is.")
        return settings

    @cached_property
    def tables(self) -> Any:
        return json.loads(self.text)

    def entries(self) -> Iterator[tuple[jsontext.Place, dict[str, Any], Any]]:
        """Every hook, ours or not, with its place and its group."""
        for event, groups in self.tables.get("hooks", {}).items():
            for at, group in enumerate(groups):
                for index, entry in enumerate(_listed(group.get("hooks")) if isinstance(group, dict) else ()):
                    yield ("hooks", event, at, "hooks", index), group, entry

    def ours(self) -> list[tuple[jsontext.Place, dict[str, Any], Any]]:
        return [found for found in self.entries() if _OURS.search(" ".join(words_of(found[2])))]

    def _is_empty(self, place: jsontext.Place) -> bool:
        return not json.loads(jsontext.source_at(self.text, place))

    def blanks(self) -> Blanks:
        hooks = self.tables.get("hooks")
        places: list[tuple[str, ...]] = [()]
        if hooks is not None:
            places += [("hooks",), *(("hooks", event) for event in hooks)]
        return {".".join(at): jsontext.source_at(self.text, at) for at in places if self._is_empty(at)}

    def adding(self, event: str, group: dict[str, Any]) -> "Settings":
        if "hooks" not in self.tables:
            return Settings(jsontext.appended(self.text, (), {event: [group]}, "hooks"))
        if event not in self.tables["hooks"]:
            return Settings(jsontext.appended(self.text, ("hooks",), [group], event))
        return Settings(jsontext.appended(self.text, ("hooks", event), group))

    def without_ours(self, blanks: Blanks) -> "Settings":
        settings = self
        while ours := settings.ours():
            place, group, _ = ours[-1]
            settings = settings._without(place if group["hooks"][1:] else place[:3], blanks)
        return settings

    def _without(self, place: jsontext.Place, blanks: Blanks) -> "Settings":
        """What this leaves empty goes too, unless it was there before us."""
        rest, around = Settings(jsontext.removed(self.text, place)), place[:-1]
        if not rest._is_empty(around):
            return rest
        if blank := blanks.get(".".join(map(str, around))):
            return Settings(jsontext.replaced(rest.text, around, blank))
        return rest._without(around, blanks) if around else rest
