"""Carrying a change of a class over to a copy that someone else has changed too, field by field."""

import re
from collections import Counter

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import find_keys
from lessonloop.catalog.language import LABELS
from lessonloop.catalog.manifestations import NONE_YET, is_empty, with_entries, without_entries
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.section import ORDER, join_parts, split_parts

# Any sort may add this to a measure. Where two have, either one's will do.
_FOLLOWING_INCIDENT = re.compile(r"\nbefore *=.*")
_TABLE_START = re.compile(r"^(?=\[\[ *\w+ *\]\][ \t]*(?:#|$))", re.MULTILINE)


class Conflict(Refusal):
    """Both sides changed the same part."""

    def __init__(self, error_class: ErrorClass, name: str) -> None:
        self.part = LABELS[name][error_class.language] if name in LABELS else name
        super().__init__(f"{error_class.id} was edited since, in its {self.part}.")


def merge(base: ErrorClass, ours: ErrorClass, theirs: ErrorClass) -> ErrorClass:
    """`theirs` with what `ours` changed in `base`."""
    if theirs in (base, ours):
        return ours
    merged = theirs
    for name in ORDER:
        was, wanted, current = base.value(name), ours.value(name), theirs.value(name)
        if wanted in (was, current):
            continue
        if current != was:
            combined = _merge_entries(base, ours, current) if name == "manifestations" else None
            combined = merge_tables(was, wanted, current) if name == "machine" else combined
            if combined is None:
                raise Conflict(theirs, name)
            wanted = combined
        merged = merged.with_value(name, wanted)
    return _merge_paragraphs(base, ours, merged)


def merge_tables(base: str, ours: str, theirs: str) -> str | None:
    """Machine blocks, table by table. None if both sides changed one table, or the keys above the tables."""
    was, mine, others = map(_tables, (base, ours, theirs))
    old_top, our_top, top = (each.pop("") for each in (was, mine, others))
    if len({old_top, our_top, top}) == 3 or any(name not in mine and name not in others for name in was):
        return None
    tables = {name: table for name, table in others.items() if name in mine or name not in was}
    tables |= {name: table for name, table in mine.items() if was.get(name) == others.get(name)}
    top = our_top if top == old_top else top
    return "\n\n".join(filter(None, [top, *tables.values()]))


def _tables(block: str) -> dict[str, str]:
    """Each table's text by what identifies it, and under "" the keys above all tables."""
    top, *tables = (piece.strip() for piece in _TABLE_START.split(block))
    return {"": top} | {_FOLLOWING_INCIDENT.sub("", table): table for table in tables}


def _entries(error_class: ErrorClass) -> Counter[str]:
    field = error_class.value("manifestations")
    return Counter(field[slice(*entry.span)] for entry in error_class.manifestations)


def _merge_entries(base: ErrorClass, ours: ErrorClass, current: str) -> str | None:
    """Whole entries come and go independently; any other edit of the field is a conflict."""
    added, removed = _entries(ours) - _entries(base), _entries(base) - _entries(ours)
    # What the other side has removed too is no conflict.
    theirs = base.with_value("manifestations", current)
    removed = Counter(each for each in removed if any(map(theirs.lists, find_keys(each)[:1])))
    rest = without_entries(current, removed) if _prose(base) == _prose(ours) else None
    if rest is None:
        return None
    present = _entries(base.with_value("manifestations", rest))
    return with_entries(rest, list(added - present)) or NONE_YET[base.language]


def _prose(error_class: ErrorClass) -> list[str]:
    """The words of the manifestations that belong to no entry."""
    field, position, between = error_class.value("manifestations"), 0, []
    for start, end in (entry.span for entry in error_class.manifestations):
        between.append(field[position:start])
        position = max(position, end)
    between.append("" if is_empty(field) else field[position:])
    words = (word.strip(",;-*+") for word in " ".join(between).split())
    return list(filter(None, words))


def _merge_paragraphs(base: ErrorClass, ours: ErrorClass, merged: ErrorClass) -> ErrorClass:
    removed = [text for text in base.other_paragraphs if text not in ours.other_paragraphs]
    added = [text for text in ours.other_paragraphs if text not in base.other_paragraphs]
    if ours.other_paragraphs == merged.other_paragraphs or not (added or removed):
        return merged
    if any(text not in merged.other_paragraphs for text in removed):
        raise Conflict(merged, "extra paragraphs")
    parts = [part for part in split_parts(merged.source) if part.name or part.value not in removed]
    at = next((index for index, part in enumerate(parts) if part.name == "status"), len(parts))
    new = [text for text in added if text not in merged.other_paragraphs]
    pieces = [join_parts(parts[:at]).rstrip(), *new, join_parts(parts[at:]).rstrip()]
    return ErrorClass("\n\n".join(filter(None, pieces)))


def carried_over(opened: ErrorClass, edited: ErrorClass, current: ErrorClass) -> ErrorClass:
    """`current` with the operator's fields over it, for them to look at again."""
    for name in ORDER:
        if edited.value(name) != opened.value(name):
            current = current.with_value(name, edited.value(name))
    return current


def overwritten(opened: ErrorClass, edited: ErrorClass, current: ErrorClass) -> dict[str, str]:
    """By field, the other writer's text that `carried_over` replaces."""
    values = ((name, opened.value(name), edited.value(name), current.value(name)) for name in ORDER)
    return {name: theirs for name, was, ours, theirs in values if len({was, ours, theirs}) == 3}
