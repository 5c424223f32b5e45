"""The Manifestations field: incident keys in free prose, each with an optional remark in parentheses."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Literal

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.keys import KEY, Key, keys_of
from lessonloop.catalog.language import Language
from lessonloop.catalog.markdown import BULLET, SPACE, one_line

Role = Literal["incident", "caught", "note"]
ROLES: tuple[Role, ...] = ("incident", "caught", "note")
NONE_YET: dict[Language, str] = {"en": "None yet.", "ru": "Пока нет."}

ROLE_WORDS: dict[Role, dict[Language, str]] = {
    "caught": {"en": "caught", "ru": "пойман мерой"},
    "note": {"en": "note", "ru": "заметка"},
}
_CAUGHT = re.compile(r"(?:^|[,;] *)(?:caught|пойман[оа]?(?: мерой)?) *(?:$|[,;:])", re.IGNORECASE)
_NOTE = re.compile(
    r"(?:^|[,;] *)(?:note|заметка) *(?:$|[,;:])|\b(?:counter-?example|контрпример)\b", re.IGNORECASE
)
_EMPTY = re.compile(r"(?:none(?: yet)?|(?:пока )?нет|n/a|[-—–])?\.?", re.IGNORECASE)
_BULLET = re.compile(rf"{SPACE}*{BULLET}")
_REMARK_OPENS = re.compile(r"[`*\s]*\(")
_COMMA = re.compile(r",\s+")
_CLAUSE = re.compile(r"[^;\n]*")
_INNER_REMARK_LIMIT = 1000
_LINE_WIDTH = 100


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


# One decision reads the same long field many times.
@lru_cache(maxsize=8)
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
                clause = _CLAUSE.match(field, opening.end())
                close = clause.end() if clause else opening.end()
            # Remarks within remarks, each read in full, would take quadratic time.
            stop = min(close, opening.end() + _INNER_REMARK_LIMIT) if found.start() < remark_end else close
            remark, end = one_line(field[opening.end() : stop]), close + field.startswith(")", close)
            remark_end = max(remark_end, end)
        beside = remark or KEY.split(field[end : end + 40], maxsplit=1)[0].split(",")[0]
        entries.append(
            Manifestation(
                tuple(keys_of(found)), _role(remark, lead_in), find_date(beside), remark, (found.start(), end)
            )
        )
    return tuple(entries)


def events_among(entries: Sequence[Manifestation]) -> list[Manifestation]:
    """Entries that share a key are one event. The first stands for it, with the others' keys and date."""
    listing: dict[str, list[int]] = {}
    for index, entry in enumerate(entries):
        for key in entry.keys:
            listing.setdefault(key.folded, []).append(index)
    events = []
    for entry in entries:
        pending, places = list(entry.keys), set[int]()
        while pending:
            for place in set(listing.pop(pending.pop().folded, ())) - places:
                places.add(place)
                pending += entries[place].keys
        if same := [entries[place] for place in sorted(places)]:
            keys = {key.folded: key for each in same for key in each.keys}
            day = next((each.date for each in same if each.date), None)
            events.append(replace(entry, keys=tuple(keys.values()), date=day) if same[1:] else entry)
    return events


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
    return "note" if _NOTE.search(remark) or _NOTE.search(one_line(lead_in)) else "incident"


def write_entry(key: Key, day: date | None, role: Role, language: Language) -> str:
    remarks = [day.isoformat()] if day else []
    if role != "incident":
        remarks.append(ROLE_WORDS[role][language])
    return f"{key} ({', '.join(remarks)})" if remarks else str(key)


def portable_entry(field: str, entry: Manifestation, language: Language) -> str:
    """An entry of `field` for another class: word for word, unless it needs its neighbours to be clear."""
    text = one_line(field[slice(*entry.span)])
    alone = read_manifestations(text)
    is_whole = text.count("(") == text.count(")") and text.count("`") % 2 == 0 and "**" not in text
    if is_whole and [(each.role, each.date) for each in alone] == [(entry.role, entry.date)]:
        return text
    # After a semicolon a key in the remark would read as an entry of its own.
    remark = entry.remark.translate(str.maketrans("();", "[],"))
    day = entry.date.isoformat() if entry.date and not find_date(remark) else ""
    role = ROLE_WORDS[entry.role][language] if entry.role != _role(remark, "") else ""
    keys = "+".join([str(entry.key), *(key.label for key in entry.keys[1:])])
    remarks = ", ".join(filter(None, (day, role, remark)))
    return f"{keys} ({remarks})" if remarks else keys


def is_empty(field: str) -> bool:
    """Whether `field` only says that there is nothing yet."""
    return _EMPTY.fullmatch(field) is not None


def with_entries(field: str, entries: Sequence[str]) -> str:
    """`field` with `entries` at its end, in the manner of what is there."""
    if not entries:
        return field
    field = _with_entry(field, entries[0])
    pieces, last_line = [field], field.rpartition("\n")[2]
    bullet, width = _BULLET.match(last_line), len(last_line)
    for entry in entries[1:]:
        wraps = width + len(entry) > _LINE_WIDTH
        pieces += [f"\n{bullet[0]}" if bullet else ",\n" if wraps else ", ", entry]
        width = len(entry) + (0 if wraps else width + 2)
    return "".join(pieces)


def _with_entry(field: str, entry: str) -> str:
    if is_empty(field):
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
    return field + mark + ("\n" if len(last_line) + len(entry) > _LINE_WIDTH else " ") + entry


def without_entries(field: str, entries: Iterable[str]) -> str | None:
    """`field` less `entries` and their separators; None unless each stands there, word for word."""
    standing = {field[slice(*each.span)]: each.span for each in read_manifestations(field)}
    unwanted = set(entries)
    if not unwanted <= standing.keys():
        return None
    kept, lead, position = [], "", 0
    for start, end in sorted(standing[entry] for entry in unwanted):
        # In the midst of a list the comma after it goes, so that whatever led into the list stays.
        comma = _COMMA.match(field, end)
        lead += field[position:start]
        if not comma:
            kept.append(_without_separator(lead))
            lead = ""
        position = max(position, comma.end() if comma else end)
    before, after = "".join(kept) + lead, field[position:]
    return before + after if before else after.lstrip(";").lstrip()


def _without_separator(before: str) -> str:
    above, _, last_line = before.rpartition("\n")
    if _BULLET.fullmatch(last_line):
        return above
    before = before.rstrip()
    return before[:-1] if before.endswith((",", ";")) else before
