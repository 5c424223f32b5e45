"""The little Markdown structure that we rely on, and keeping users' text from becoming structure.

All text here has LF line ends; `core.files` restores a file's own.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

# Editors and web pages swap these for their look-alikes, so every reader builds its patterns from them.
SPACE = r"[ \t\xa0\u202f]"
DASH = r"[-‐‑‒–—−]"
BULLET = rf"(?:[-*+•]|\d{{1,9}}[.)]){SPACE}++"

FENCE = re.compile(r"[ \t]*+(`{3,}+(?=[^`]*+$)|~{3,}+)\s*+(.*\S|)")
HEADING = re.compile(rf" {{0,3}}(#{{1,6}})(?:{SPACE}+(.*)|$)")
RULE = re.compile(rf" {{0,3}}([-*_=])(?:{SPACE}*\1){{2,}}{SPACE}*$")

MACHINE_FENCE = "toml lessonloop"

# Fences longer than this do not nest. It bounds how often a file of unclosed ones is read through.
_NESTING_FENCE = 12
_MARKS = frozenset("#<`~")
_BOLD_START = re.compile(rf"{SPACE}*(?:{BULLET})?(?=\*\*|__)")
_LABEL = re.compile(r"(\*\*|__).{1,80}?(?:[.:]\1|\1[.:])")
_BLOCK_START = re.compile(r"[^\S\n]*(?=#{1,6}(?:\s|$)|<!--|```|~~~|[-=]+\s*$|(?:[-*_=]\s*){3,}$)")
# C0 and C1 controls but for tab and line feed, and the marks that reorder what follows them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Line(NamedTuple):
    start: int
    text: str
    literal: bool
    """Part of a code fence or a comment, where nothing counts as structure."""
    opens: bool = False
    """The first line of one."""


def opens_block(line: str) -> bool:
    start = line.lstrip()[:4]
    return start == "<!--" or (start[:3] in ("```", "~~~") and FENCE.match(line) is not None)


def is_machine_fence(line: str) -> bool:
    fence = FENCE.match(line)
    return fence is not None and fence[2].lower().split() == MACHINE_FENCE.split()


def starts_structure(line: str) -> re.Match[str] | None:
    """What stands before the mark, if `line` could start a heading, a field, a rule or a block."""
    return _BLOCK_START.match(line) or _BOLD_START.match(line)


def block_end(lines: Sequence[str], first: int) -> int | None:
    """The last line of the fence or comment that opens at `first`; None if it is never closed."""
    opening = FENCE.match(lines[first])
    for index in range(first if opening is None else first + 1, len(lines)):
        line = lines[index]
        if opening is None:
            if index > first and "<!--" in line:
                return None
            # In the midst of a later line it is the arrow of a lesson, written below a comment left open.
            if "-->" in line and (index == first or "-->" in (line.lstrip()[:3], line.rstrip()[-3:])):
                return index
        elif opening[1][:_NESTING_FENCE] in line and (other := FENCE.match(line)):
            # A second opening means that the first was left open: it must not swallow the file.
            is_another = other[2] or opening[1] not in other[1] or _is_under_a_bullet(lines, first, index)
            return None if is_another else index
    return None


def _is_under_a_bullet(lines: Sequence[str], first: int, index: int) -> bool:
    """Whether the line at `index` is indented under a list item that starts below `first`."""
    inner = indent_of(lines[first]) + 2
    above = (lines[at] for at in range(index, first, -1))
    outer = next((line for line in above if line.strip() and indent_of(line) < inner), "")
    return re.match(BULLET, outer.lstrip()) is not None


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def scan(text: str) -> Iterator[Line]:
    """Every line with its offset. An unclosed fence or comment hides nothing."""
    lines = text.split("\n")
    start, literal_through = 0, -1
    for index, line in enumerate(lines):
        end = block_end(lines, index) if index > literal_through and opens_block(line) else None
        if end is not None:
            literal_through = end
        yield Line(start, line, index <= literal_through, end is not None)
        start += len(line) + 1


def headings(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each heading that `scan` would show outside literal text, with its offset. It passes over the prose."""
    lines = text.split("\n")
    lengths, literal_through = list(accumulate(map(len, lines), initial=0)), -1
    for index in [at for at, line in enumerate(lines) if line.lstrip()[:1] in _MARKS]:
        if index <= literal_through:
            continue
        if heading := HEADING.match(lines[index]):
            yield lengths[index] + index, heading
        elif opens_block(lines[index]):
            literal_through = block_end(lines, index) or index


def is_short_comment(line: Line) -> bool:
    """A comment of one line, such as those that keep undone numbers taken."""
    return line.opens and line.text.lstrip().startswith("<!--") and "-->" in line.text


def cells_of(row: str) -> list[str]:
    """A table's row, cut at each bar that is not escaped."""
    return re.split(r"(?<!\\)\|", row)


def printable(text: str) -> str:
    """`text` with nothing that a terminal would obey."""
    return _CONTROLS.sub(_picture, text.replace("\r\n", "\n").replace("\r", "\n"))


def _picture(control: re.Match[str]) -> str:
    code = ord(control[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, width: int) -> str:
    """One line of at most `width` characters, that shows the cut and keeps both ends."""
    line = one_line(text)
    if len(line) <= width:
        return line
    tail = width // 3
    # Each cut moves to the nearest space, unless that is a long word away.
    start = re.sub(r"(?<=\S) \S{0,14}$", "", line[: width - tail - 2])[: width - tail - 3]
    end = re.sub(r"^\S{0,14} (?=\S)", "", line[-tail - 1 :])[-tail:]
    return f"{start.rstrip()} … {end.lstrip()}"


def as_text(text: str, is_field: Callable[[str], object], indent: str = "") -> str:
    """`text`, to be put after a label or a bullet, with no line that could start a heading or a field.

    `is_field` tells the lines that the file's reader takes for its own fields. Only those get a backslash.
    """
    first, *rest = printable(text).strip().split("\n")
    if FENCE.match(first):
        first, rest = "", [first, *rest]
    lines = [first.rstrip()]
    for line in scan("\n".join(rest)) if rest else ():
        body = line.text
        if line.opens and is_machine_fence(body):
            # Quoted in a lesson, a trigger is an example. It must not arm a class.
            body += " (quoted)"
        elif (not line.literal or is_short_comment(line)) and (marker := starts_structure(body)):
            marked = body[marker.end() :]
            if _BLOCK_START.match(body) or is_field(body):
                body = f"{marker[0]}\\{marked}"
            elif not (indent or body[0].isspace()) and (_LABEL.match(marked) or not lines[-1]):
                # At the margin, any bold label would end the field that it stands in.
                body = f"  {body}"
        lines.append(indent + body if body.strip() else "")
    return "\n".join(lines)


def as_title(text: str, width: int = 200) -> str:
    """`text` as the rest of a heading's line."""
    return shorten(text, width).replace("<!--", "<\\!--")


def gap_after(text: str) -> str:
    """The line ends that `text` lacks for a new paragraph to follow it."""
    if not text:
        return ""
    return "\n" * max(0, 2 - (len(text) - len(text.rstrip("\n"))))
