"""Wrapped text to read."""

from collections.abc import Iterable

from rich.text import Text
from textual.geometry import Region, Size

from lessonloop.tui.widgets.canvas import Canvas, lines_of
from lessonloop.tui.widgets.ink import Block


class Pane(Canvas):
    def __init__(
        self,
        blocks: Iterable[Block] = (),
        *,
        title: str = "",
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(title, id=id, classes=classes)
        self._blocks = list(blocks)
        self._wrapped: tuple[int, list[Text]] | None = None

    def show(self, blocks: Iterable[Block], *, keep_place: bool = False) -> None:
        blocks = list(blocks)
        if blocks != self._blocks:
            drawn = self._wrapped[1] if self._wrapped and not self.top else None
            self._blocks, self._wrapped = blocks, None
            self.top = self.top if keep_place else 0
            grows = self.styles.height is not None and self.styles.height.is_auto
            if grows or drawn is None:
                self.refresh(layout=grows)
            else:
                # Below the longer of the two texts nothing has changed.
                self.refresh(
                    Region(0, 0, self.size.width, min(self.size.height, max(len(drawn), self.line_count)))
                )

    def _lines(self, width: int) -> list[Text]:
        if self._wrapped is None or self._wrapped[0] != width:
            self._wrapped = (
                width,
                [line for block in self._blocks for line in lines_of(block, width, self.app.console)],
            )
        return self._wrapped[1]

    @property
    def line_count(self) -> int:
        return len(self._lines(self.room))

    def line(self, number: int) -> tuple[Text, str]:
        return self._lines(self.drawing_room)[number], ""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width - self.has_class("framed")))

    def action_down(self) -> None:
        self.slide(max(1, self.size.height // 2))

    def action_up(self) -> None:
        self.slide(-max(1, self.size.height // 2))

    def action_page_down(self) -> None:
        self.slide(self.size.height - 1)

    def action_page_up(self) -> None:
        self.slide(1 - self.size.height)

    def action_first(self) -> None:
        self.slide(-self.line_count)

    def action_last(self) -> None:
        self.slide(self.line_count)
