"""The dialog that asks for the year of a project's journal dates."""

from collections.abc import Sequence
from datetime import date

from textual.app import ComposeResult

from lessonloop.core.classes.years import read_year
from lessonloop.core.store.journals import Entry
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.widgets.fields import LineField
from lessonloop.tui.widgets.ink import Hang, ink
from lessonloop.tui.widgets.pane import Pane

_MOST_SHOWN = 3


class YearForm(Form[int]):
    DEFAULT_CSS = "YearForm Pane { padding: 0 1; }"

    def __init__(self, project: str, latest: Sequence[Entry]) -> None:
        super().__init__(f"Dates with no year in {project}")
        self._latest = latest

    def body(self) -> ComposeResult:
        shown = self._latest[:_MOST_SHOWN]
        entries = (
            Hang(ink((f"{each.key.label} ({each.yearless:%d.%m}) ", "name")), ink(each.title), 1)
            for each in shown
        )
        why = "Without a year, no recurrence can be told. The earlier entries follow from the latest:"
        yield Pane([ink(why), *entries])
        yield LineField("In which year was that?", str(date.today().year), id="year")
        yield Pane([ink(("It is kept in a comment at the end of the journal.", "muted"))])

    def on_mount(self) -> None:
        self.query_one("#year", LineField).select_all()

    def answer(self) -> int:
        return read_year(self.values["year"])
