"""The ranked classes beside a lesson: as many as fit, each under the digit that attaches it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from textual.timer import Timer

from lessonloop.tui.classes.views import match_line, why_line
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, ink, prose
from lessonloop.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from lessonloop.core.suggestions import Match

_INDENT = ink("  ")


class Suggestions(Pane):
    def __init__(self, digit: Callable[[int], str]) -> None:
        super().__init__(title="Classes", id="suggestions", classes="framed")
        self._digit = digit
        self._matches: Sequence[Match] = ()
        self._otherwise: list[Block] = []
        self._clearing: Timer | None = None

    @property
    def _lines_each(self) -> int:
        return 5 if self.size.height >= 19 else 3 if self.size.height >= 9 else 2

    @property
    def offered(self) -> Sequence["Match"]:
        """Those in sight. A digit never attaches a class that the operator cannot see."""
        return self._matches[: max(1, (self.size.height + (self._lines_each == 5)) // self._lines_each)]

    def offer(self, matches: Sequence["Match"], otherwise: Sequence[Block] = ()) -> None:
        if self._clearing:
            self._clearing.stop()
        self._matches, self._otherwise, self._clearing = matches, list(otherwise), None
        self.on_resize()

    def outdate(self) -> None:
        """The next lesson's matches usually come within a blink, so clearing at once would only flicker."""
        if self._clearing is None and self._matches:
            self._clearing = self.set_timer(0.2, lambda: self.offer(()))

    def on_resize(self) -> None:
        blocks = [
            block for index, match in enumerate(self.offered) for block in self._blocks_of(index, match)
        ]
        self.show(blocks[bool(blocks) and blocks[0] is BLANK :] or self._otherwise)

    def _blocks_of(self, index: int, match: "Match") -> Iterator[Block]:
        lines, digit = self._lines_each, ink((f"{self._digit(index):2}", "key"))
        statement = prose(match.error_class.statement[:600], "muted")
        yield from [BLANK] * (lines == 5)
        yield match_line(match, digit)
        if lines == 2:
            why = why_line(match, most=3)
            yield Hang(_INDENT, ink(why, (" · " * bool(why), "faint"), statement), 1)
        else:
            yield Hang(_INDENT, statement, 2 if lines == 5 else 1)
            yield Hang(_INDENT, why_line(match) or ink(("no words in common", "muted")), 1)
