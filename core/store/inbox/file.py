"""An inbox on disk. Agents append to it without a lock, so it is never rewritten."""

import io
import os
import threading
from binascii import crc32
from collections.abc import Iterable, Set
from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import storage
from lessonloop.core.base.files import (
    FILE_LIMIT,
    append_lines,
    explain_os_errors,
    require_writable,
    size_of,
    too_large,
)
from lessonloop.core.base.sharing import retry_while_locked
from lessonloop.core.store.inbox.lesson import Lesson, as_item
from lessonloop.core.store.inbox.packed import Lessons
from lessonloop.core.store.inbox.parse import Contents, lesson_id, parse_inbox
from lessonloop.core.store.inbox.parsed import ParsedInbox

_OPEN, _TICKED = ord(" "), ord("x")
_EMPTY_BOXES = (_OPEN, "\xa0".encode()[0])
_PIECE = 2**16
_LATEST_BYTES = 64 * 2**10


class Inbox:
    def __init__(self, project: str, path: Path, cache: Path) -> None:
        self.project = project
        self.path = path
        self._checksums: list[tuple[int, int]] | None = None
        self._ticked: set[str] = set()
        self._parsed_file = ParsedInbox(project, str(cache / storage.file_name(f"{project} {path}")))
        self._guard = threading.RLock()

    def read(self) -> Contents:
        """The file as it is now. It is parsed again only if someone else has changed it."""
        with self._guard:
            with (
                explain_os_errors("read", self.path),
                suppress(FileNotFoundError),
                retry_while_locked(lambda: self.path.open("rb")) as file,
            ):
                return self._parsed(file)
            return self._parsed(io.BytesIO())

    def _parsed(self, file: io.BufferedIOBase) -> Contents:
        """Only the file's checksum is kept, as a large one would be in memory twice."""
        if file.seek(0, os.SEEK_END) > FILE_LIMIT:
            raise too_large(self.path, FILE_LIMIT)
        if self._checksums is None or self._checksums != _checksums(file):
            self._checksums = None
            file.seek(0)
            data = file.read()
            self._parsed_file.update(data)
            boxes = self._parsed_file.contents.lessons.boxes()
            self._ticked = {each for each, box in boxes if data[box] not in _EMPTY_BOXES}
            self._checksums = _checksums(io.BytesIO(data))
        return self._parsed_file.contents

    def unticked_ids(self, also: Set[str] = frozenset()) -> tuple[list[str], Lessons]:
        """The ids of those with an empty box and of those in `also`; and all lessons, as read just then."""
        with self._guard:
            lessons = self.read().lessons
            return list(filterfalse((self._ticked - also).__contains__, lessons)), lessons

    def has_unticked(self, ids: Set[str]) -> bool:
        with self._guard:
            lessons = self.read().lessons
            return all(each in lessons and each not in self._ticked for each in ids)

    def unticked(self) -> list[Lesson]:
        ids, lessons = self.unticked_ids()
        return [lessons[each] for each in ids]

    def _part(self, start: int, end: int) -> tuple[bytes, Iterable[Lesson]]:
        with explain_os_errors("read", self.path), self.path.open("rb") as file:
            file.seek(start)
            data = file.read(end - start)
        return data, parse_inbox(self.project, data).lessons.values()

    def unticked_from(self, start: int, end: int) -> list[Lesson]:
        """Among the items between two byte offsets."""
        data, lessons = self._part(start, end)
        return [lesson for lesson in lessons if data[lesson.box] in _EMPTY_BOXES]

    def latest(self) -> list[tuple[Lesson, bool]]:
        """The last few hundred lessons, each with whether its box is empty. It reads no more."""
        size = size_of(self.path)
        data, lessons = self._part(max(0, size - _LATEST_BYTES), size) if size else (b"", ())
        return [(lesson, data[lesson.box] in _EMPTY_BOXES) for lesson in lessons]

    def twins_of(self, identifier: str) -> int:
        """How many other items were identical to that one at the last read."""
        lessons = self._parsed_file.contents.lessons
        if (lesson := lessons.get(identifier)) is None:
            return 0
        return next(
            n for n in count() if lesson_id(self.project, lesson.text, lesson.stamp, n + 1) not in lessons
        )

    def problems(self) -> list[str]:
        """What the last read found."""
        return [
            f"{self.path}: line {line} {problem}." for line, problem in self._parsed_file.contents.problems
        ]

    def create(self) -> None:
        with explain_os_errors("create", self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch()

    def append(self, stamped_texts: Iterable[tuple[str, str]]) -> None:
        items = [as_item(text, stamp) for text, stamp in stamped_texts]
        if items:
            require_writable(self.path)
            text = "\n".join(items)
            if size_of(self.path) + len(text.encode()) + text.count("\n") + 4 > FILE_LIMIT:
                raise Refusal(
                    f"{self.path} would pass the limit of {FILE_LIMIT // 2**20} MB, so nothing was added. "
                    "Move old entries out."
                )
            append_lines(self.path, text)

    def restore(self, lessons: Iterable[tuple[str, str, str]]) -> None:
        """Appends again those of these lessons (id, text, stamp) that were cleared out of the file."""
        present = self.read().lessons
        # One that comes back with its secret masked has another id.
        alike = {(lesson.text, lesson.stamp) for lesson in present.values()}
        self.append(
            (text, stamp)
            for each, text, stamp in lessons
            if each not in present and (text, stamp) not in alike
        )

    def tick(self, ids: Iterable[str], ticked: bool = True) -> None:
        """Flips one byte for each of these lessons, where it stands now. One that is gone is passed over."""
        if not os.path.exists(self.path):
            return
        mark = _TICKED if ticked else _OPEN
        with self._guard, explain_os_errors("write", self.path), self.path.open("r+b") as file:
            lessons = self._parsed(file).lessons
            for lesson in (lessons[each] for each in ids if each in lessons):
                number, at = divmod(lesson.box, _PIECE)
                file.seek(lesson.box - at)
                piece = bytearray(file.read(_PIECE))
                # A Cyrillic х or a no-break space takes two bytes and cannot be flipped. The log still knows.
                if at < len(piece) and piece[at] < 0x80:
                    file.seek(lesson.box)
                    file.write(bytes([mark]))
                    (self._ticked.add if ticked else self._ticked.discard)(lesson.id)
                    # What someone has just appended to this piece must still count as a change.
                    if self._checksums and self._checksums[number] == (len(piece), crc32(piece)):
                        piece[at] = mark
                        self._checksums[number] = len(piece), crc32(piece)
                    else:
                        self._checksums = None
            file.flush()
            os.fsync(file.fileno())


def _checksums(file: io.BufferedIOBase) -> list[tuple[int, int]]:
    file.seek(0)
    return [(len(piece), crc32(piece)) for piece in iter(lambda: file.read(_PIECE), b"")]
