"""Reading an inbox item by item, so that one bad append hides no other."""

import codecs
import hashlib
import re
from dataclasses import dataclass, field
from textwrap import dedent

from lessonloop.catalog.markdown import block_end, opens_block
from lessonloop.core.inbox.lesson import LESSON_LIMIT, Lesson, is_nothing

_BULLET = r"( {0,3})(?:[-*+]|\d{1,9}[.)])[ \t]+"
_ITEM = re.compile(_BULLET + r"(?:\[([ xXхХ])\](?:[ \t]+|$|(?=[^(\[:])))?")
_CODE_OR_GLUE = re.compile(r"`[^`\n]*`|(?<=[^\s\"'«(\\])(- \[[ xX]\] )")
_OUR_STAMP = re.compile(r"<!-- [^<>\n]*source=[^<>\n]* -->")
# UTF-16 leaves its last NUL, and PowerShell a BOM, at the start of the next append.
_LEFTOVERS = b"\0" + codecs.BOM_UTF8


@dataclass
class Contents:
    lessons: dict[str, Lesson] = field(default_factory=dict)
    """By id, in the file's order, ticked ones included."""
    problems: list[tuple[int, str]] = field(default_factory=list)
    """Line numbers, and what is wrong there."""


def parse_inbox(project: str, data: bytes) -> Contents:
    return _Reader(project, data).read()


class _Reader:
    def __init__(self, project: str, data: bytes) -> None:
        self.project = project
        self.contents = Contents()
        self.twins: dict[str, int] = {}
        self.lines: list[str] = []
        self.starts: list[int] = []
        self._decode(data)

    def _decode(self, data: bytes) -> None:
        end, reported = 0, False
        for raw in data.splitlines(keepends=True):
            end += len(raw)
            if raw[0] in _LEFTOVERS:
                raw = raw.lstrip(b"\0").removeprefix(codecs.BOM_UTF8)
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

    def read(self) -> Contents:
        index = 0
        while index < len(self.lines):
            line, following = self.lines[index], index + 1
            if item := _ITEM.match(line):
                following = self._item_end(index, len(item[1]))
                if item[2]:
                    self._take_item(index, following, item.start(2), item.end())
                else:
                    self._take_glued(index, following, 0)
            elif opens_block(line):
                if (last := block_end(self.lines, index)) is None:
                    self._report(index, "opens a code fence or comment that is never closed")
                else:
                    index, following = last, last + 1
                self._take_glued(index, following, self.lines[index].rfind("-->") + 1)
            else:
                self._take_glued(index, following, 0)
            index = following
        self.contents.problems.sort()
        return self.contents

    def _item_end(self, first: int, indent: int) -> int:
        deeper = (" " * (indent + 2), "\t")
        end = first + 1
        for index in range(end, len(self.lines)):
            line = self.lines[index]
            if line.startswith(deeper) or (line.startswith(" " * (indent + 1)) and not _ITEM.match(line)):
                end = index + 1
            elif line:
                break
        return end

    def _glue(self, first: int, end: int, column: int) -> tuple[int, int, int] | None:
        """Where an append landed on a line that had no line end: its line, first column and last."""
        for index in range(first, end):
            line = self.lines[index]
            if line.find("- [", column if index == first else 0) < 0:
                continue
            # What we wrote ourselves is whole up to its stamp, whatever it quotes.
            if any(_OUR_STAMP.search(later) for later in self.lines[index + 1 : end]):
                continue
            stamps = [found.end() for found in _OUR_STAMP.finditer(line)]
            for found in _CODE_OR_GLUE.finditer(line, max(column if index == first else 0, *stamps[-1:], 0)):
                if found[1]:
                    return index, found.start(), found.end()
        return None

    def _take_glued(self, first: int, end: int, column: int) -> None:
        if glue := self._glue(first, end, column):
            self._report(glue[0], "has a lesson glued to its end. Put it on a line of its own")
            self._take_item(glue[0], end, glue[1] + 3, glue[2])

    def _take_item(self, first: int, end: int, box: int, column: int) -> None:
        while True:
            glue = self._glue(first, end, column)
            lines = self.lines[first:end] if glue is None else self.lines[first : glue[0] + 1]
            if glue:
                lines[-1] = lines[-1][: glue[1]]
            text = lines[0][column:]
            if len(lines) > 1:
                text += "\n" + dedent("\n".join(lines[1:]))
            self._add(first, text, self.starts[first] + len(lines[0][:box].encode()))
            if glue is None:
                return
            self._report(glue[0], "has a lesson glued to its end. Put it on a line of its own")
            first, box, column = glue[0], glue[1] + 3, glue[2]

    def _add(self, index: int, item: str, box: int) -> None:
        text, stamp = item.strip(), ""
        if text.endswith("-->") and (opening := text.rfind("<!--")) >= 0:
            text, stamp = text[:opening].rstrip(), text[opening + 4 : -3].strip()
        if len(text) > LESSON_LIMIT:
            self._report(index, f"starts a lesson longer than the limit of {LESSON_LIMIT:,} characters")
        elif not is_nothing(text):
            # With the stamp, the same words on a later day are new even if the old item was cleared away.
            identity = f"{self.project}\n{text}\n{stamp}"
            twins = self.twins[identity] = self.twins.get(identity, -1) + 1
            identifier = hashlib.sha256(f"{identity}\n{twins}".encode()).hexdigest()[:12]
            self.contents.lessons[identifier] = Lesson(identifier, self.project, text, stamp, box)
