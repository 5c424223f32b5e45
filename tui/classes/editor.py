"""The class editor."""

from collections.abc import Iterator, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll

from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.model import STATUSES, UNNUMBERED, ErrorClass
from lessonloop.catalog.protection import has_signature, triggers_of
from lessonloop.catalog.symptoms import symptoms_of
from lessonloop.catalog.triggers.editing import (
    has_editable_triggers,
    is_irreversible,
    removing_trigger,
    with_irreversible,
)
from lessonloop.catalog.triggers.examples import failing_triggers
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.triggers.typed import blank_trigger
from lessonloop.catalog.validation import QUESTION_LIMIT, added_defects, check_save, defects_of
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients import known_tools
from lessonloop.core.guard.symptoms.proposing import propose_symptoms
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.founding import signature_of
from lessonloop.core.triage.suggestions import Match, similar_classes
from lessonloop.tui.classes.rehearsing import LiveBacktest
from lessonloop.tui.classes.symptom_form import SymptomForm
from lessonloop.tui.classes.trigger_form import TriggerForm
from lessonloop.tui.classes.trigger_list import TriggerList
from lessonloop.tui.classes.views import named
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.widgets.fields import ChoiceField, LineField, TextField
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink, prose
from lessonloop.tui.widgets.lessons import lesson_blocks
from lessonloop.tui.widgets.pane import Pane

_ADVICE = {
    "title": "Name the cause, not the symptom: “a flag's meaning was guessed”, not “data was lost”.",
    "statement": "Why does it happen? Word it so that it would fit the next case too, in another project.",
    "question": "The agent reads this at the moment of risk. A question needs an answer; an order, a nod.",
    "signature": "How a machine could tell the moment of risk. If it cannot, say so: never invent a trigger.",
    "irreversible": "Money, a push, a deletion. It may block at once; its triggers start as a pause.",
    "list": "A trigger puts the question in front of the agent. A symptom shows whether the mistake stopped.",
    "measure": "What was done about it, and whether that covers one place or the whole class.",
    "manifestations": "Keys such as shop:W-003 (2026-03-02). One marked caught or note does not count.",
    "status": "COVERED-narrow: one place is guarded. COVERED-class: all are. Choose with ← and →.",
}


class ClassEditor(Form[ErrorClass]):
    SIZE = "large"

    @property
    def scopes(self) -> tuple[str, ...]:
        in_list = ("triggers", "list") if self.focused is self.triggers else ()
        return (*in_list, "form", "editor", "detail", "dialog")

    def __init__(
        self,
        start: ErrorClass,
        lessons: Sequence[Lesson] = (),
        *,
        saved: ErrorClass | None = None,
        unsaved: bool = False,
        theirs: dict[str, str] | None = None,
    ) -> None:
        """Opens on `start`. `saved` is the class as the catalog has it; `lessons` will found it.

        `theirs` is, by field, what someone else wrote meanwhile.
        """
        super().__init__("New class" if start.id == UNNUMBERED else f"Edit {start.id}", unsaved=unsaved)
        self._opened = self._start = start
        self._saved = saved
        self._lessons = lessons
        self._theirs = theirs or {}
        self.similar: list[Match] = []
        self._tried: list[Trigger] = []
        self._failing: list[int] = []
        self.checks = Pane(title="Checks", id="detail", classes="framed checks")
        self.triggers = TriggerList()
        self.backtest = LiveBacktest(self.bench, self._show_checks)

    def body(self) -> ComposeResult:
        typed = self._start.typed
        with Container(id="columns"):
            with VerticalScroll(id="fields", can_focus=False):
                yield LineField("Title", typed("title"), id="title")
                yield TextField("Statement", typed("statement"), id="statement")
                yield TextField("Question", typed("question"), id="question", hint="Have you …, or only …?")
                yield TextField("Trigger signature", typed("signature"), id="signature")
                if has_editable_triggers(self._start):
                    flag = "yes" if is_irreversible(self._start) else "no"
                    yield ChoiceField("Its harm cannot be undone", ("no", "yes"), flag, id="irreversible")
                    yield self.triggers
                else:
                    yield TextField("Machine block, which needs mending", typed("machine"), id="machine")
                yield TextField("Current measure", typed("measure"), id="measure")
                if self._saved:
                    yield TextField("Manifestations", typed("manifestations"), id="manifestations")
                yield ChoiceField("Status", STATUSES, typed("status"), id="status")
            yield self.checks

    @property
    def edited(self) -> ErrorClass:
        typed = self.typed
        typed.pop("irreversible", None)
        edited, flag = self._start.edited(**typed), self.values.get("irreversible")
        return with_irreversible(edited, flag == "yes") if flag else edited

    @property
    def is_dirty(self) -> bool:
        return super().is_dirty or self._start != self._opened

    def _take_triggers(self, changed: ErrorClass | None) -> None:
        if not changed:
            return
        # A signature that says "none", or that we wrote, would go on contradicting the triggers.
        signature = self.query_one("#signature", TextField)
        if not has_signature(self.edited.with_value("machine", "")) or signature.text == signature_of(
            triggers_of(self._start)
        ):
            signature.text = signature_of(triggers_of(changed))
        self._start = self._start.with_value("machine", changed.value("machine"))
        self.changed()

    async def open_trigger(self, index: int | None) -> None:
        owner = self.edited
        lesson = mask(self._lessons[0].text) if self._lessons else ""
        trigger = blank_trigger(owner, lesson) if index is None else triggers_of(owner)[index]
        await self.app.push_screen(TriggerForm(owner, trigger, index), self._take_triggers)

    async def action_add_trigger(self) -> None:
        await self.open_trigger(None)

    def _take_symptoms(self, changed: ErrorClass | None) -> None:
        if changed:
            self._start = self._start.with_value("machine", changed.value("machine"))
            self.changed()

    async def _open_symptom(self, index: int | None) -> None:
        """A class's first symptom starts from what its triggers suggest."""
        owner, report = self.edited, self.backtest.report
        if index is None:
            proposed = propose_symptoms(owner, triggers_of(owner), report.triggers if report else ())
            symptom = proposed[0] if proposed else {"tools": ["shell"]}
        else:
            symptom = symptoms_of(owner)[index]
        await self.app.push_screen(SymptomForm(owner, symptom, index), self._take_symptoms)

    async def action_open_trigger(self) -> None:
        if row := self.triggers.current:
            await (self.open_trigger if row.kind == "trigger" else self._open_symptom)(row.place)

    def action_remove_trigger(self) -> None:
        if (row := self.triggers.current) and row.place is not None:
            take = self._take_triggers if row.kind == "trigger" else self._take_symptoms
            take(removing_trigger(self.edited, row.place, row.kind))

    def on_mount(self) -> None:
        if self._lessons and not (self._unsaved or self._lessons[0].is_finding):
            # The lesson's words name a symptom, so typing replaces them.
            self.query_one("#title", LineField).select_all()
            self.query_one("#statement", TextField).select_all()

    def on_unmount(self) -> None:
        self.backtest.follow(())

    def answer(self) -> ErrorClass:
        check_save(self._saved, self.edited)
        return self.edited

    def changed(self) -> None:
        edited = self.edited
        triggers = triggers_of(edited) if has_editable_triggers(edited) else []
        self.triggers.offer(triggers, symptoms_of(edited))
        if triggers != self._tried:
            self._tried = triggers
            self.read("own examples", partial(failing_triggers, triggers, known_tools()), self._found_failing)
        self.backtest.follow([edited] if triggers else ())
        self._show_checks()
        if self._saved is None or {"title", "statement"} & self.typed.keys():
            find = partial(similar_classes, self.bench.suggester, self.edited)
            self.read("similar", find, self._found_similar, delay=0.15)

    def _found_failing(self, numbers: list[int]) -> None:
        self._failing = numbers
        self._show_checks()

    def _found_similar(self, matches: list[Match]) -> None:
        self.similar = matches
        self._show_checks()

    def on_descendant_focus(self) -> None:
        self._show_checks()

    def _show_checks(self) -> None:
        if not (self.is_open and self.fields):
            return  # Closed meanwhile.
        edited = self.edited
        faulty = {defect.field for defect in added_defects(self._saved, edited)}
        for each in self.fields:
            each.set_class(each.id in faulty, "faulty")
        self.triggers.set_class("machine" in faulty, "faulty")
        self.query_one("#question").border_subtitle = f"{len(edited.question)}/{QUESTION_LIMIT}"
        self.checks.show(self._checks(edited))

    def _checks(self, edited: ErrorClass) -> Iterator[Block]:
        added = added_defects(self._saved, edited)
        for defect in added:
            yield field("✗", defect.message, 2, "bad")
        for name, text in self._theirs.items():
            warning = (f"Saving replaces the {name} that was written meanwhile: ", "warn")
            yield field("!", ink(warning, one_line(text)), 2, "warn")
        for number in self._failing:
            yield field("✗", f"Trigger {number} fails an example of its own, and will not verify.", 2, "warn")
        if self._lessons and self._lessons[0].is_finding:
            # The hint was drafted from past conversations, and no field of this form shows it.
            for hint in (each["hint"] for each in self._tried if "hint" in each):
                yield field("›", ink(("The agent also reads: ", "muted"), prose(str(hint))), 2, "name")
        for match in self.similar:
            yield field("≈", ink("Similar to ", named(match.error_class)), 2, "warn")
        yield from self.backtest.blocks(samples=2 if self.is_roomy else 0)
        for defect in defects_of(edited):
            if defect not in added:
                yield field("!", ink((defect.message, "muted")), 2, "warn")
        if not added:
            yield field("✓", ink(self.key("form.save"), " saves and commits"), 2, "good")
        roomy = self.is_roomy
        if advice := _ADVICE.get(self.focused.id or "" if self.focused else ""):
            yield from [BLANK] if roomy else []
            yield ink((advice, "muted"))
        if self._lessons and roomy:
            yield from (BLANK, ink(("The lesson", "strong")), *lesson_blocks(self._lessons[0].text))
