"""The grid of strength by scope, as a field of a form."""

from collections.abc import Collection

from rich.text import Text
from textual import events

from lessonloop.catalog.measures import MEANINGS, SCOPES, STRENGTHS, Cell
from lessonloop.tui.widgets.fields import ChoiceField
from lessonloop.tui.widgets.ink import ink

_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def _place(cell: Cell) -> tuple[int, int]:
    return STRENGTHS.index(cell[0]), SCOPES.index(cell[1])


class GridField(ChoiceField):
    """The arrow keys move among the `allowed` cells. The `failed` one is marked."""

    def __init__(self, allowed: Collection[Cell], start: Cell, failed: Cell | None = None) -> None:
        choices = [" ".join(cell) for cell in allowed]
        value = " ".join(min(allowed, key=lambda cell: (cell[0] != start[0], cell[1] != start[1])))
        super().__init__("Strength and scope", choices, value, id="cell")
        self.styles.height = self.line_count + 2
        self._allowed = allowed
        self._failed = failed

    @property
    def cell(self) -> Cell:
        strength, scope = self.value.split()
        return strength, scope

    def on_key(self, event: events.Key) -> None:
        # No letter or space moves the mark, so that words typed too early cannot change the measure.
        event.prevent_default()
        if event.key not in _STEPS:
            return
        event.stop()
        (row, column), (down, right) = _place(self.cell), _STEPS[event.key]
        offsets = {(_place(cell)[0] - row, _place(cell)[1] - column): cell for cell in self._allowed}
        ahead = [offset for offset in offsets if offset[0] * down + offset[1] * right > 0]
        if ahead:
            self.choose(" ".join(offsets[min(ahead, key=lambda offset: abs(offset[0]) + abs(offset[1]))]))

    @property
    def line_count(self) -> int:
        return 1 + len(STRENGTHS)

    def line(self, number: int) -> tuple[Text, str]:
        chosen = self.cell
        if not number:
            scopes = ((f"{scope:8}", "name" if scope == chosen[1] else "muted") for scope in SCOPES)
            return ink(" " * 13, *scopes), ""
        strength = STRENGTHS[number - 1]
        marks = (self._mark((strength, scope)) for scope in SCOPES)
        label = (f"{strength:13}", "name" if strength == chosen[0] else "")
        return ink(label, *marks, (MEANINGS[strength], "muted")), ""

    def _mark(self, cell: Cell) -> tuple[str, str]:
        if cell == self.cell:
            mark, tone = "●", "name"
        elif cell == self._failed:
            mark, tone = "✗", "bad"
        else:
            mark, tone = ("○", "") if cell in self._allowed else ("·", "faint")
        return f"  {mark:6}", tone
