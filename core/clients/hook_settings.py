"""Our entries in a client's JSON file of hooks, among other people's."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import jsontext
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.home import home_in
from lessonloop.core.base.location import comparable
from lessonloop.core.clients import client_named
from lessonloop.core.clients.client import MODULE, Client
from lessonloop.core.clients.command_line import command_in, shell_line
from lessonloop.core.clients.obstacles import SETTINGS_LIMIT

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


class Entry(NamedTuple):
    place: jsontext.Place
    group: dict[str, Any]
    """In a client that has no groups, the entry itself."""
    fields: Any

    @property
    def event(self) -> str:
        return str(self.place[1])

    @property
    def is_for_all_tools(self) -> bool:
        return self.group.get("matcher") in (None, "", "*")

    @property
    def command(self) -> list[str]:
        """Of an entry of ours. Release 0.1.0 wrote it with `args`."""
        return words_of(self.fields) if "args" in self.fields else command_in(str(self.fields.get("command")))


@dataclass(frozen=True)
class Settings:
    text: str
    client: Client = field(default_factory=client_named)

    @classmethod
    def of(cls, file: TextFile, client: Client | None = None) -> "Settings":
        """Refuses a file that the client could not use either."""
        settings = cls(file.text if file.text.strip() else "{}\n", client or client_named())
        try:
            tables = settings.tables
        except (ValueError, RecursionError) as error:
            raise Refusal(f"{file.path} is not valid JSON: {error}. It was left as it is.") from None
        hooks = tables.get("hooks", {}) if isinstance(tables, dict) else None
        if not isinstance(hooks, dict):
            raise Refusal(f"{file.path} must hold an object, and so must its `hooks`. It was left as it is.")
        for event, groups in hooks.items():
            if not isinstance(groups, list) and event not in settings.client.keys_beside_events:
                raise Refusal(f"In {file.path}, `hooks.{event}` must be a list. It was left as it is.")
        return settings

    @cached_property
    def tables(self) -> Any:
        return json.loads(jsontext.without_comments(self.text) if self.client.allows_comments else self.text)

    def entries(self) -> Iterator[Entry]:
        """Every hook, ours or not."""
        for event, groups in self.tables.get("hooks", {}).items():
            for at, group in enumerate(_listed(groups)):
                if not isinstance(group, dict):
                    continue
                if "command" in group:
                    yield Entry(("hooks", event, at), group, group)
                for index, fields in enumerate(_listed(group.get("hooks"))):
                    yield Entry(("hooks", event, at, "hooks", index), group, fields)

    def ours(self) -> list[Entry]:
        return [entry for entry in self.entries() if _OURS.search(" ".join(words_of(entry.fields)))]

    def _is_empty(self, place: jsontext.Place) -> bool:
        value = self.tables
        for key in place:
            value = value[key]
        return value in ({}, [])

    def blanks(self) -> Blanks:
        hooks = self.tables.get("hooks")
        places: list[tuple[str, ...]] = [()]
        if hooks is not None:
            places += [("hooks",), *(("hooks", event) for event in hooks)]
        return {".".join(at): jsontext.source_at(self.text, at) for at in places if self._is_empty(at)}

    def _edited(self, text: str) -> "Settings":
        return replace(self, text=text)

    def adding(self, event: str, group: dict[str, Any]) -> "Settings":
        if "hooks" not in self.tables:
            return self._edited(jsontext.appended(self.text, (), {event: [group]}, "hooks"))
        if event not in self.tables["hooks"]:
            return self._edited(jsontext.appended(self.text, ("hooks",), [group], event))
        return self._edited(jsontext.appended(self.text, ("hooks", event), group))

    def missing_keys(self) -> list[str]:
        return [key for key in self.client.required_settings if key not in self.tables]

    def with_ours(self, command: list[str], blanks: Blanks) -> "Settings":
        """One entry for each event. An older one is rewritten in place: Codex ties its trust to places."""
        client, settings = self.client, self
        fields = {"command": shell_line(command), **client.entry_fields}
        for key in self.missing_keys():
            settings = settings._edited(
                jsontext.appended(settings.text, (), client.required_settings[key], key)
            )
        usable = {entry.event: entry for entry in reversed(self.ours()) if entry.is_for_all_tools}
        surplus = [
            each
            for each in self.ours()
            if each.event not in client.hook_events or each != usable.get(each.event)
        ]
        for event in client.hook_events:
            if event not in usable:
                settings = settings.adding(event, {"hooks": [fields]} if client.groups_entries else fields)
            elif usable[event].fields != fields:
                settings = settings._edited(jsontext.rewritten(settings.text, usable[event].place, fields))
        for entry in reversed(surplus):
            settings = settings._without_entry(entry.place, blanks)
        return settings

    def without_ours(self, blanks: Blanks, added_keys: list[str]) -> "Settings":
        settings = self
        for entry in reversed(self.ours()):
            settings = settings._without_entry(entry.place, blanks)
        for key in added_keys:
            # Hooks that the user has added since need it too.
            if key in settings.tables and not any(settings.entries()):
                settings = settings._without((key,), blanks)
        return settings

    def _without_entry(self, place: jsontext.Place, blanks: Blanks) -> "Settings":
        is_alone = not _listed(self.tables["hooks"][place[1]][place[2]].get("hooks"))[1:]
        return self._without(place[:3] if is_alone else place, blanks)

    def _without(self, place: jsontext.Place, blanks: Blanks) -> "Settings":
        """What this leaves empty goes too, unless it was there before us."""
        rest, around = self._edited(jsontext.removed(self.text, place)), place[:-1]
        if not rest._is_empty(around):
            return rest
        if blank := blanks.get(".".join(map(str, around))):
            return self._edited(jsontext.replaced(rest.text, around, blank))
        return rest._without(around, blanks) if around else rest


_PLUGIN_COMMAND = re.compile(r"^const \[program, \.\.\.words\] = (\[.*\]);$", re.MULTILINE)


def plugin_text(client: Client, command: list[str]) -> str:
    return client.plugin().replace("COMMAND", json.dumps(command), 1)


def command_of_plugin(text: str) -> list[str]:
    """Empty if the file is not our plugin."""
    found = _PLUGIN_COMMAND.search(text)
    try:
        command = [str(word) for word in json.loads(found[1])] if found else []
    except (ValueError, RecursionError):
        return []
    return command if MODULE in command else []


def serves_home(client: Client, home: str) -> bool:
    """Whether our hook is installed in this client, for this home."""
    try:
        file = settings_file(client.settings_file())
        if MODULE not in file.text:
            return False
        entries = [] if client.plugin() else Settings.of(file, client).ours()
    except Refusal:
        return False
    homes = (
        home_in(command) for command in (command_of_plugin(file.text), *(each.command for each in entries))
    )
    return any(each and comparable(each) == comparable(home) for each in homes)
