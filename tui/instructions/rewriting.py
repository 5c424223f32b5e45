"""Changing a rule in the user's own file, with the diff in sight."""

from collections.abc import Callable

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.widgets.diff import diff_blocks
from lessonloop.tui.widgets.fields import LineField, TextField
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink, prose
from lessonloop.tui.widgets.pane import Pane


class RewriteForm(Form[str]):
    """Answers the field's text. `change` puts into a draft what that text would do, or refuses."""

    SCOPES = ("form", "detail", "dialog")
    SIZE = "medium"

    def __init__(
        self, heading: str, box: LineField | TextField, change: Callable[[Draft, str], object], note: str
    ) -> None:
        super().__init__(heading)
        self._box = box
        self._change = change
        self._note = note
        self._diff = Pane(id="detail", classes="framed bare")

    def body(self) -> ComposeResult:
        yield self._box
        yield self._diff

    def _drafted(self) -> Draft:
        draft = Draft(self.bench.workspace)
        self._change(draft, self._box.value)
        return draft

    def answer(self) -> str:
        self._drafted()
        return self._box.value

    def changed(self) -> None:
        try:
            blocks: list[Block] = list(diff_blocks(self._drafted().diff()))
        except Refusal as refusal:
            blocks = [field("·", prose(str(refusal)), 2)]
        self._diff.show([ink((self._note, "muted")), BLANK, *blocks])
