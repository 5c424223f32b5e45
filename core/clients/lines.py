"""Streaming a JSON Lines file that may be huge, damaged, or still being written."""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

LINE_LIMIT = 64 * 2**20


class JsonLines:
    """Iterating gives each line's object, and raises OSError if the file cannot be read.

    start, offset  the bytes at which the latest line begins and ends
    skipped        how many lines were not JSON objects. An unfinished last line is left for next time
    """

    def __init__(self, path: "str | os.PathLike[str]", offset: int = 0) -> None:
        self.path = path
        self.start = self.offset = offset
        self.skipped = 0

    def __iter__(self) -> "Iterator[dict[str, Any]]":
        with open(self.path, "rb") as file:
            if self.offset > os.fstat(file.fileno()).st_size:
                self.offset = 0
            if self.offset:
                file.seek(self.offset)
            while line := file.readline(LINE_LIMIT):
                try:
                    value = json.loads(line.decode("utf-8-sig"))
                except (ValueError, RecursionError):
                    value = None
                if value is None and not line.endswith(b"\n") and len(line) < LINE_LIMIT:
                    return
                self.start, self.offset = self.offset, self.offset + len(line)
                if isinstance(value, dict):
                    yield value
                elif line.strip():
                    self.skipped += 1
