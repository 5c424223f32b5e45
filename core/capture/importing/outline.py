"""A Markdown file as a tree of sections, each with its own blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import dedent
from typing import Literal

from lessonloop.catalog.markdown import BULLET, HEADING, RULE, Line, indent_of, scan
from lessonloop.core.capture.importing import vocabulary
from lessonloop.core.store.inbox.lesson import LESSON_LIMIT

Kind = Literal["bullet", "paragraph", "table", "quote", "fence", "comment", "rule"]

_BULLET = re.compile(rf" {{0,3}}(?:{BULLET}|[-*+]$)")
_BOLD_LINE = re.compile(r"\*\*([^*]{1,200}[^*:])\*\*\s*")
_UNDERLINE = re.compile(r"(={3,}|-{3,})\s*")
_BOLD_LEVEL = 8


@dataclass
class Block:
    """It grows while the outline is made, so its text and label are for afterwards."""

    kind: Kind
    first: int
    """The index of its first line."""
    lines: list[str]

    @property
    def end(self) -> int:
        return self.first + len(self.lines)

    @cached_property
    def text(self) -> str:
        """For a bullet, without its marker and the indent under it."""
        marker = _BULLET.match(self.lines[0]) if self.kind == "bullet" else None
        if marker is None:
            return "\n".join(self.lines).strip()
        return f"{self.lines[0][marker.end() :]}\n{dedent(chr(10).join(self.lines[1:]))}".strip()

    @cached_property
    def label(self) -> str:
        return vocabulary.label_of(self.text)[0] if self.kind in ("bullet", "paragraph") else ""


@dataclass
class Section:
    level: int
    title: str
    first: int
    body: int
    """The index of the line after its heading."""
    end: int = 0
    """Past its last line, subsections included."""
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    @property
    def content(self) -> list[Block]:
        return [block for block in self.blocks if block.kind not in ("rule", "comment")]

    @property
    def labels(self) -> list[str]:
        return [label for block in self.blocks if (label := block.label)]

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(text: str) -> Section:
    """The root has level 0 and no title."""
    lines = list(scan(text))
    path = [Section(0, "", 0, 0)]
    for index, line in enumerate(lines):
        if index < path[-1].body:
            continue
        if section := None if line.literal else _heading(lines, index, path):
            while path[-1].level >= section.level:
                path.pop().end = index
            path[-1].children.append(section)
            path.append(section)
        elif line.text.strip():
            _place(path[-1].blocks, lines, index)
    for section in path:
        section.end = len(lines)
    return path[0]


def _heading(lines: list[Line], index: int, path: list[Section]) -> Section | None:
    text = lines[index].text
    if len(text) > LESSON_LIMIT:
        return None
    in_a_bullet = text.startswith("  ") and any(block.kind == "bullet" for block in path[-1].blocks[-1:])
    if (marked := HEADING.match(text)) and not in_a_bullet:
        level, title = len(marked[1]), re.sub(r" #+$", "", (marked[2] or "").strip())
        # An entry's "## Fix" belongs to it, even when it was typed at the entry's own depth.
        if vocabulary.is_field(title) and any(
            above.level == level and vocabulary.is_marked(above.title) for above in path
        ):
            level += 1
        return Section(level, title, index, index + 1)
    if not text.strip() or (index > path[-1].body and lines[index - 1].text.strip()):
        return None
    underline = _UNDERLINE.fullmatch(lines[index + 1].text) if index + 1 < len(lines) else None
    if underline and text[0].isalnum() and len(text) < 80 and not re.search(r"[.!?]\s*$|^\d+[.)] |: ", text):
        return Section(1 if "=" in underline[1] else 2, text.strip(), index, index + 2)
    around = next(above for above in reversed(path) if above.level < _BOLD_LEVEL).title
    if (
        vocabulary.heads_a_list(around)
        and (bold := _BOLD_LINE.fullmatch(text))
        and not vocabulary.is_field(bold[1])
    ):
        return Section(_BOLD_LEVEL, bold[1].strip(), index, index + 1)
    return None


def _kind(line: Line) -> Kind:
    start = line.text.lstrip()
    if line.literal:
        return "comment" if start.startswith("<!--") else "fence"
    if RULE.match(line.text):
        return "rule"
    if _BULLET.match(line.text):
        return "bullet"
    return "table" if start.startswith("|") else "quote" if start.startswith(">") else "paragraph"


def _place(blocks: list[Block], lines: list[Line], index: int) -> None:
    line = lines[index]
    if blocks and _continues(blocks[-1], line, adjacent=blocks[-1].end == index):
        blocks[-1].lines += [each.text for each in lines[blocks[-1].end : index + 1]]
    else:
        blocks.append(Block(_kind(line), index, [line.text]))


def _continues(block: Block, line: Line, *, adjacent: bool) -> bool:
    if line.literal and not line.opens:
        return True
    if block.kind == "bullet" and indent_of(line.text) >= indent_of(block.lines[0]) + 2:
        return True
    kind = _kind(line)
    if not adjacent or kind in ("bullet", "rule", "fence", "comment"):
        return False
    if kind != "paragraph":
        return kind == block.kind
    starts_anew = vocabulary.leading_date(line.text) or (
        vocabulary.label_of(line.text)[0] and not line.text[0].islower()
    )
    return block.kind in ("bullet", "paragraph") and not starts_anew
