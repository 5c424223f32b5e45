"""config.toml: projects, settings and keys. Read with tomllib, written with tomlkit."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from lessonloop.catalog.errors import Refusal
from lessonloop.core.files import TextFile

FORMAT = 1
CONFIG_LIMIT = 2**20

Value = TypeVar("Value")
_KINDS: dict[type, str] = {
    bool: "true or false",
    int: "a whole number",
    str: "a string",
    list: "a list of strings",
}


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
            tables = tomllib.loads(file.text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            hint = " Put a Windows path in 'single quotes'." if "\\" in file.text else ""
            raise Refusal(f"{file.path} is not valid TOML: {error}.{hint}") from None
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

    def get(self, setting: Setting[Value]) -> Value:
        value: Any = self.table("settings").get(setting.name, setting.default)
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
    entries = document.setdefault(table, tomlkit.table())
    if value is None:
        entries.pop(key, None)
    else:
        entries[key] = value
    file.save(tomlkit.dumps(document))
