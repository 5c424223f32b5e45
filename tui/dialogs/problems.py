"""What the workbench could not read or commit, and then what `doctor` finds."""

from collections.abc import Iterator
from functools import partial

from lessonloop.core.doctor.examination import Examination, examine
from lessonloop.tui.dialogs.dialog import Reader
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink, prose


class Problems(Reader):
    def __init__(self) -> None:
        super().__init__("Problems", ())

    def on_mount(self) -> None:
        self._show(None)
        self.read("doctor", partial(examine, self.bench.workspace), self._show)

    def _show(self, examination: Examination | None) -> None:
        self.pane.show(self._blocks(examination), keep_place=True)

    def _blocks(self, examination: Examination | None) -> Iterator[Block]:
        known = self.bench.problems
        for problem in known:
            yield field("✗", prose(problem), 2, "bad")
            if problem == self.bench.overview.lost:
                reopen = ink(self.key("page.history"), " lists them, and undoing a sort reopens its lesson.")
                yield field("", ink(self.key("app.restore"), " on any page writes them again. ", reopen), 2)
            yield BLANK
        if examination is None:
            yield ink(("Examining the hook and the catalog …", "muted"))
            return
        yield from (ink((examination.summary, "strong")), BLANK)
        for diagnosis in examination.diagnoses:
            if diagnosis.problem not in known:
                yield field("!", ink(prose(diagnosis.problem), " ", prose(diagnosis.fix, "muted")), 2, "warn")
        if not examination.diagnoses:
            yield field("✓", "No other problem was found.", 2, "good")
