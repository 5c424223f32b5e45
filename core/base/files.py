"""Users' text files: read with LF line ends, written back whole or not at all, in their own form."""

import codecs
import errno
import json
import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.sharing import append, retry_while_locked

FILE_LIMIT = 64 * 2**20
SAVE_AS_UTF8 = "Save it as UTF-8."

State = TypeVar("State")

_LINE_END = re.compile(r"\r\n?|\n")
_ADVICE = {errno.ENOSPC: " Free some space and try again.", errno.EROFS: " The disk is read-only."}
if os.name == "nt":
    _ADVICE[errno.EACCES] = " Close any program that has it open, and try again."


@contextmanager
def explain_os_errors(verb: str, path: Path) -> Iterator[None]:
    """Turns the system's error into a message that names the file."""
    try:
        yield
    except OSError as error:
        advice = _ADVICE.get(error.errno or 0, "")
        raise Refusal(f"Cannot {verb} {path}: {error.strerror or error}.{advice}") from error


def too_large(path: Path, limit: int) -> Refusal:
    return Refusal(f"{path} is larger than the limit of {limit // 2**20} MB. Move old entries out.")


def read_bytes(path: Path, limit: int = FILE_LIMIT) -> bytes | None:
    """None for a file that does not exist."""
    with explain_os_errors("read", path), suppress(FileNotFoundError):
        if path.stat().st_size > limit:
            raise too_large(path, limit)
        return retry_while_locked(path.read_bytes)
    return None


def decode(data: bytes, source: Path | str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{source} is not UTF-8 (line {line}). {SAVE_AS_UTF8}") from None
    if "\0" in text:
        raise Refusal(f"{source} holds NUL bytes, as UTF-16 does. {SAVE_AS_UTF8}")
    return text


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def require_writable(path: Path) -> None:
    # Replacing a file needs no permission on it, so its read-only mark must be honoured here.
    existing = next(place for place in (path, *path.parents) if os.path.exists(place))
    if not os.access(existing, os.W_OK):
        raise Refusal(f"{existing} is read-only. Make it writable and try again.")


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{target.name}.lessonloop-new")


def discard_draft(path: Path) -> None:
    """Removes what a process that was killed while writing `path` left beside it."""
    with suppress(OSError):
        _draft_of(path.resolve()).unlink()


def write_bytes(path: Path, data: bytes | None) -> None:
    """Replaces the file in one step, through any link and keeping its mode. None removes it."""
    target = path.resolve()
    draft = _draft_of(target)
    with explain_os_errors("write", path):
        if data is None:
            retry_while_locked(lambda: target.unlink(missing_ok=True))
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                # Windows' only mode is read-only, and a draft with it could never be removed.
                if os.name != "nt":
                    with suppress(FileNotFoundError):
                        draft.chmod(stat.S_IMODE(target.stat().st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            retry_while_locked(lambda: os.replace(draft, target))
        finally:
            discard_draft(target)


def read_state(path: Path, parse: Callable[[Any], State], default: State) -> State:
    """One of our own JSON files. One that is missing, damaged or of another shape gives `default`."""
    with suppress(Refusal, ValueError, TypeError, KeyError, AttributeError, OSError):
        return parse(json.loads(read_bytes(path) or b""))
    return default


def write_state(path: Path, value: object) -> None:
    write_bytes(path, json.dumps(value, default=_in_iso, indent=1).encode())


def _in_iso(moment: date) -> str:
    return moment.isoformat()


def stamp_of(path: str | Path) -> tuple[int, int] | None:
    """Changes when the file does; None while there is none."""
    with suppress(OSError):
        found = os.stat(path)
        return found.st_mtime_ns, found.st_size
    return None


def size_of(path: Path) -> int:
    """0 while there is no file."""
    stamp = stamp_of(path)
    return stamp[1] if stamp else 0


def append_lines(path: Path, text: str, *, durable: bool = False) -> None:
    """Appends in one write, on a line of its own and with the file's line ends."""
    with explain_os_errors("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with retry_while_locked(lambda: path.open("a+b", buffering=0)) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 4096))
            tail = file.read().removeprefix(codecs.BOM_UTF8)
            lines = ("\n" if tail[-1:] not in (b"", b"\n") else "") + text + "\n"
            append(file.fileno(), lines.replace("\n", "\r\n" if b"\r\n" in tail else "\n").encode())
            if durable:
                os.fsync(file.fileno())


@dataclass(frozen=True)
class TextFile:
    path: Path
    data: bytes | None

    @classmethod
    def read(cls, path: Path, limit: int = FILE_LIMIT) -> "TextFile":
        return cls(path, read_bytes(path, limit))

    @cached_property
    def _as_saved(self) -> str:
        return decode(self.data or b"", self.path)

    @cached_property
    def text(self) -> str:
        return with_lf(self._as_saved)

    def encoded(self, text: str) -> bytes:
        """`text` with this file's BOM, and with each kept line's own line end."""
        bom = codecs.BOM_UTF8 if (self.data or b"").startswith(codecs.BOM_UTF8) else b""
        ends = _LINE_END.findall(self._as_saved) if "\r" in self._as_saved else ["\n"]
        counts = Counter(ends)
        usual = counts.most_common(1)[0][0]
        if len(counts) == 1:
            return bom + text.replace("\n", usual).encode()
        return bom + _with_mixed_ends(self.text, ends, text, usual).encode()

    def save(self, text: str | None) -> "TextFile":
        """Writes `text` (None removes the file), unless someone else has written since we read."""
        data = None if text is None else self.encoded(text)
        if data != self.data:
            require_writable(self.path)
            if read_bytes(self.path) != self.data:
                raise Refusal(f"{self.path} changed while it was being saved. Try again.")
            write_bytes(self.path, data)
        return TextFile(self.path, data)


def _shared(one: list[str], other: list[str]) -> int:
    """How many lines the two start with alike."""
    differing = (
        at for at, (line, other_line) in enumerate(zip(one, other, strict=False)) if line != other_line
    )
    return next(differing, min(len(one), len(other)))


def _with_mixed_ends(old: str, old_ends: list[str], new: str, usual: str) -> str:
    from difflib import SequenceMatcher

    old_lines, lines = old.split("\n"), new.split("\n")
    # The differ is slow on repeated lines, and most changes are appends: it sees only what differs.
    head = _shared(old_lines[:-1], lines[:-1])
    tail = _shared(old_lines[head:][::-1], lines[head:][::-1])
    old_ends = [*old_ends, usual]
    ends = old_ends[:head] + [usual] * (len(lines) - head - tail) + old_ends[len(old_ends) - tail :]
    matcher = SequenceMatcher(None, old_lines[head : len(old_lines) - tail], lines[head : len(lines) - tail])
    for _, old_start, old_stop, start, stop in matcher.get_opcodes():
        kept = old_ends[head + old_start : head + old_stop][: stop - start]
        ends[head + start : head + start + len(kept)] = kept
    return "".join(line + end for line, end in zip(lines, [*ends[:-1], ""], strict=True))
