"""Styled text for the screens. It is never parsed as markup, and holds nothing that a terminal obeys."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from lessonloop.catalog.markdown import printable

Piece = str | tuple[str, str] | Text
"""Plain, or with the name of a tone from `themes`."""

_CODE = re.compile(r"`[^`\n]+`")
_BOLD = re.compile(r"\*\*(?=[^\s*])([^*]{1,300})\*\*")
_ESCAPE = re.compile(r"(?m)^( *(?:- )?)\\(?=[#*])")
_WRAPPED = re.compile(r"(?<=\S)\n(?![\n \t]|[-*+] |\d+\. |\||```)")


class Hang(NamedTuple):
    """A paragraph whose later lines are indented past its label."""

    label: Text
    body: Text
    most_lines: int | None = None


class Spread(NamedTuple):
    """One line, with something at either end. The left is cut if room is short."""

    left: Text
    right: Text


Block = Text | Hang | Spread
BLANK = Text()


def ink(*pieces: Piece) -> Text:
    text = Text(end="")
    for piece in pieces:
        if isinstance(piece, Text):
            text.append_text(piece)
        else:
            words, tone = (piece, None) if isinstance(piece, str) else piece
            text.append(printable(words).expandtabs(4), tone)
    return text


def prose(words: str, tone: str = "", hits: Iterable[str] = ()) -> Text:
    """A user's text, word for word, with code and bold set apart and `hits` underlined."""
    text = ink((words, tone))
    text.highlight_regex(_CODE, "code")
    for bold in _BOLD.finditer(text.plain):
        text.stylize("faint", bold.start(), bold.start(1))
        text.stylize("strong", *bold.span(1))
        text.stylize("faint", bold.end(1), bold.end())
    if pattern := "|".join(map(re.escape, hits)):
        text.highlight_regex(rf"(?<!\w)(?:{pattern})(?!\w)", "hit")
    return text


def markdown(source: str) -> Text:
    """A paragraph of a Markdown file: unwrapped, with its bold shown as bold."""
    pieces = _BOLD.split(source if "```" in source else _WRAPPED.sub(" ", _ESCAPE.sub(r"\1", source)))
    return ink(*(prose(piece, "strong" if index % 2 else "") for index, piece in enumerate(pieces)))


def field(label: str, body: Text | str, width: int = 12, tone: str = "muted") -> Hang:
    return Hang(ink((label.ljust(width), tone)), ink(body))


def meter(share: float, width: int, tone: str, marks: str = "━━") -> Text:
    filled = min(width, max(share > 0, round(share * width)))
    return ink((marks[0] * filled, tone), (marks[1] * (width - filled), "faint"))


def short_path(path: Path) -> str:
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)
