"""A list with a cursor, as quick with 100,000 rows as with ten."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region, Size

from lessonloop.tui.widgets.canvas import Canvas, lines_of
from lessonloop.tui.widgets.ink import Block, Spread, ink

Item = TypeVar("Item")


class Rows(Canvas, Generic[Item]):
    def __init__(
        self,
        draw: Callable[[Item], Sequence[Block]],
        moved: Callable[[], object] = lambda: None,
        *,
        row_height: int = 1,
        look_of: Callable[[Item], Hashable] | None = None,
        title: str = "",
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        """`draw` gives an item's lines. `moved` is called before the next key is read, unlike a message.

        `look_of` gives all that an item's lines depend on, so that they need not be drawn twice.
        """
        super().__init__(title, id=id, classes=classes)
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self.row_height = row_height
        self.when_empty = ""
        self._draw = draw
        self._moved = moved
        self._look_of = look_of
        self._drawn: LRUCache[Hashable, list[Text]] = LRUCache(256)

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[Item], cursor: int | None = None) -> None:
        self.items = items
        self._place(self.cursor if cursor is None else cursor)
        self.refresh()

    def move_to(self, index: int) -> None:
        old, top = self.cursor, self.top
        self._place(index)
        if self.top != top:
            self.refresh()
        elif self.cursor != old:
            tops = (row * self.row_height - top for row in (old, self.cursor))
            self.refresh(*(Region(0, y, self.size.width, self.row_height) for y in tops))
        if self.cursor != old:
            self._moved()

    def _place(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.items) - 1))
        height = self.size.height
        margin = self.row_height if height >= 4 * self.row_height else 0
        first = self.cursor * self.row_height
        top = min(max(self.top, first + self.row_height + margin - height), first - margin)
        self.top = max(0, min(top, self.line_count - height)) if height else 0

    def on_resize(self) -> None:
        self._place(self.cursor)

    @property
    def line_count(self) -> int:
        return max(1, len(self.items) * self.row_height)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.line_count

    def line(self, number: int) -> tuple[Text, str]:
        if not self.items:
            return ink((f" {self.when_empty}", "muted")), ""
        index, within = divmod(number, self.row_height)
        item, is_current, width = self.items[index], index == self.cursor, self.drawing_room - 1
        key = self._look_of and (self._look_of(item), is_current, width)
        if key is None or (lines := self._drawn.get(key)) is None:
            blocks = (Spread(each, ink()) if isinstance(each, Text) else each for each in self._draw(item))
            # The bar keeps the cursor in sight where there are no colours.
            bar = ("▌", "name") if is_current else " "
            lines = [ink(bar, line) for block in blocks for line in lines_of(block, width, self.app.console)]
            self._drawn[key] = lines = lines + [ink(bar)] * (self.row_height - len(lines))
        return lines[within], "cursor" if is_current else ""

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            self.move_to((self.top + offset.y) // self.row_height)

    def action_down(self) -> None:
        self.move_to(self.cursor + 1)

    def action_up(self) -> None:
        self.move_to(self.cursor - 1)

    def action_page_down(self) -> None:
        self.move_to(self.cursor + max(1, self.size.height // self.row_height - 1))

    def action_page_up(self) -> None:
        self.move_to(self.cursor - max(1, self.size.height // self.row_height - 1))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items))
