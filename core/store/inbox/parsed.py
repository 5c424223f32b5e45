"""A large inbox is parsed once, and after that only what is appended. A tick changes no lesson."""

import os
from binascii import crc32
from contextlib import suppress

from lessonloop.core.base import storage
from lessonloop.core.store.inbox import packed, parse

_WORTH_KEEPING = _PIECE = 256 * 2**10


class ParsedInbox:
    def __init__(self, project: str, cache: str) -> None:
        self._project = project
        self._cache = cache
        self._size = self._saved_size = 0
        self._checksum = 0
        self.contents = parse.Contents()

    def update(self, data: bytes) -> None:
        if not self._size and len(data) > _WORTH_KEEPING:
            self._restore()
        is_known = 0 < self._size <= len(data) and _checksum(data, self._size) == self._checksum
        if is_known and len(data) == self._size:
            return
        self.contents = parse.parse_inbox(
            self._project, data, self.contents if is_known else None, self._size
        )
        self._size, self._checksum = len(data), _checksum(data, len(data))
        self._saved_size = self._saved_size if is_known else 0
        if self._size - self._saved_size > _WORTH_KEEPING:
            self._save()

    def _save(self) -> None:
        self._saved_size = self._size
        fields = vars(self.contents) | {"lessons": self.contents.lessons.packed()}
        with suppress(OSError):
            storage.save(self._cache, (_code_version(), self._size, self._checksum, fields))

    def _restore(self) -> None:
        stored = storage.load(self._cache)
        if stored and stored[0] == _code_version():
            _, self._size, self._checksum, fields = stored
            lessons = packed.Lessons(fields["lessons"])
            self.contents, self._saved_size = parse.Contents(**fields | {"lessons": lessons}), self._size


def _checksum(data: bytes, size: int) -> int:
    """Of the first `size` bytes, as if no box were ticked. In pieces, which spares a copy of it all."""
    checksum = start = 0
    while start < size:
        end = data.find(b"\n", start + _PIECE, size)
        end = size if end < 0 else end
        checksum, start = crc32(data[start:end].replace(b"\n- [x] ", b"\n- [ ] "), checksum), end
    return checksum


def _code_version() -> int:
    return max(os.stat(path).st_mtime_ns for path in (__file__, packed.__file__, parse.__file__))
