"""The last rows of a transcript, for what a client's payload leaves out. On the hook path."""

from lessonloop.core.base.storage import parse_json, read_end
from lessonloop.core.clients.tools import Fields, table

_SIZES = (2**15, 2**21)
"""How much of the end is read at first, and at most."""


def last_line(path: str, *marks: str) -> str:
    """The latest line that has one of `marks`; empty if none is near the end."""
    for size in _SIZES:
        text = read_end(path, size)
        at = max(text.rfind(mark) for mark in marks)
        start = text.rfind("\n", 0, max(at, 0)) + 1
        is_all = len(text.encode(errors="replace")) < size
        if at >= 0 and (start or is_all):
            return text[start:].partition("\n")[0]
        if is_all:
            break
    return ""


def last_row(path: str, *marks: str) -> Fields:
    line = last_line(path, *marks)
    try:
        return table(parse_json(line.encode(errors="replace"))) if line else {}
    except (ValueError, RecursionError):
        return {}
