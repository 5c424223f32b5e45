"""The small dialogs of merging, moving and retiring."""

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.manifestations import Manifestation
from lessonloop.catalog.model import ErrorClass
from lessonloop.tui.bench import Bench
from lessonloop.tui.classes.views import class_row, entry_line, named
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.dialogs.picker import Picker
from lessonloop.tui.widgets.fields import LineField
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, ink, prose
from lessonloop.tui.widgets.pane import Pane


def class_picker(bench: Bench, heading: str, but: ErrorClass) -> Picker[ErrorClass]:
    overview = bench.overview
    others = [each for each in overview.catalog.classes if each.status != "RETIRED" and each.id != but.id]
    if not others:
        raise Refusal(f"{but.id} is the only class in use. Found another one first.")

    def draw(each: ErrorClass) -> list[Block]:
        statement = Hang(ink("      "), prose(each.statement[:300], "muted"), 1)
        return [*class_row(each, overview.verified.get(each.id)), statement]

    return Picker(heading, others, draw, lambda each: f"{each.id} {each.title} {each.statement}", 2)


def entry_picker(error_class: ErrorClass) -> Picker[Manifestation]:
    return Picker(
        f"Which incident leaves {error_class.id}?",
        error_class.manifestations[::-1],
        lambda entry: [entry_line(entry)],
        lambda entry: f"{entry.key} {entry.remark}",
    )


class RetireForm(Form[str]):
    """Answers the reason, which may be empty."""

    def __init__(self, error_class: ErrorClass) -> None:
        super().__init__("Retire a class")
        self._class = error_class

    def body(self) -> ComposeResult:
        what = "Its triggers stop, and no lesson can join it. Its text, its number and its history stay."
        yield Pane([named(self._class), BLANK, ink((what, "muted"))], id="choices")
        yield LineField("Why", id="reason", hint="May be left empty")

    def answer(self) -> str:
        return self.values["reason"]
