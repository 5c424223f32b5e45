"""How a lesson is drawn, wherever it is shown."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from lessonloop.catalog.language import language_of
from lessonloop.catalog.markdown import one_line
from lessonloop.core.store.inbox.lesson import parts_of
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink, prose

KeyOf = Callable[[str], tuple[str, str]]
ADVICE = "✦"
"""Stands before all that a model said."""
_EXPECTED = {"en": "expected", "ru": "ожидал:"}
_PARTS = (("Expected", "muted"), ("Got", "bad"), ("Workaround", "good"))


def gist(text: str, tone: str = "") -> Text:
    """A lesson for one row. What happened comes first, since that tells lessons apart."""
    parts = parts_of(text)
    if parts is None:
        title, _, body = text[:300].partition("\n\n" if "\n\n" in text[:300] else "\n- ")
        return ink(
            (one_line(title), tone), (f" · {one_line(body).replace('**', '')}" if body else "", "muted")
        )
    expected = f" · {_EXPECTED[language_of(text)]} {one_line(parts.expected)}"
    return ink((one_line(parts.got), tone), (expected, "muted"))


def lesson_blocks(text: str, hits: Sequence[str] = (), *, roomy: bool = False) -> Iterator[Block]:
    parts = parts_of(text)
    if parts is None:
        yield prose(text, hits=hits)
        return
    for (label, tone), words in zip(_PARTS, parts, strict=True):
        if words:
            yield field(label, prose(words, hits=hits), tone=tone)
            yield from [BLANK] if roomy else []
