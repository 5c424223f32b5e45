"""Reading an inbox item by item, so that one bad append hides no other."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from textwrap import dedent

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.markdown import BULLET, DASH, HEADING, SPACE, block_end, opens_block
from lessonloop.core.store.inbox.lesson import BOX, LESSON_LIMIT, Lesson, is_nothing
from lessonloop.core.store.inbox.packed import Lessons

_USUAL = ("- [ ] ", "- [x] ")
_ITEM = re.compile(rf"( {{0,3}}){BULLET}(?:{BOX}(?:{SPACE}+|$|(?=[^(\[:])))?")
_ALMOST_AN_ITEM = re.compile(rf"\s*+(?:{BULLET}|[*+•]|{DASH})?\s*+\[\s*+\]\s*+[^(\[:]")
_CODE_OR_GLUE = re.compile(r"`[^`\n]*`|(?<=[^\s\"'«(\\])(- \[[ xX]\] )")
_OUR_STAMP = re.compile(r"<!-- (?=[^<>\n]*source=)[^<>\n]* -->")
# UTF-16 leaves its last NUL, and PowerShell a BOM, at the start of the next append.
# A coloured `echo` leaves its codes there.
_LEFTOVER = re.compile(rb"\A(?:\0|\xef\xbb\xbf|\x1b\[[\d;]*m)+")


@dataclass
class Contents:
    lessons: Lessons = field(default_factory=Lessons)
    """Ticked ones included."""
    problems: list[tuple[int, str]] = field(default_factory=list)
    """Line numbers, and what is wrong there."""
    heading_day: tuple[int, str] = (0, "")
    """The level and the date of the dated heading in force where the reading stands."""


def lesson_id(project: str, text: str, stamp: str, twins_above: int = 0) -> str:
    return hashlib.sha256(f"{project}\n{text}\n{stamp}\n{twins_above}".encode()).hexdigest()[:12]


def parse_inbox(project: str, data: bytes, known: Contents | None = None, start: int = 0) -> Contents:
    """`known` is what the first `start` bytes hold. If only whole items follow, just those are parsed."""
    if known and not known.problems and data.startswith(b"\n- [", start - 1):
        rest = _Reader(project, data, start, replace(known, lessons=known.lessons.copy(), problems=[])).read()
        if not rest.problems:
            return rest
    return _Reader(project, data, 0, Contents()).read()


class _Reader:
    def __init__(self, project: str, data: bytes, start: int, contents: Contents) -> None:
        self.project = project
        self.contents = contents
        self.twins: dict[str, int] = {}
        self.lines: list[str] = []
        self.starts: list[int] = []
        self._decode(data, start)

    def _decode(self, data: bytes, start: int) -> None:
        end, reported = start, False
        for raw in data[start:].splitlines(keepends=True):
            end += len(raw)
            if raw[0] in b"\0\xef\x1b":
                raw = _LEFTOVER.sub(b"", raw)
            try:
                line = raw.decode().rstrip()
            except UnicodeDecodeError:
                line = "\0"
            if "\0" in line:
                if not reported:
                    self._report(len(self.lines), "is not UTF-8, so it is left out. Save it as UTF-8")
                # An unreadable item keeps its indented lines; an unreadable line in an item does not end it.
                line = "  \ufffd" if raw.startswith((b"  ", b"\t")) else "- \ufffd"
                reported = b"\0" in raw
            elif line:
                reported = False
            self.lines.append(line)
            self.starts.append(end - len(raw))

    def _report(self, index: int, problem: str) -> None:
        self.contents.problems.append((index + 1, problem))

    def _report_if_meant_as_one(self, index: int) -> None:
        if _ALMOST_AN_ITEM.match(self.lines[index]):
            self._report(index, "is no task item, so it is left out. Start the line with `- [ ] `")

    def read(self) -> Contents:
        index = 0
        while index < len(self.lines):
            line, following = self.lines[index], index + 1
            if line.startswith(_USUAL) and self._stands_alone(index):
                self._add(index, line[6:], self.starts[index] + 3)
            elif item := _ITEM.match(line):
                following = self._item_end(index, len(item[1]))
                if not item[2]:
                    self._report_if_meant_as_one(index)
                self._take(index, following, item.end() if item[2] else 0, item.start(2))
            elif opens_block(line):
                if (last := block_end(self.lines, index)) is None:
                    self._report(index, "opens a code fence or comment that is never closed")
                else:
                    index, following = last, last + 1
                self._take(index, following, self.lines[index].rfind("-->") + 1)
            else:
                self._note_heading(line)
                self._report_if_meant_as_one(index)
                self._take(index, following, 0)
            index = following
        self.contents.problems.sort()
        return self.contents

    def _note_heading(self, line: str) -> None:
        """A date holds until the next heading of its own level, or of a higher one."""
        if heading := HEADING.match(line):
            level, day = len(heading[1]), find_date(line)
            if day or level <= self.contents.heading_day[0]:
                self.contents.heading_day = (level, str(day)) if day else (0, "")

    def _stands_alone(self, index: int) -> bool:
        """Nearly every item is one line with another right below it, and the start waits for them all."""
        lines = self.lines
        return (
            index + 1 < len(lines) and lines[index + 1].startswith("- ") and lines[index].find("- [", 1) < 0
        )

    def _item_end(self, first: int, indent: int) -> int:
        deeper = (" " * (indent + 2), "\t", "\xa0")
        end = first + 1
        for index in range(end, len(self.lines)):
            line = self.lines[index]
            if line.startswith(deeper) or (line.startswith(" " * (indent + 1)) and not _ITEM.match(line)):
                end = index + 1
            elif line:
                break
        return end

    def _glued(self, first: int, end: int, column: int) -> Iterator[tuple[int, int, int]]:
        """Where appends landed on a line that had no line end: each one's line, first column and last."""
        if not any(line.find("- [", 1) > 0 for line in self.lines[first:end]):
            return
        # What we wrote ourselves is whole up to its stamp, whatever it quotes.
        start = (first, column)
        for index in range(first, end):
            for stamp in _OUR_STAMP.finditer(self.lines[index]):
                start = max(start, (index, stamp.end()))
        for index in range(start[0], end):
            for found in _CODE_OR_GLUE.finditer(self.lines[index], start[1] if index == start[0] else 0):
                if found[1]:
                    yield index, found.start(), found.end()

    def _take(self, first: int, end: int, column: int, box: int = -1) -> None:
        """Takes the item whose text starts at `column`, if it has a `box`, and those glued to these lines."""
        offset = self.starts[first] + len(self.lines[first][: max(box, 0)].encode())
        is_lesson, box, reported = box >= 0, max(box, 0), -1
        for index, start, stop in self._glued(first, end, column):
            if is_lesson:
                self._add(first, self._text(first, column, index, start), offset)
            if index != reported:
                self._report(reported := index, "has a lesson glued to its end. Put it on a line of its own")
            if index != first:
                offset, box = self.starts[index], 0
            offset += len(self.lines[index][box : start + 3].encode())
            first, box, column, is_lesson = index, start + 3, stop, True
        if is_lesson:
            self._add(first, self._text(first, column, end - 1, None), offset)

    def _text(self, first: int, column: int, last: int, stop: int | None) -> str:
        if first == last:
            return self.lines[first][column:stop]
        later = [*self.lines[first + 1 : last], self.lines[last][:stop]]
        return self.lines[first][column:] + "\n" + dedent("\n".join(later))

    def _add(self, index: int, item: str, box: int) -> None:
        text, stamp = item.strip(), ""
        if text.endswith("-->") and (opening := text.rfind("<!--")) >= 0:
            text, stamp = text[:opening].rstrip(), text[opening + 4 : -3].strip()
        elif ours := _OUR_STAMP.search(text):
            # Someone has typed on past the stamp.
            text, stamp = (text[: ours.start()].rstrip() + text[ours.end() :]).strip(), ours[0][4:-3].strip()
        if len(text) > LESSON_LIMIT:
            self._report(index, f"starts a lesson longer than the limit of {LESSON_LIMIT:,} characters")
        elif not is_nothing(text):
            # With the stamp, the same words on a later day are new even if the old item was cleared away.
            identifier = first = lesson_id(self.project, text, stamp)
            while identifier in self.contents.lessons:
                self.twins[first] = self.twins.get(first, 0) + 1
                identifier = lesson_id(self.project, text, stamp, self.twins[first])
            self.contents.lessons.add(
                Lesson(identifier, self.project, text, stamp, box, "", self.contents.heading_day[1])
            )
