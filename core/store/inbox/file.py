"""An inbox on disk. Agents append to it without a lock, so it is never rewritten."""

import os
import threading
from collections.abc import Container, Iterable
from pathlib import Path

from lessonloop.core.base.files import append_lines, explain_os_errors, read_bytes, require_writable
from lessonloop.core.store.inbox.lesson import Lesson, as_item
from lessonloop.core.store.inbox.parse import Contents, parse_inbox

_OPEN, _TICKED = ord(" "), ord("x")
_EMPTY_BOXES = (_OPEN, "\xa0".encode()[0])


class Inbox:
    def __init__(self, project: str, path: Path) -> None:
        self.project = project
        self.path = path
        self._data = bytearray()
        self._contents = Contents()
        self._guard = threading.RLock()

    def read(self) -> Contents:
        """The file as it is now. It is parsed again only if someone else has changed it."""
        with self._guard:
            return self._parsed(read_bytes(self.path) or b"")

    def _parsed(self, data: bytes) -> Contents:
        if data != self._data:
            self._data, self._contents = bytearray(data), parse_inbox(self.project, data)
        return self._contents

    def unticked(self, also: Container[str] = (), among: Iterable[str] | None = None) -> list[Lesson]:
        """The lessons with an empty box, and those in `also`."""
        with self._guard:
            lessons = self.read().lessons
            chosen = (
                lessons.values() if among is None else [lessons[each] for each in among if each in lessons]
            )
            return [
                lesson for lesson in chosen if self._data[lesson.box] in _EMPTY_BOXES or lesson.id in also
            ]

    def problems(self) -> list[str]:
        """What the last read found."""
        return [f"{self.path}: line {line} {problem}." for line, problem in self._contents.problems]

    def create(self) -> None:
        with explain_os_errors("create", self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch()

    def append(self, stamped_texts: Iterable[tuple[str, str]]) -> None:
        items = [as_item(text, stamp) for text, stamp in stamped_texts]
        if items:
            require_writable(self.path)
            append_lines(self.path, "\n".join(items))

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
            lessons = self._parsed(file.read()).lessons
            for box in (lessons[each].box for each in ids if each in lessons):
                # A Cyrillic х or a no-break space takes two bytes and cannot be flipped. The log still knows.
                if self._data[box] < 0x80:
                    file.seek(box)
                    file.write(bytes([mark]))
                    self._data[box] = mark
            file.flush()
            os.fsync(file.fileno())
