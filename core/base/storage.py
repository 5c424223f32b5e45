"""The hook's own small files. Parallel hooks share them, and none of them is worth an fsync."""

import marshal
import os
from binascii import crc32

from lessonloop.core.base import sharing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WRITE = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)


class _JsonOptions:
    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_int = int
    parse_float = parse_constant = float


def parse_json(data: bytes) -> "Any":
    """Importing `json` loads `re`, which nearly doubles our time, so its scanner is tried alone."""
    text = data.decode(errors="replace").lstrip("\ufeff \t\r\n")
    try:
        from _json import make_scanner

        return make_scanner(_JsonOptions)(text, 0)[0]  # type: ignore[arg-type]
    except Exception:
        # Either it is not JSON, or this Python has changed the scanner, which is private.
        import json

        return json.loads(text, strict=False)


def read(path: str, limit: int = -1) -> bytes:
    """Empty for a file that does not exist."""
    try:
        with open(path, "rb") as file:
            return file.read(min(limit, os.fstat(file.fileno()).st_size + 1))
    except (FileNotFoundError, NotADirectoryError):
        return b""


def _opened(path: str, flags: int) -> int:
    try:
        return os.open(path, _WRITE | flags, 0o600)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return os.open(path, _WRITE | flags, 0o600)


def append(path: str, data: bytes) -> None:
    with open(_opened(path, os.O_APPEND), "wb") as file:
        sharing.append(file.fileno(), data)


def claim(path: str) -> bool:
    """Creates an empty file. Of all who try at once, one gets True."""
    try:
        os.close(_opened(path, os.O_EXCL))
    except FileExistsError:
        return False
    return True


def discard(path: str) -> None:
    try:  # noqa: SIM105 (contextlib is not loaded from Python 3.12 on)
        os.unlink(path)
    except OSError:
        pass


def replace(path: str, data: bytes) -> None:
    draft = f"{path}.{os.getpid()}.new"
    try:
        with open(_opened(draft, os.O_TRUNC), "wb") as file:
            file.write(data)
        sharing.retry_while_locked(lambda: os.replace(draft, path))
    except OSError:
        discard(draft)
        raise


def checksum(data: bytes | memoryview) -> bytes:
    return b"%08x%08x" % (len(data), crc32(data))


def save(path: str, value: "Any") -> None:
    data = marshal.dumps(value)
    replace(path, checksum(data) + data)


def load(path: str) -> "Any":
    """None for a file that is missing or damaged in any way."""
    try:
        stored = memoryview(read(path))
        return marshal.loads(stored[16:]) if stored[:16] == checksum(stored[16:]) else None
    except (OSError, ValueError, EOFError):
        return None


def file_name(text: str) -> str:
    """A name that is safe on every file system, and different for different `text`."""
    plain = "".join(
        letter for letter in text[:40] if letter.isascii() and (letter.isalnum() or letter == "-")
    )
    return f"{plain}-{crc32(text.encode(errors='replace')):08x}"


def files_in(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    except OSError:
        return []


def read_end(path: str, size: int = 30_000) -> str:
    """Of a long output that a client saved apart: a test summary stands at its end. Empty if it is gone."""
    try:
        if not os.path.isfile(path):
            return ""
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - size))
            return file.read(size).decode(errors="replace")
    except OSError:
        return ""


def ends_of(path: "str | os.PathLike[str]", size: int) -> bytes:
    """A checksum of both ends of a file's first `size` bytes. It stays the same while the file only grows."""
    with open(path, "rb") as file:
        start = file.read(min(size, 4096))
        file.seek(max(0, size - 4096))
        return checksum(start + file.read(min(size, 4096)))
