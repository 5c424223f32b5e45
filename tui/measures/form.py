"""The dialog that places a measure on the grid."""

from collections.abc import Sequence
from datetime import date

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.measures import CELLS, MEANINGS, Cell, Measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.classes.measures import Recording, allowed_cells, read_when
from lessonloop.tui.classes.views import named
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.measures.grid import GridField
from lessonloop.tui.widgets.fields import LineField
from lessonloop.tui.widgets.ink import Block, Hang, ink
from lessonloop.tui.widgets.pane import Pane


class MeasureForm(Form[Recording]):
    """Answers a Recording and writes nothing: pass it to `record_measure` or `draft_measure`.

    It offers those of `cells` that rule 6 allows. `typed` fills it again after a refused save.
    """

    DEFAULT_CSS = "MeasureForm Pane { padding: 0 1; }"

    def __init__(
        self,
        error_class: ErrorClass,
        start: Cell = ("hook", "narrow"),
        cells: Sequence[Cell] = CELLS,
        *,
        failed: Measure | None = None,
        typed: Recording | None = None,
    ) -> None:
        super().__init__("Record a measure", unsaved=typed is not None)
        self._class = error_class
        self._start = typed or Recording(Measure(*start, date.today()))
        allowed = allowed_cells(error_class, cells)
        self._is_first_case = len(allowed) < len(cells)
        self.grid = GridField(allowed, self._start.measure.cell, failed.cell if failed else None)
        self.outcome = Pane(id="outcome")

    def body(self) -> ComposeResult:
        measure = self._start.measure
        yield Pane([Hang(ink(), named(self._class), 1)])
        yield self.grid
        yield LineField("What was done", self._start.text, id="text", hint="Is added to the current measure")
        when = str(measure.date or measure.after)
        yield LineField("When: a date, or the incident that it answered", when, id="when")
        yield LineField(
            "A hook of your own", measure.external, id="external", hint="Its path, if there is one"
        )
        yield self.outcome

    def on_mount(self) -> None:
        self.query_one("#when", LineField).select_all()

    def answer(self) -> Recording:
        values = self.values
        day, after = read_when(values["when"])
        return Recording(Measure(*self.grid.cell, day, after, values["external"].strip()), values["text"])

    def changed(self) -> None:
        scope = self.grid.cell[1]
        self.grid.border_subtitle = ink(f"{scope}: {MEANINGS[scope]}")
        try:
            measure = self.answer().measure
        except Refusal as refusal:
            said: Block = ink((str(refusal), "bad"))
        else:
            unless = ", unless an incident is later" if measure.date != date.today() else ""
            waits = " A rule needs a second incident." if self._is_first_case else ""
            said = ink(("It counts as ", "muted"), (measure.status, "strong"), (f"{unless}.{waits}", "muted"))
        self.outcome.show([said])
