"""The class editor."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll

from lessonloop.catalog.merge import Conflict
from lessonloop.catalog.model import STATUSES, UNNUMBERED, ErrorClass
from lessonloop.catalog.section import ORDER
from lessonloop.catalog.validation import QUESTION_LIMIT, added_defects, check_save, defects_of
from lessonloop.core.classes import create_class, edit_class
from lessonloop.core.inbox.lesson import Lesson
from lessonloop.core.suggestions import Match, similar_classes
from lessonloop.core.triage.founding import draft_from
from lessonloop.tui.classes.views import named
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.inbox.views import lesson_blocks
from lessonloop.tui.widgets.fields import ChoiceField, LineField, TextField
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink
from lessonloop.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from lessonloop.tui.app import Workbench

_ADVICE = {
    "title": "Name the cause, not the symptom: “a flag's meaning was guessed”, not “data was lost”.",
    "statement": "Why does it happen? Word it so that it would fit the next case too, in another project.",
    "question": "The agent reads this at the moment of risk. A question needs an answer; an order, a nod.",
    "signature": "How a machine could tell the moment of risk. If it cannot, say so: never invent a trigger.",
    "measure": "What was done about it, and whether that covers one place or the whole class.",
    "manifestations": "Keys such as shop:W-003 (2026-03-02). One marked caught or note does not count.",
    "status": "COVERED-narrow: one place is guarded. COVERED-class: all are. Choose with ← and →.",
}


class ClassEditor(Form[ErrorClass]):
    SIZE = "large"

    def __init__(
        self,
        start: ErrorClass,
        lessons: Sequence[Lesson] = (),
        *,
        saved: ErrorClass | None = None,
        unsaved: bool = False,
    ) -> None:
        """Opens on `start`. `saved` is the class as the catalog has it; `lessons` will found it."""
        super().__init__("New class" if start.id == UNNUMBERED else f"Edit {start.id}", unsaved=unsaved)
        self._start = start
        self._saved = saved
        self._lessons = lessons
        self.similar: list[Match] = []
        self.checks = Pane(title="Checks", id="checks", classes="framed")

    def body(self) -> ComposeResult:
        typed = self._start.typed
        with Container(id="columns"):
            with VerticalScroll(id="fields", can_focus=False):
                yield LineField("Title", typed("title"), id="title")
                yield TextField("Statement", typed("statement"), id="statement")
                yield TextField("Question", typed("question"), id="question", hint="Have you …, or only …?")
                yield TextField("Trigger signature", typed("signature"), id="signature")
                yield TextField("Current measure", typed("measure"), id="measure")
                if self._saved:
                    yield TextField("Manifestations", typed("manifestations"), id="manifestations")
                yield ChoiceField("Status", STATUSES, typed("status"), id="status")
            yield self.checks

    @property
    def edited(self) -> ErrorClass:
        return self._start.edited(**self.typed)

    def answer(self) -> ErrorClass:
        check_save(self._saved, self.edited)
        return self.edited

    def changed(self) -> None:
        self._show_checks()
        if self._saved is None or {"title", "statement"} & self.typed.keys():
            find = partial(similar_classes, self.bench.suggester, self.edited)
            self.bench.background.read("similar", find, self._found_similar, delay=0.15)

    def _found_similar(self, matches: list[Match]) -> None:
        self.similar = matches
        if self.is_attached:
            self._show_checks()

    def on_descendant_focus(self) -> None:
        self._show_checks()

    def _show_checks(self) -> None:
        edited = self.edited
        faulty = {defect.field for defect in added_defects(self._saved, edited)}
        for each in self.fields:
            each.set_class(each.id in faulty, "faulty")
        self.query_one("#question").border_subtitle = f"{len(edited.question)}/{QUESTION_LIMIT}"
        self.checks.show(self._checks(edited))

    def _checks(self, edited: ErrorClass) -> Iterator[Block]:
        added = added_defects(self._saved, edited)
        for defect in added:
            yield field("✗", defect.message, 2, "bad")
        for match in self.similar:
            yield field("≈", ink("Similar to ", named(match.error_class)), 2, "warn")
        for defect in defects_of(edited):
            if defect not in added:
                yield field("!", ink((defect.message, "muted")), 2, "warn")
        if not added:
            yield field("✓", ink(self.key("form.save"), " saves and commits"), 2, "good")
        roomy = self.app.size.width >= 110
        if advice := _ADVICE.get(self.focused.id or "" if self.focused else ""):
            yield from [BLANK] * roomy
            yield ink((advice, "muted"))
        if self._lessons and roomy:
            yield from (BLANK, ink(("The lesson", "strong")), *lesson_blocks(self._lessons[0].text))


async def open_editor(bench: "Workbench", saved: ErrorClass | None, typed: ErrorClass | None = None) -> None:
    """Edits `saved`, or founds a class. If the save is refused, the editor returns with what was `typed`."""
    workspace = bench.workspace

    def answered(edited: ErrorClass | None) -> None:
        if edited is None or edited == saved:
            return

        def failed(error: Exception) -> None:
            current = workspace.catalog().find(edited.id) if isinstance(error, Conflict) else None
            if saved and current:
                bench.call_later(open_editor, bench, current, _carried_over(saved, edited, current))
            else:
                bench.call_later(open_editor, bench, saved, edited)

        save = (
            partial(edit_class, workspace, saved, edited)
            if saved
            else partial(create_class, workspace, edited)
        )
        bench.decide(save, failed=failed)

    start = typed or saved or draft_from(workspace)
    await bench.push_screen(ClassEditor(start, saved=saved, unsaved=typed is not None), answered)


def _carried_over(opened: ErrorClass, edited: ErrorClass, current: ErrorClass) -> ErrorClass:
    """`current` with the operator's fields over it, for them to look at again."""
    for name in ORDER:
        if edited.value(name) != opened.value(name):
            current = current.with_value(name, edited.value(name))
    return current
