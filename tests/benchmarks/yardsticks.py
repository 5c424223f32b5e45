"""What the workbench is measured against: `empty`, an app with one label, and `list N`, a bare list."""

import sys

from textual.app import App


def empty_app():
    from textual.widgets import Static

    class Empty(App):
        def compose(self):
            yield Static("mark0x")

    return Empty()


def list_app(count):
    from rich.segment import Segment
    from rich.style import Style
    from textual.geometry import Region, Size
    from textual.scroll_view import ScrollView
    from textual.strip import Strip

    class Lines(ScrollView, can_focus=True):
        BINDINGS = [("j", "down"), ("t", "drop")]
        rows = list(range(count))
        cursor = 0

        def on_mount(self):
            self.virtual_size = Size(0, len(self.rows))

        def render_line(self, y):
            index = y + self.scroll_offset.y
            is_current = index == self.cursor
            row = self.rows[index]
            text = f"lesson {row} " * 10 + f"mark{row}x" * is_current
            return Strip([Segment(text.ljust(self.size.width), Style(reverse=is_current))])

        def action_down(self):
            self.cursor += 1
            self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True)
            self.refresh()

        def action_drop(self):
            del self.rows[self.cursor]
            self.on_mount()
            self.refresh()

    class List(App):
        def compose(self):
            yield Lines()

    return List()


if __name__ == "__main__":
    (empty_app() if sys.argv[1] == "empty" else list_app(int(sys.argv[2]))).run()
