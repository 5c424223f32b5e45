"""How a lesson is drawn, wherever it is shown."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from lessonloop.catalog.markdown import one_line
from lessonloop.core.store.inbox.lesson import headline, parts_of
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink, prose

KeyOf = Callable[[str], tuple[str, str]]
ADVICE = "✦"
"""Stands before all that a model said."""
_PARTS = (("Expected", "muted"), ("Got", "bad"), ("Workaround", "good"))


def gist(text: str, tone: str = "") -> Text:
    """A lesson for one row."""
    if parts_of(text):
        return prose(one_line(headline(text)), tone)
    title, _, body = text[:300].partition("\n\n" if "\n\n" in text[:300] else "\n- ")
    return ink((one_line(title), tone), (f" · {one_line(body).replace('**', '')}" if body else "", "muted"))


def lesson_blocks(
    text: str, hits: Sequence[str] = (), *, roomy: bool = False, most_lines: int | None = None
) -> Iterator[Block]:
    parts = parts_of(text)
    if parts is None:
        yield prose(text, hits=hits)
        return
    for (label, tone), words in zip(_PARTS, parts, strict=True):
        if words:
            yield field(label, prose(words, hits=hits), tone=tone)._replace(most_lines=most_lines)
            yield from [BLANK] if roomy else []
