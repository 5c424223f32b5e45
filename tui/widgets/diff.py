"""A diff to read."""

from collections.abc import Iterable, Iterator

from lessonloop.tui.widgets.ink import Block, Hang, ink

_TONES = {"+": "good", "-": "bad", " ": "muted"}


def diff_blocks(lines: Iterable[str]) -> Iterator[Block]:
    """For the lines that `Draft.diff` gives."""
    for line in lines:
        if line.startswith("=== "):
            yield ink((line[4:], "name"))
        elif tone := _TONES.get(line[:1]):
            yield Hang(ink((f"{line[0]} ", tone)), ink((line[1:], tone)))
