"""One-line bars, whose text depends on the room that there is."""

from collections.abc import Callable, Iterable

from rich.text import Text

from lessonloop.tui.actions.action import Action
from lessonloop.tui.actions.keymap import Keymap
from lessonloop.tui.widgets.canvas import Canvas, lines_of
from lessonloop.tui.widgets.ink import Block, ink


class Bar(Canvas):
    def __init__(self, content: Callable[[int], Block], *, id: str) -> None:
        super().__init__(id=id)
        self._content = content

    @property
    def line_count(self) -> int:
        return 1

    def line(self, number: int) -> tuple[Text, str]:
        return lines_of(self._content(self.room), self.room, self.app.console)[0], ""


def key_hints(keymap: Keymap, actions: Iterable[Action], width: int) -> Text:
    """The footer: as many of the actions as fit, the most needed ones kept."""
    hints = {
        action: ink((keymap.key(action.id), "key"), f" {action.label}")
        for action in actions
        if action.footer and keymap.key(action.id)
    }
    while hints and sum(hint.cell_len + 2 for hint in hints.values()) > width + 2:
        del hints[max(reversed(hints), key=lambda action: action.footer)]
    return ink("  ").join(hints.values())
