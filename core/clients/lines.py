"""Streaming a JSON Lines file that may be huge, damaged, or still being written."""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

Row = dict[str, "Any"]

LINE_LIMIT = 64 * 2**20
DOCUMENT_LIMIT = 128 * 2**20
_BUFFER = 2**18
_BOM = b"\xef\xbb\xbf"


def parse(line: bytes) -> object:
    return json.loads(line.decode("utf-8-sig"))


class JsonLines:
    """Iterating gives each line's object, and raises OSError if the file cannot be read.

    A file that is one indented JSON object counts as one line.

    start, offset  the bytes at which the latest line begins and ends
    skipped        how many lines were not JSON objects
    is_growing     the last line is unfinished. It is left for next time
    """

    def __init__(self, path: "str | os.PathLike[str]", offset: int = 0) -> None:
        self.path = path
        self.start = self.offset = offset
        self.skipped = 0
        self.is_growing = False
        self.parse: Callable[[bytes], object] = parse

    def __iter__(self) -> "Iterator[Row]":
        parse_line = self.parse
        with open(self.path, "rb", _BUFFER) as file:
            size = os.fstat(file.fileno()).st_size
            if self.offset > size:
                self.offset = 0
            if self.offset:
                file.seek(self.offset)
            while line := file.readline(LINE_LIMIT):
                if not self.offset and line.removeprefix(_BOM).strip() == b"{":
                    if size > DOCUMENT_LIMIT:
                        raise OSError(f"one JSON document can have at most {DOCUMENT_LIMIT // 2**20} MB")
                    file.seek(0)
                    line = file.read()
                try:
                    values = [parse_line(line)]
                except (ValueError, RecursionError):
                    if not line.endswith(b"\n") and len(line) < LINE_LIMIT:
                        self.is_growing = bool(line.strip())
                        return
                    values = self._parted(line)
                self.start = self.offset
                self.offset += len(line)
                for value in values:
                    if isinstance(value, dict):
                        yield value
                    elif line.strip():
                        self.skipped += 1

    def _parted(self, line: bytes) -> list[object]:
        """Claude Code at times leaves out the line break between two objects."""
        parts = line.replace(b'}{"', b'}\n{"').splitlines()
        try:
            return list(map(self.parse, parts)) if parts[1:] else [None]
        except (ValueError, RecursionError):
            return [None]
