"""Joining two copies of a references file that have both moved on from a common one."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from rapidfuzz.distance import Postfix, Prefix

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import CLASS_ID, class_id
from lessonloop.catalog.merge import Conflict, merge, merge_tables
from lessonloop.catalog.model import STATUSES, ErrorClass

_Hunk = tuple[int, int, tuple[str, ...]]
"""The lines of the base from one index to another, and what stands in their place."""
_BLOCK_STARTS = ("#", "<!--", "[[", "|", "---")


class Disagreement(Refusal):
    """Both copies changed the same thing, which the message names."""


def _hunks(base: list[str], changed: list[str]) -> Iterator[_Hunk]:
    head = Prefix.similarity(base, changed)
    tail = Postfix.similarity(base[head:], changed[head:])
    old, new = base[head : len(base) - tail], changed[head : len(changed) - tail]
    for verb, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if verb != "equal":
            yield head + start, head + end, tuple(new[first:last])


def _is_new_block(hunk: _Hunk) -> bool:
    return hunk[0] == hunk[1] and "".join(hunk[2]).startswith(_BLOCK_STARTS)


def merge_lines(base: str, ours: str, theirs: str) -> str:
    """Where both added whole sections in one place, as doctrine is appended, both are kept, theirs first."""
    title = ours.partition("\n")[0]
    if not base and title == theirs.partition("\n")[0]:
        base = title
    # Undoing a topic's only rule removes its file. What the other side added still needs the title.
    if base.startswith("# "):
        ours, theirs = (text or base.partition("\n")[0] for text in (ours, theirs))
    lines, mine, others = (
        text.removesuffix("\n").split("\n") if text else [] for text in (base, ours, theirs)
    )
    hunks = sorted(dict.fromkeys([*_hunks(lines, others), *_hunks(lines, mine)]), key=lambda hunk: hunk[:2])
    merged: list[str] = []
    previous: _Hunk = (-1, 0, ())
    for hunk in hunks:
        same_place = hunk[:2] == previous[:2] and not (_is_new_block(hunk) and _is_new_block(previous))
        if hunk[0] < previous[1] or same_place:
            raise Disagreement(f"line {hunk[0] + 1}")
        merged += [*lines[previous[1] : hunk[0]], *hunk[2]]
        previous = hunk
    return "\n".join([*merged, *lines[previous[1] :]]) + "\n"


def _apart_from_incidents(error_class: ErrorClass) -> ErrorClass:
    return error_class.edited(manifestations="")


def clashing_ids(base: Catalog, ours: Catalog, theirs: Catalog) -> list[str]:
    """The numbers that each side has given to a different new class."""
    return [
        mine.id
        for mine in ours.classes
        if not base.find(mine.id)
        and (other := theirs.find(mine.id))
        and _apart_from_incidents(other) != _apart_from_incidents(mine)
    ]


def renumbered(text: str, new_ids: Mapping[str, str]) -> str:
    return re.sub(
        rf"(?<![\w-]){CLASS_ID}", lambda found: new_ids.get(class_id(int(found[1])), found[0]), text
    )


def merge_catalogs(base: Catalog, ours: Catalog, theirs: Catalog) -> str:
    """Class by class and field by field; the text around the classes, line by line."""
    for catalog in (ours, theirs):
        if catalog.duplicate_ids:
            raise Refusal(
                f"One copy of the catalog has {catalog.duplicate_ids[0]} twice. Renumber one of them."
            )
    # What is left between the replayed base and our copy is what we changed outside the classes.
    replayed = _with_changes(base, ours, base)
    joined = _with_changes(base, ours, theirs)
    return joined.text if replayed == ours else merge_lines(replayed.text, ours.text, joined.text)


def _with_changes(base: Catalog, ours: Catalog, target: Catalog) -> Catalog:
    for old in base.classes:
        if not ours.find(old.id) and (current := target.find(old.id)):
            if current != old:
                raise Disagreement(f"{old.id}, which you took back")
            target = target.withdrawing(old.id)
    for mine in ours.classes:
        was, current = base.find(mine.id), target.find(mine.id)
        if mine in (was, current):
            continue
        if was and not current:
            raise Disagreement(f"{mine.id}, which they took back")
        if current:
            target = target.replacing(_merge_class(was or _apart_from_incidents(mine), mine, current))
        else:
            target = target.adding(mine)
    return target


def _merge_class(base: ErrorClass, ours: ErrorClass, theirs: ErrorClass) -> ErrorClass:
    blocks = [each.value("machine") for each in (base, ours, theirs)]
    if len(set(blocks)) == len(blocks) and merge_tables(*blocks) is None:
        # Both changed one table, perhaps in different keys.
        try:
            joined = merge_lines(*blocks).strip()
            theirs.with_value("machine", joined).machine()
        except Refusal:
            raise Disagreement(f"the machine block of {base.id}") from None
        ours, theirs = ours.with_value("machine", blocks[0]), theirs.with_value("machine", joined)
    if len({base.status, ours.status, theirs.status}) == 3:
        # Retiring wins over a new measure, and of two measures the wider one counts.
        status = max(ours, theirs, key=lambda each: ("", *STATUSES).index(each.status)).value("status")
        ours, theirs = ours.with_value("status", base.value("status")), theirs.with_value("status", status)
    try:
        return merge(base, ours, theirs)
    except Conflict as conflict:
        raise Disagreement(f"the {conflict.part} of {base.id}") from None
