"""Changing a class's triggers. The rest of its machine block, comments included, stays as it was typed.

A symptom is written like a trigger, so with `name="symptom"` the same functions change those.
"""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.schema import KEYS, REGEX_KEYS, Trigger

WHEN_MODE_SPEAKS = {
    "ask": "The call runs first; the model reads the question afterwards, together with the result.",
    "pause": "The call is stopped and the model reads the question before acting; repeating the call passes.",
    "block": "The call is always denied, and the model reads the question as the reason.",
}
_WHEN_ASK_SPEAKS = {
    "prompt": "The model reads the question together with the prompt, before it starts work.",
    "stop": "The model reads the question after its answer, which costs one more turn; it is asked once.",
    "schedule": "No model reads it: `tick` runs the check, and a problem becomes a lesson in your inbox.",
}
_LONGEST_LINE = 90
_REMOVED = "removed-trigger"


def when_it_reaches_the_model(mode: str, on: str = "before_tool") -> str:
    return _WHEN_ASK_SPEAKS.get(on) or WHEN_MODE_SPEAKS[mode if on == "before_tool" else "ask"]


def is_irreversible(error_class: ErrorClass) -> bool:
    return error_class.machine().get("irreversible") is True


def has_editable_triggers(error_class: ErrorClass, name: str = "trigger") -> bool:
    with suppress(Refusal):
        _require_tables(error_class, name)
        return True
    return False


def adding_trigger(error_class: ErrorClass, trigger: Trigger, name: str = "trigger") -> ErrorClass:
    def add(document: tomlkit.TOMLDocument) -> None:
        tables = document.get(name)
        if not tables:
            document.pop(name, None)
            tables = document.setdefault(name, tomlkit.aot())
        table = tomlkit.table() if isinstance(tables, AoT) else tomlkit.inline_table()
        _fill(table, trigger)
        if tables and isinstance(table, Table):
            _attach(table, _detach_ending(tables[-1]))
        tables.append(table)

    return _changed(error_class, add, name)


def with_triggers(error_class: ErrorClass, triggers: Iterable[Trigger]) -> ErrorClass:
    return reduce(adding_trigger, triggers, error_class)


def with_only(error_class: ErrorClass, triggers: Iterable[Trigger]) -> ErrorClass:
    """With nothing else in its machine block."""
    return with_triggers(error_class.with_value("machine", ""), triggers)


def replacing_trigger(
    error_class: ErrorClass, index: int, trigger: Trigger, name: str = "trigger"
) -> ErrorClass:
    """A key whose value stays the same keeps its spelling and its comment."""
    return _changed(error_class, lambda document: _fill(_tables(document, index, name)[index], trigger), name)


def removing_trigger(error_class: ErrorClass, index: int, name: str = "trigger") -> ErrorClass:
    def remove(document: tomlkit.TOMLDocument) -> None:
        tables = _tables(document, index, name)
        if isinstance(tables, AoT):
            # A mark holds the table's place, so that the comments above the next one are kept.
            mark = tomlkit.table().add(_REMOVED, True)
            _attach(mark, _detach_ending(tables[index]))
            tables.insert(index + 1, mark)
        del tables[index]

    return _changed(error_class, remove, name)


def with_irreversible(error_class: ErrorClass, irreversible: bool) -> ErrorClass:
    def set_flag(document: tomlkit.TOMLDocument) -> None:
        if irreversible:
            document["irreversible"] = True
        else:
            del document["irreversible"]

    return error_class if is_irreversible(error_class) == irreversible else _changed(error_class, set_flag)


def _tables(document: tomlkit.TOMLDocument, index: int, name: str) -> Any:
    tables = document.get(name, [])
    if not 0 <= index < len(tables):
        raise Refusal(f"The class has no {name} {index + 1}. Open it again.")
    return tables


def _require_tables(error_class: ErrorClass, name: str) -> None:
    tables = error_class.machine().get(name, [])
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise Refusal(f"`{name}` must be a list of tables. Write it as [[{name}]] in the machine block.")


def _changed(
    error_class: ErrorClass, change: Callable[[tomlkit.TOMLDocument], None], name: str = "trigger"
) -> ErrorClass:
    _require_tables(error_class, name)
    try:
        document = tomlkit.parse(error_class.value("machine") + "\n")
        change(document)
    except TOMLKitError as error:
        raise Refusal(f"The machine block cannot be changed here: {error}. Edit it as text.") from None
    block = re.sub(rf"\[\[{name}\]\]\n{_REMOVED} = true\n+", "", document.as_string())
    return error_class.with_value("machine", _spaced(block).strip())


def _spaced(block: str) -> str:
    """With a blank line above each table, unless that would change a string that spans lines."""
    spaced = re.sub(r"(?m)^([^#\n].*\n)(?=(?:#.*\n)*\[\[(?:trigger|symptom|measure)\]\])", r"\1\n", block)
    return spaced if tomllib.loads(spaced) == tomllib.loads(block) else block


def _detach_ending(table: Any) -> list[Any]:
    """The blank lines and comments after a table's last key: tomlkit counts them in, a reader does not."""
    ending: list[Any] = []
    while isinstance(table, Table) and table.value.body and table.value.body[-1][0] is None:
        ending.insert(0, table.value.body.pop()[1])
    return ending


def _attach(table: Any, ending: list[Any]) -> None:
    for item in ending:
        table.add(item)


def _fill(table: Any, trigger: Trigger) -> None:
    ending = _detach_ending(table)
    for key in [key for key in table if key not in trigger]:
        del table[key]
    present = table.unwrap()
    for key in [*(key for key in KEYS if key in trigger), *(key for key in trigger if key not in KEYS)]:
        if repr(present.get(key)) != repr(trigger[key]):
            table[key] = _item(trigger[key], key in REGEX_KEYS)
    _attach(table, ending)


def _item(value: Any, is_regex: bool = False, nested: bool = False) -> Any:
    if isinstance(value, str):
        return _string(value, is_regex)
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(inner, nested=True) for key, inner in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_item(inner, is_regex, nested=True) for inner in value)
        return array.multiline(not nested and len(array.as_string()) > _LONGEST_LINE)
    return value


def _string(text: str, is_regex: bool) -> Any:
    """A literal string where one can hold the text, so that a regex reads as it was typed."""
    wants_literal = (is_regex or "\\" in text or '"' in text) and text.isprintable()
    if wants_literal and "'" not in text:
        return tomlkit.string(text, literal=True)
    if wants_literal and "'''" not in text and "'" not in (text[0], text[-1]):
        return tomlkit.string(text, literal=True, multiline=True)
    # tomlkit would write ESC as \e, which tomllib cannot read; JSON's escapes are all valid TOML.
    return tomlkit.value(json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f"))
