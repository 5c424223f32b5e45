"""Choosing one of many by typing a few letters of it, typos and all."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult

from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.keyed import Answer
from lessonloop.tui.widgets.fields import LineField
from lessonloop.tui.widgets.ink import Block
from lessonloop.tui.widgets.rows import Rows

Item = TypeVar("Item")


def matching(query: str, items: Sequence[Item], words_of: Callable[[Item], str]) -> Sequence[Item]:
    """The items that fit `query`, best first; all of them for an empty one."""
    if not query.strip():
        return items
    from lessonloop.catalog.matching.fuzzy import search

    return [items[index] for index in search(query, list(map(words_of, items)))]


class Picking(Dialog[Answer], Generic[Item, Answer]):
    SCOPES: ClassVar[tuple[str, ...]] = ("picker", "list", "dialog")
    SIZE = "medium"
    AUTO_FOCUS = ""

    def __init__(
        self,
        heading: str,
        items: Sequence[Item],
        draw: Callable[[Item], Sequence[Block]],
        words_of: Callable[[Item], str],
        row_height: int = 1,
    ) -> None:
        super().__init__(heading)
        self.items = items
        self._words_of = words_of
        self._query: str | None = None
        self.box = LineField("Search", id="query")
        self.rows = Rows(draw, self.moved, row_height=row_height, id="list", classes="framed bare")
        self.rows.when_empty = "Nothing fits these words."

    def body(self) -> ComposeResult:
        yield self.box
        yield self.rows

    def moved(self) -> None:
        """Called when another row is under the cursor."""

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self.catch_up()

    def on_input_changed(self) -> None:
        self.catch_up()

    def offer(self, items: Sequence[Item]) -> None:
        self.items, self._query = items, None
        self.catch_up()

    def catch_up(self) -> None:
        if self.box.value != self._query:
            self._query = self.box.value
            self.rows.show(matching(self._query, self.items, self._words_of), 0)
            self.moved()


class Picker(Picking[Item, Item]):
    def action_choose(self) -> None:
        if self.rows.current is not None:
            self.dismiss(self.rows.current)
