"""The base of our text widgets: it draws only the lines in sight, and scrolls without a new layout."""

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, ink


def lines_of(block: Block, width: int, console: Console) -> list[Text]:
    if isinstance(block, Spread):
        left = block.left.copy()
        left.truncate(max(1, width - block.right.cell_len - bool(block.right)), overflow="ellipsis", pad=True)
        return [ink(left, " " if block.right else "", block.right)]
    if not isinstance(block, Hang):
        fits = "\n" not in block.plain and cell_len(block.plain) <= width
        return [block] if fits else list(block.wrap(console, max(1, width)))
    indent = block.label.cell_len
    room = max(2, width - indent)
    body = block.body[: room * (block.most_lines + 1)] if block.most_lines else block.body
    lines = lines_of(body, room, console)
    if block.most_lines and len(lines) > block.most_lines:
        lines, following = lines[: block.most_lines], lines[block.most_lines]
        # A long word that wrapped would leave the last line nearly empty.
        if lines[-1].cell_len < room // 2 and lines[-1].plain.endswith(" "):
            lines[-1] = ink(lines[-1], following)
        lines[-1].rstrip()
        lines[-1].truncate(room - 1)
        lines[-1].append("…", "muted")
    return [ink(" " * indent if index else block.label, line) for index, line in enumerate(lines)]


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.top = 0
        self._frame = Style(), 0, Size(), 0
        self._strips: LRUCache[object, Strip] = LRUCache(512)
        self._captions: tuple[Text, Text] | None = None
        if title:
            self.border_title = ink(title)

    @property
    def line_count(self) -> int:
        raise NotImplementedError

    def line(self, number: int) -> tuple[Text, str]:
        """A line's text, and the tone of its whole width."""
        raise NotImplementedError

    @property
    def room(self) -> int:
        """The width for text. A framed widget keeps its last column for the scroll mark."""
        return self.size.width - self.has_class("framed")

    @property
    def drawing_room(self) -> int:
        """`room`, without its cost, for use while drawing."""
        return self._frame[1]

    def caption(self, title: Text, subtitle: Text | None = None) -> None:
        captions = (title, subtitle or ink())
        if captions != self._captions:
            self._captions = captions
            self.border_title, self.border_subtitle = captions

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._repaint)

    def _repaint(self, theme: object) -> None:
        self._strips.clear()
        if self._captions:
            self.border_title, self.border_subtitle = self._captions
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual works each of these out anew on every use.
        self._frame = self.rich_style, self.room, self.size, self.line_count
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        base, room, size, count = self._frame
        text, tone = self.line(self.top + y) if self.top + y < count else (BLANK, "")
        mark = "" if room == size.width else "▐" if self._is_thumb(y, size.height, count) else " "
        key = (text.plain, text.style, *text.spans, tone, base, room, mark)
        if (strip := self._strips.get(key)) is None:
            console = self.app.console
            style = base + console.get_style(tone) if tone else base
            segments = Segment.adjust_line_length(
                list(Segment.apply_style(text.render(console), style)), room, style
            )
            strip = self._strips[key] = Strip(
                [*segments, Segment(mark, base + console.get_style("faint"))], size.width
            )
        return strip

    def _is_thumb(self, y: int, height: int, count: int) -> bool:
        if count <= height:
            return False
        length = max(1, height * height // count)
        start = round(self.top / (count - height) * (height - length))
        return start <= y < start + length

    def slide(self, lines: int) -> None:
        self.top = max(0, min(self.top + lines, self.line_count - self.size.height))
        self.refresh()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.slide(3)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.slide(-3)
