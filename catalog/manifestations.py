"""The Manifestations field: incident keys in free prose, each with an optional remark in parentheses."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.keys import KEY, Key, keys_of
from lessonloop.catalog.language import Language
from lessonloop.catalog.markdown import one_line

Role = Literal["incident", "caught", "note"]
ROLES: tuple[Role, ...] = ("incident", "caught", "note")
NONE_YET: dict[Language, str] = {"en": "None yet.", "ru": "Пока нет."}

_ROLE_WORDS: dict[Role, dict[Language, str]] = {
    "caught": {"en": "caught", "ru": "пойман мерой"},
    "note": {"en": "note", "ru": "заметка"},
}
_CAUGHT = re.compile(r"(?:^|[,;] *)(?:caught|пойман[оа]?(?: мерой)?) *(?:$|[,;:])", re.IGNORECASE)
_NOTE = re.compile(
    r"(?:^|[,;] *)(?:note|заметка) *(?:$|[,;:])|\b(?:counter-?example|контрпример)\b", re.IGNORECASE
)
_EMPTY = re.compile(r"(?:none(?: yet)?|(?:пока )?нет|n/a|[-—–])?\.?", re.IGNORECASE)
_BULLET = re.compile(r"[ \t]*[-*+] ")
_REMARK_OPENS = re.compile(r"[`*\s]*\(")


@dataclass(frozen=True)
class Manifestation:
    keys: tuple[Key, ...]
    """More than one when a single event stands in two journals."""
    role: Role
    date: date | None
    remark: str
    span: tuple[int, int]
    """Where the key and its remark stand in the field."""

    @property
    def key(self) -> Key:
        return self.keys[0]


def read_manifestations(field: str) -> tuple[Manifestation, ...]:
    closing = _parentheses(field)
    entries: list[Manifestation] = []
    remark_end = previous_end = 0
    for found in KEY.finditer(field):
        lead_in = re.split(r"[,;.)]", field[previous_end : found.start()])[-1]
        # Inside another key's remark a key is a mention, unless it starts a clause of its own.
        starts_clause = field[previous_end : found.start()].rstrip("`* \n").endswith(";")
        previous_end = end = found.end()
        if found.start() < remark_end and not starts_clause:
            continue
        remark = ""
        if opening := _REMARK_OPENS.match(field, end):
            close = closing.get(opening.end() - 1)
            if close is None:
                close = opening.end() + len(re.split(r"[;\n]", field[opening.end() :], maxsplit=1)[0])
            remark, end = one_line(field[opening.end() : close]), close + field.startswith(")", close)
            remark_end = max(remark_end, end)
        beside = remark or KEY.split(field[end : end + 40], maxsplit=1)[0].split(",")[0]
        entries.append(
            Manifestation(
                tuple(keys_of(found)), _role(remark, lead_in), find_date(beside), remark, (found.start(), end)
            )
        )
    return tuple(entries)


def _parentheses(text: str) -> dict[int, int]:
    """Where each closed parenthesis closes."""
    opened: list[int] = []
    closing = {}
    for mark in re.finditer(r"[()]", text):
        if mark[0] == "(":
            opened.append(mark.start())
        elif opened:
            closing[opened.pop()] = mark.start()
    return closing


def _role(remark: str, lead_in: str) -> Role:
    if _CAUGHT.search(remark):
        return "caught"
    return "note" if _NOTE.search(remark) or _NOTE.search(lead_in.strip()) else "incident"


def write_entry(key: Key, day: date | None, role: Role, language: Language) -> str:
    remarks = [day.isoformat()] if day else []
    if role != "incident":
        remarks.append(_ROLE_WORDS[role][language])
    return f"{key} ({', '.join(remarks)})" if remarks else str(key)


def with_entry(field: str, entry: str) -> str:
    """`field` with `entry` at its end, in the manner of what is there."""
    if _EMPTY.fullmatch(field):
        return entry
    last_line = field.rpartition("\n")[2]
    if bullet := _BULLET.match(last_line):
        return f"{field}\n{bullet[0]}{entry}"
    if last_line.lstrip().startswith(("```", "~~~", "|")):
        return f"{field}\n\n{entry}"
    if field.endswith((".", ",", ";")):
        mark = ""
    else:
        entries = read_manifestations(field)
        is_list = entries and not field[entries[-1].span[1] :].strip("`*")
        mark = "," if is_list and field.count("(") == field.count(")") else ";"
    return field + mark + ("\n" if len(last_line) + len(entry) > 100 else " ") + entry


def without_entry(field: str, entry: str) -> str | None:
    """`field` less `entry` and its separator; None if it does not stand there, word for word."""
    spans = [m.span for m in read_manifestations(field) if field[slice(*m.span)] == entry]
    if not spans:
        return None
    before, after = field[: spans[-1][0]], field[spans[-1][1] :]
    if not before.strip("-*+ \t"):
        return re.sub(r"^[,;]?\s*", "", after)
    return re.sub(r"(?:[,;]?\s*|\n[ \t]*[-*+] )\Z", "", before, count=1) + after
