"""config.toml: projects, settings and keys. Read with tomllib, written with tomlkit."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import TextFile

FORMAT = 1
CONFIG_LIMIT = 2**20
SETTING_NAMES = (
    "advisor",
    "advisor_command",
    "advisor_model",
    "advisor_prompt_size",
    "advisor_seconds",
    "briefing",
    "false_claims",
    "l1_budget",
    "l1_token_budget",
    "lessons_request",
    "not_platform_terms",
    "platform_terms",
    "questions_per_call",
    "reminder",
    "theme",
)
"""Of every `Setting`, so that a misspelt one is found without loading all their modules."""

Value = TypeVar("Value")
_KINDS: dict[type, str] = {
    bool: "true or false",
    int: "a whole number",
    str: "a string",
    list: "a list of strings",
}
_HINTS = {
    r"\\": "Put a Windows path in 'single quotes'.",
    r"= *(?:True|False|TRUE|FALSE)\b": "Write true and false in lower case.",
    "\xa0": "Replace no-break spaces with plain ones.",
    "= *[“«‘]": "Use straight quotes.",
}


def _usual(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def _respelled(table: dict[str, Any], path: Path) -> dict[str, Any]:
    """`[Settings]` and `L1-Budget` mean what they say."""
    respelled: dict[str, Any] = {}
    for name, value in table.items():
        if _usual(name) in respelled:
            raise Refusal(f"In {path}, `{name}` appears twice, in two spellings. Keep one.")
        respelled[_usual(name)] = value
    return respelled


@dataclass(frozen=True)
class Setting(Generic[Value]):
    """A key of the `[settings]` table, declared beside the code that uses it."""

    name: str
    default: Value
    help: str
    choices: tuple[Value, ...] = ()


@dataclass(frozen=True)
class Config:
    path: Path
    tables: dict[str, Any]

    @classmethod
    def parse(cls, file: TextFile) -> "Config":
        try:
            tables = _respelled(tomllib.loads(file.text), file.path)
        except (ValueError, RecursionError) as error:
            hints = "".join(f" {hint}" for sign, hint in _HINTS.items() if re.search(sign, file.text))
            raise Refusal(f"{file.path} is not valid TOML: {error}.{hints}") from None
        if isinstance(settings := tables.get("settings"), dict):
            tables["settings"] = _respelled(settings, file.path)
        if str(tables.get("format", FORMAT)) != str(FORMAT):
            raise Refusal(f"{file.path} has format {tables['format']!r}, not {FORMAT}. Upgrade lessonloop.")
        return cls(file.path, tables)

    def table(self, name: str) -> dict[str, Any]:
        table = self.tables.get(name, {})
        if not isinstance(table, dict):
            raise Refusal(f"In {self.path}, `{name}` must be a table: [{name}].")
        return table

    def strings(self, name: str) -> dict[str, str]:
        """A table of strings. TOML reads the unquoted key `a.b` as nested, so it is put together again."""
        return dict(self._flattened(name, self.table(name), ""))

    def _flattened(self, name: str, table: dict[str, Any], prefix: str) -> list[tuple[str, str]]:
        pairs = []
        for key, value in table.items():
            if isinstance(value, dict):
                pairs += self._flattened(name, value, f"{prefix}{key}.")
            elif isinstance(value, str):
                pairs.append((prefix + key, value))
            else:
                raise Refusal(f"In {self.path}, `{prefix}{key}` under [{name}] must be a string.")
        return pairs

    def unknown_settings(self) -> list[str]:
        """A sentence for each key under `[settings]` that nothing reads."""
        said = []
        for name in self.table("settings"):
            if name not in SETTING_NAMES:
                from difflib import get_close_matches

                hint = "".join(
                    f" Did you mean `{near}`?" for near in get_close_matches(name, SETTING_NAMES, 1)
                )
                said.append(f"In {self.path}, no setting is named `{name}`.{hint}")
        return said

    def get(self, setting: Setting[Value]) -> Value:
        if setting.name in self.tables:
            raise Refusal(f"In {self.path}, `{setting.name}` must stand under [settings].")
        value: Any = self.table("settings").get(setting.name, setting.default)
        if setting.choices and isinstance(value, str):
            value = _usual(value)
        kind: type = type(setting.default)
        has_other_items = isinstance(value, list) and not all(isinstance(item, str) for item in value)
        if type(value) is not kind or has_other_items:
            raise Refusal(f"In {self.path}, `{setting.name}` must be {_KINDS[kind]}.")
        if setting.choices and value not in setting.choices:
            choices = ", ".join(map(str, setting.choices))
            raise Refusal(f"In {self.path}, `{setting.name}` must be one of {choices}.")
        return cast(Value, value)


def store(path: Path, table: str, key: str, value: object) -> None:
    """Sets one key (None removes it), keeping the rest of the file and its comments."""
    import tomlkit

    file = TextFile.read(path, CONFIG_LIMIT)
    Config.parse(file).table(table)
    document = tomlkit.parse(file.text if file.text.strip() else f"format = {FORMAT}\n")
    entries = document.setdefault(_as_spelled(table, document), tomlkit.table())
    if table == "settings":
        key = _as_spelled(key, entries)
    entries, key = _holder(entries, key) or (entries, key)
    if value is None:
        entries.pop(key, None)
    else:
        entries[key] = value
    file.save(tomlkit.dumps(document))


def _as_spelled(name: str, names: Iterable[str]) -> str:
    return next((each for each in names if _usual(each) == name), name)


def _holder(table: dict[str, Any], key: str) -> tuple[dict[str, Any], str] | None:
    """Where a key that is present stands: an unquoted `a.b` is `b` in the table `a`."""
    if key in table:
        return table, key
    first, _, rest = key.partition(".")
    return _holder(table[first], rest) if isinstance(table.get(first), dict) else None
