"""Entries that are folded in `<details>`, rewritten as sections under their summaries."""

import re
from bisect import bisect
from collections import Counter

from lessonloop.catalog.markdown import headings, one_line, scan
from lessonloop.core.capture.importing import vocabulary

_TAG = re.compile(
    r"^ {0,3}<details\b[^<>]*>(?:\s*<summary\b[^<>]*>(.{1,400}?)</summary>)?|</details>(?!`)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_STYLE = re.compile(r"</?(?:b|i|em|strong|code|h\d)>", re.IGNORECASE)
_NEXT_ENTRY = re.compile(r"\s*(?:(?:---+|<br ?/?>)\s*)?(?:\Z|#|</?details\b)", re.IGNORECASE)
_ADDED_BREAK = "\r"


def unfolded(text: str) -> tuple[str, list[int]]:
    """The new text, and for each of its lines the number that it had."""
    pieces, position = [], 0
    for tag, heading in _replacements(text):
        pieces += [text[position : tag.start()], heading, "\n" * tag[0].count("\n")]
        position = tag.end()
    if not pieces:
        return text, list(range(1, text.count("\n") + 2))
    lines = [line.split(_ADDED_BREAK) for line in "".join([*pieces, text[position:]]).split("\n")]
    numbers = [number for number, parts in enumerate(lines, 1) for _ in parts]
    return "\n".join(part for parts in lines for part in parts), numbers


def _replacements(text: str) -> list[tuple[re.Match[str], str]]:
    if not (tags := list(_TAG.finditer(text))):
        return []
    lines, titles = list(scan(text)), list(headings(text))
    starts, title_starts = [line.start for line in lines], [start for start, _ in titles]
    tags = [tag for tag in tags if not lines[bisect(starts, tag.start()) - 1].literal]
    folds_under = Counter(bisect(title_starts, tag.start()) for tag in tags if tag[1])
    found: list[tuple[re.Match[str], str]] = []
    opened: list[str] = []
    """The heading mark of each open fold; empty for one that stays as it is."""
    for tag in tags:
        if tag[0].startswith("</"):
            if opened and (mark := opened.pop()):
                # Text between two folds belongs to neither.
                rest = "" if _NEXT_ENTRY.match(text, tag.end()) else mark
                found.append((tag, f"{_ADDED_BREAK}{rest}{_ADDED_BREAK}"))
            continue
        if opened:
            above, is_entry = opened[-1], bool(opened[-1]) and _follows(text, found[-1][0].end(), tag)
        elif place := bisect(title_starts, tag.start()):
            start, heading = titles[place - 1]
            above, title = heading[1], heading[2] or ""
            is_first_text = _follows(
                text, max([start + heading.end(), *(t.end() for t, _ in found[-1:])]), tag
            )
            is_entry = vocabulary.heads_a_list(title) or (
                folds_under[place] > 1 and (is_first_text or above == "#")
            )
        else:
            above, is_entry = "#", True
        opened.append(f"{above}#" if is_entry and tag[1] and len(above) < 6 else "")
        if opened[-1]:
            found.append((tag, f"{opened[-1]} {one_line(_STYLE.sub('', tag[1]))}{_ADDED_BREAK}"))
    return found


def _follows(text: str, end: int, tag: re.Match[str]) -> bool:
    """A fold after an entry's own text is a part of it, such as its log."""
    return not text[end : tag.start()].strip()
