"""An inbox's lessons by id. Sorting one of 100,000 must not have to make them all."""

import marshal
import threading
from bisect import bisect_right
from collections.abc import Iterator, Mapping, ValuesView
from itertools import filterfalse
from typing import cast

from lessonloop.core.store.inbox.lesson import Lesson

_ROWS = 2000

Packed = tuple[list[str], list[int], list[bytes]]
"""The ids, the offsets of their boxes, and the lessons in parts."""


class Lessons(Mapping[str, Lesson]):
    """In the file's order. A packed lesson stands as its box's offset, until one of its part is asked for."""

    def __init__(self, packed: Packed | None = None) -> None:
        ids, boxes, parts = packed or ([], [], [])
        self._items: dict[str, Lesson | int] = dict(zip(ids, boxes, strict=True))
        self._starts = boxes[::_ROWS]
        self._parts = dict(enumerate(parts))
        self._guard = threading.Lock()

    def packed(self) -> Packed:
        rows = list(self.values())
        parts = (rows[at : at + _ROWS] for at in range(0, len(rows), _ROWS))
        return list(self), [row.box for row in rows], [marshal.dumps([*map(tuple, part)]) for part in parts]

    def copy(self) -> "Lessons":
        copy = Lessons()
        with self._guard:
            copy._items, copy._starts, copy._parts = dict(self._items), self._starts, dict(self._parts)
        return copy

    def add(self, lesson: Lesson) -> None:
        self._items[lesson.id] = lesson

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __contains__(self, identifier: object) -> bool:
        return identifier in self._items

    def __getitem__(self, identifier: str) -> Lesson:
        if isinstance(item := self._items[identifier], int):
            self._unpack(bisect_right(self._starts, item) - 1)
        return cast(Lesson, self._items[identifier])

    def values(self) -> ValuesView[Lesson]:
        return self.unpacked().values()

    def unpacked(self) -> Mapping[str, Lesson]:
        if self._parts:
            for number in list(self._parts):
                self._unpack(number)
            # Keyed by the lessons' own strings, so that no id is in memory twice.
            self._items = {each.id: each for each in cast(ValuesView[Lesson], self._items.values())}
        return cast(Mapping[str, Lesson], self._items)

    def boxes(self) -> Iterator[tuple[str, int]]:
        return ((each, item if isinstance(item, int) else item.box) for each, item in self._items.items())

    def stamped_with(self, word: str) -> list[Lesson]:
        for number, part in list(self._parts.items()):
            if word.encode() in part:
                self._unpack(number)
        made = cast(Iterator[Lesson], filterfalse(int.__instancecheck__, self._items.values()))
        return [each for each in made if word in each.stamp]

    def _unpack(self, number: int) -> None:
        with self._guard:
            if number in self._parts:
                self._items.update((row[0], Lesson._make(row)) for row in marshal.loads(self._parts[number]))
                del self._parts[number]
