"""Form fields. Each has its label in its frame and its content in `value`."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import Offset
from textual.message import Message
from textual.widgets import Input, TextArea

from lessonloop.catalog.markdown import printable
from lessonloop.tui.widgets.canvas import Canvas
from lessonloop.tui.widgets.ink import ink


class LineField(Input):
    def __init__(self, label: str, value: str = "", *, id: str, hint: str = "") -> None:
        super().__init__(printable(value), printable(hint), id=id, classes="field", select_on_focus=False)
        self.border_title = ink(label)
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.cursor_position = len(self.value)

    def on_paste(self, event: events.Paste) -> None:
        """Runs before Input's own handler, which keeps only the first line."""
        event.text = " ".join(printable(event.text).strip("\n").split("\n"))


class TextField(TextArea):
    def __init__(self, label: str, value: str = "", *, id: str, hint: str = "") -> None:
        super().__init__(
            printable(value), id=id, classes="field", highlight_cursor_line=False, placeholder=printable(hint)
        )
        self.border_title = ink(label)
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def on_resize(self) -> None:
        """TextArea wraps its text anew, but keeps the lines that it drew if their number stays the same."""
        self.call_next(self.refresh)

    def on_focus(self) -> None:
        self.scroll_cursor_visible()

    def on_blur(self) -> None:
        self.scroll_home(animate=False, immediate=True)

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """A field that is not being edited shows the start of its text."""
        return super().scroll_cursor_visible(center, animate) if self.has_focus else Offset()

    @property
    def value(self) -> str:
        return self.text


class ChoiceField(Canvas, can_focus=True):
    """One of a few words, chosen with the left and right keys or the space bar."""

    @dataclass
    class Changed(Message):
        field: "ChoiceField"

    def __init__(self, label: str, choices: Sequence[str], value: str, *, id: str) -> None:
        super().__init__(label, id=id, classes="field")
        self.choices = list(choices)
        self.value = value

    def choose(self, value: str) -> None:
        self.value = value
        self.refresh()
        self.post_message(self.Changed(self))

    def on_key(self, event: events.Key) -> None:
        if step := {"left": -1, "right": 1, "space": 1}.get(event.key):
            event.stop()
            place = self.choices.index(self.value) + step if self.value in self.choices else 0
            self.choose(self.choices[place % len(self.choices)])

    @property
    def line_count(self) -> int:
        return 1

    def line(self, number: int) -> tuple[Text, str]:
        gap = "  " if sum(cell_len(each) + 4 for each in self.choices) <= self.room else " "
        shown = [
            ink((f"● {each}{gap}", "name") if each == self.value else (f"○ {each}{gap}", "muted"))
            for each in self.choices
        ]
        chosen = self.choices.index(self.value) if self.value in self.choices else 0
        first = next(
            start for start in range(chosen + 1) if start == chosen or self._fit(shown[start : chosen + 1])
        )
        line = ink(("… " if first else "", "muted"), *shown[first:])
        line.rstrip()
        line.truncate(self.room, overflow="ellipsis")
        return line, ""

    def _fit(self, choices: list[Text]) -> bool:
        return sum(choice.cell_len for choice in choices) <= self.room


Field = LineField | TextField | ChoiceField
