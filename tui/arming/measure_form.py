"""The measure dialog, for a measure that the class's prose already tells of."""

from textual.app import ComposeResult

from lessonloop.catalog.measures import Measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.classes.measures import Recording, read_when
from lessonloop.tui.measures.form import MeasureForm
from lessonloop.tui.widgets.fields import LineField


class PastMeasureForm(MeasureForm):
    """The prose stays as it is, and the date may stay unknown."""

    def __init__(self, error_class: ErrorClass, measure: Measure) -> None:
        super().__init__(error_class, typed=Recording(measure))
        self.heading, self._unsaved = "Change the measure", False
        self._when = str(measure.date or measure.after or "")

    def body(self) -> ComposeResult:
        for widget in super().body():
            if widget.id == "when":
                label = "When: a date, or the incident that it followed"
                yield LineField(label, self._when, id="when", hint="Unknown")
            elif widget.id != "text":
                yield widget

    def answer(self) -> Recording:
        values = self.values
        day, after = read_when(values["when"]) if values["when"].strip() else (None, None)
        return Recording(Measure(*self.grid.cell, day, after, values["external"].strip()))

    def changed(self) -> None:
        super().changed()
        self.outcome.display = False
