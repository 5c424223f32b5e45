"""Edits to valid JSON text, with or without comments, that leave every other character where it is."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

Place = Sequence[str | int]
"""The keys and indexes that lead to a value."""

_GAP = re.compile(r"[\s,:]*")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"?|(//[^\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)
_decode = json.JSONDecoder().raw_decode


class Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


@lru_cache(maxsize=2)
def without_comments(text: str) -> str:
    """With spaces in their place, so that all else stays where it is."""
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(".", " ", found[1]) if found[1] else found[0], text)


def _after_white_space(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _members(text: str, opening: int) -> list[Member]:
    members: list[Member] = []
    text = without_comments(text)
    start = _after_white_space(text, opening + 1)
    while text[start] not in "]}":
        key, key_end = _decode(text, start) if text[opening] == "{" else (len(members), start)
        value_start = _after_white_space(text, key_end)
        members.append(Member(key, start, value_start, _decode(text, value_start)[1]))
        start = _after_white_space(text, members[-1].end)
    return members


def _index(members: list[Member], key: str | int) -> int:
    # Of two equal keys, readers take the last.
    return max(index for index, member in enumerate(members) if member.key == key)


def _span(text: str, place: Place) -> tuple[int, int]:
    start, end = _after_white_space(without_comments(text), 0), len(without_comments(text).rstrip())
    for key in place:
        members = _members(text, start)
        _, _, start, end = members[_index(members, key)]
    return start, end


def source_at(text: str, place: Place) -> str:
    start, end = _span(text, place)
    return text[start:end]


def replaced(text: str, place: Place, source: str) -> str:
    start, end = _span(text, place)
    return text[:start] + source + text[end:]


def _step(text: str) -> str:
    indented = re.search(r"\n([ \t]+)\S", text)
    return indented[1] if indented else "  "


def _source(value: object, step: str, depth: int) -> str:
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", "\n" + step * depth)


def rewritten(text: str, place: Place, value: object) -> str:
    return replaced(text, place, _source(value, _step(text), len(place)))


def appended(text: str, place: Place, value: object, key: str | None = None) -> str:
    """With `value` last in the array at `place`, or under `key` in the object there."""
    start, end = _span(text, place)
    members, step = _members(text, start), _step(text)
    margin = "\n" + step * len(place)
    source = margin + step + (f"{json.dumps(key)}: " if key else "") + _source(value, step, len(place) + 1)
    if members:
        return f"{text[: members[-1].end]},{source}{text[members[-1].end :]}"
    return text[: end - 1].rstrip() + source + margin + text[end - 1 :]


def _cut(text: str, place: Place) -> tuple[int, int]:
    start, end = _span(text, place[:-1])
    members = _members(text, start)
    index = _index(members, place[-1])
    if index:
        return members[index - 1].end, members[index].end
    return (members[0].start, members[1].start) if members[1:] else (start + 1, end - 1)


def removed(text: str, place: Place) -> str:
    """The counterpart of `appended`. Comments around the value stay."""
    (start, end), (value_start, value_end) = _cut(text, place), _span(text, place)
    comments = _STRING_OR_COMMENT.findall(text[start:value_start] + text[value_end:end])
    return text[:start] + "".join(f" {comment}\n" for comment in comments if comment) + text[end:]


def cutting(text: str, place: Place) -> str:
    """What `removed` takes out: the value, with the comma and the spaces that go with it."""
    start, end = _cut(text, place)
    return text[start:end]


def put_back(text: str, array: Place, index: int, cut: str) -> str:
    """Undoes `removed` to the character. If the array has changed since, the value goes in near `index`."""
    start, end = _span(text, array)
    members = _members(text, start)
    is_first, is_later = cut.rstrip().endswith(","), cut.lstrip().startswith(",")
    if not members:
        return text[: start + 1] + (cut.strip().strip(",") if is_first or is_later else cut) + text[end - 1 :]
    if is_later:
        at = members[min(index, len(members)) - 1].end
    else:
        at, cut = members[0].start, cut if is_first else f"{cut.strip()}, "
    return text[:at] + cut + text[at:]
