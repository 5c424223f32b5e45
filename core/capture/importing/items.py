"""The lessons of a group that gives them no headings: bullets, labelled or dated paragraphs, table rows."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import date

from lessonloop.catalog.dates import find_date, is_a_date
from lessonloop.catalog.markdown import cells_of
from lessonloop.core.capture.importing import vocabulary
from lessonloop.core.capture.importing.outline import Block
from lessonloop.core.store.inbox.lesson import BOX, parts_of

_BOX = re.compile(rf"{BOX}(?:\s+|$)")
_STAMP = re.compile(r"<!--([^<>]*)-->\Z")


@dataclass
class Item:
    line: int
    text: str
    day: date | None = None
    is_task: bool = False
    is_ticked: bool = False
    identity: str = ""

    @property
    def is_surely_a_lesson(self) -> bool:
        return bool(self.day or self.is_task or parts_of(self.text))


@dataclass
class Items:
    runs: list[list[Item]] = field(default_factory=lambda: [[]])
    """A rule or loose prose ends a run."""
    loose: list[Block] = field(default_factory=list)
    """What belongs to no item."""


def items_in(blocks: list[Block], lines: list[str], fields: Container[str]) -> Items:
    found = Items()
    held: list[Block] = []

    def close() -> None:
        if held:
            found.runs[-1].append(_item(held, lines))
            held.clear()

    for block in blocks:
        if held and _joins(held, block, fields):
            held.append(block)
            continue
        close()
        if block.kind == "table":
            found.runs[-1] += _rows(block)
        elif block.kind == "bullet" or _opens(block, fields):
            held.append(block)
        else:
            found.runs.append([])
            if block.kind != "rule":
                found.loose.append(block)
    close()
    found.runs = [run for run in found.runs if run]
    return found


def _opens(block: Block, fields: Container[str]) -> bool:
    if block.kind != "paragraph" or vocabulary.is_metadata(block.label):
        return False
    if vocabulary.leading_date(block.text) or block.label in fields or parts_of(block.text):
        return True
    return bool(re.match(r"\*\*[^*]+\*\*\W*\w", block.text)) and not vocabulary.is_about_the_file(block.text)


def _joins(held: list[Block], block: Block, fields: Container[str]) -> bool:
    opener = held[0]
    if block.kind in ("rule", "comment"):
        return False
    if block.label in fields:
        if opener.label in fields:
            return block.label != opener.label
        return opener.kind == "paragraph" or block.kind == "paragraph"
    if block.kind == "paragraph":
        introduces = opener.kind == "bullet" and block.text.endswith(":")
        return not (_opens(block, fields) or introduces or vocabulary.is_about_the_file(block.text))
    if block.kind == "bullet":
        return opener.kind == "paragraph" and not vocabulary.leading_date(block.text)
    return block.kind != "table" or opener.kind == "paragraph"


def _item(blocks: list[Block], lines: list[str]) -> Item:
    first, last = blocks[0], blocks[-1]
    text = "\n".join([first.text, *lines[first.end : last.end]]).strip()
    box, stamp = _BOX.match(text), _STAMP.search(text)
    text = text[box.end() if box else 0 : stamp.start() if stamp else None].strip()
    day = (find_date(stamp[1]) if stamp else None) or vocabulary.date_of(text)
    return Item(first.first + 1, text, day, bool(box), bool(box and box[1].strip()))


def _rows(table: Block) -> Iterator[Item]:
    header, *rows = (
        [cell.strip().replace("\\|", "|") for cell in cells_of(line.strip().strip("|"))]
        for line in table.lines
    )
    for line, cells in enumerate(rows, table.first + 2):
        names = header + [""] * len(cells)
        if any(cell.strip(":- ") for cell in cells):
            said = {
                at: f"{name}: {cell}" if name else cell
                for at, (name, cell) in enumerate(zip(names, cells, strict=False))
                if cell
            }
            # The first line is the lesson's title, so a date or a number goes last.
            order = sorted(said, key=lambda at: is_a_date(cells[at]) or not vocabulary.word_count(cells[at]))
            day = next(filter(None, map(vocabulary.leading_date, cells)), None)
            is_template = any(map(vocabulary.has_a_blank, cells)) or all(map(vocabulary.is_blank, cells))
            text = " | ".join(cells) if is_template else "\n".join(said[at] for at in order)
            yield Item(line, text, day, identity="\n".join(said.values()))
