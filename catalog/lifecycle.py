"""Retiring, reopening and merging classes, and carrying manifestations from one to another."""

import re
from collections.abc import Iterable
from datetime import date

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import KEY
from lessonloop.catalog.language import Language
from lessonloop.catalog.manifestations import NONE_YET, Manifestation, portable_entry, without_entries
from lessonloop.catalog.markdown import as_title
from lessonloop.catalog.measures import measure_tables, with_measure_table
from lessonloop.catalog.model import MERGED, ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.symptoms import symptoms_of, with_symptoms

_SINCE: dict[Language, str] = {"en": "since", "ru": "с"}
_MERGED_INTO: dict[Language, str] = {"en": "merged into", "ru": "объединён с"}
_OUR_NOTE = re.compile(r" — (?:since|с) \d{4}-\d\d-\d\d(?:: .*)?$")


def retired(error_class: ErrorClass, day: date, reason: str = "") -> ErrorClass:
    """The status says since when and why, after whatever the owner wrote there."""
    note = f" — {_SINCE[error_class.language]} {day}" + (
        f": {as_title(reason, 400)}" if reason.strip() else ""
    )
    return error_class.with_value("status", error_class.edited(status="RETIRED").value("status") + note)


def merged_away(error_class: ErrorClass, day: date, heir: str) -> ErrorClass:
    return retired(error_class, day, f"{_MERGED_INTO[error_class.language]} {heir}")


def reopened(error_class: ErrorClass) -> ErrorClass:
    status = _OUR_NOTE.sub("", error_class.edited(status="OPEN").value("status"))
    return error_class.with_value("status", MERGED.sub("", status).rstrip(" ,—"))


def receiving(target: ErrorClass, source: ErrorClass, entries: Iterable[Manifestation]) -> ErrorClass:
    """`target` with those `entries` of `source` that it lacks, in their roles and with their remarks."""
    new = {entry.keys: entry for entry in entries if not all(map(target.lists, entry.keys))}
    field = source.value("manifestations")
    texts = [portable_entry(field, entry, target.language) for entry in new.values()]
    return target.listing(texts, (keys[0] for keys in new))


def releasing(source: ErrorClass, entries: list[Manifestation]) -> ErrorClass:
    """`source` without `entries`. Refuses where that would change what its other entries say."""
    field: str | None = source.value("manifestations")
    for entry in reversed(entries):
        field = field and _without(field, entry)
    rest = field or ""
    left = source.with_value("manifestations", rest if rest.strip(" .,;") else NONE_YET[source.language])
    others = [entry for entry in source.manifestations if entry not in entries]
    if field is None or list(map(_meaning, left.manifestations)) != list(map(_meaning, others)):
        raise Refusal(
            f"{entries[0].key} is part of a sentence in {source.id}. Take it out in the class editor."
        )
    return left


def _without(field: str, entry: Manifestation) -> str | None:
    """The code or bold marks around its key go with it."""
    start, end = entry.span
    text = field[start:end]
    if (key := KEY.match(text)) and (marks := re.search(r"[`*]+$", field[max(0, start - 3) : start])):
        closing = marks[0][::-1]
        if field.startswith(closing, start + key.end()):
            text = key[0] + text[key.end() + len(closing) :]
            field = field[: start - len(closing)] + key[0] + field[start + key.end() + len(closing) :]
    return without_entries(field, [text])


def _meaning(entry: Manifestation) -> object:
    return entry.keys, entry.role, entry.date


def inheriting(heir: ErrorClass, source: ErrorClass) -> ErrorClass:
    """`heir` with the manifestations, triggers, symptoms and measures of `source`: nothing is lost."""
    from lessonloop.catalog.triggers import editing

    heir = receiving(heir, source, source.manifestations)
    if editing.is_irreversible(source):
        heir = editing.with_irreversible(heir, True)
    for trigger in triggers_of(source):
        if trigger not in triggers_of(heir):
            heir = editing.adding_trigger(heir, trigger)
    heir = with_symptoms(heir, symptoms_of(source))
    for table in measure_tables(source.machine()):
        if table not in measure_tables(heir.machine()):
            heir = with_measure_table(heir, table)
    return heir


def heirs_of(catalog: Catalog, error_class: ErrorClass) -> list[str]:
    """The ids of its heir, that one's heir, and so on. If they lead back to it, it is the last."""
    followed: dict[str, str] = {}
    current = error_class
    while current.id not in followed and (heir := catalog.find(current.heir)):
        followed[current.id] = heir.id
        current = heir
    return list(dict.fromkeys(followed.values()))


def last_heir(catalog: Catalog, error_class: ErrorClass) -> ErrorClass | None:
    """The class itself if it was never merged. None if the heirs run in a circle, or one is missing."""
    line = heirs_of(catalog, error_class)
    last = catalog.get(line[-1]) if line else error_class
    return None if last.heir else last
