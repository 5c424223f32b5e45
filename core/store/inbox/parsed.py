"""A large inbox is parsed once, and after that only what is appended. A tick changes no lesson."""

import os
from contextlib import suppress

from lessonloop.core.base import storage
from lessonloop.core.store.inbox import parse
from lessonloop.core.store.inbox.lesson import Lesson

_WORTH_KEEPING = 256 * 2**10


class ParsedInbox:
    def __init__(self, project: str, cache: str) -> None:
        self._project = project
        self._cache = cache
        self._size = self._saved_size = 0
        self._checksum = b""
        self.contents = parse.Contents()

    def update(self, data: bytes) -> None:
        if not self._size and len(data) > _WORTH_KEEPING:
            self._restore()
        unticked = memoryview(data.replace(b"\n- [x] ", b"\n- [ ] "))
        is_known = storage.checksum(unticked[: self._size]) == self._checksum
        if is_known and len(data) == self._size:
            return
        self.contents = parse.parse_inbox(
            self._project, data, self.contents if is_known else None, self._size
        )
        self._size, self._checksum = len(data), storage.checksum(unticked)
        self._saved_size = self._saved_size if is_known else 0
        if self._size - self._saved_size > _WORTH_KEEPING:
            self._save()

    def _save(self) -> None:
        self._saved_size = self._size
        fields = vars(self.contents) | {"lessons": list(map(tuple, self.contents.lessons.values()))}
        with suppress(OSError):
            storage.save(self._cache, (_code_version(), self._size, self._checksum, fields))

    def _restore(self) -> None:
        stored = storage.load(self._cache)
        if stored and stored[0] == _code_version():
            _, self._size, self._checksum, fields = stored
            lessons = {row[0]: Lesson._make(row) for row in fields["lessons"]}
            self.contents, self._saved_size = parse.Contents(**fields | {"lessons": lessons}), self._size


def _code_version() -> int:
    return os.stat(parse.__file__).st_mtime_ns
