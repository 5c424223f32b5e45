"""The dialog that asks, after a recurrence: did strength fail, or scope?"""

from collections.abc import Iterator
from functools import partial

from textual.app import ComposeResult

from lessonloop.catalog.moves import MOVES, cells_in_words
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.missed import MissedCall, add_missed_call, candidates
from lessonloop.core.classes.review import Review, review_of
from lessonloop.core.health.answers import fix_in_words
from lessonloop.tui.actions.action import Action
from lessonloop.tui.classes.saving import open_editor
from lessonloop.tui.classes.views import named
from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.dialogs.picker import Picker
from lessonloop.tui.measures.actions import ClassScreen, ask_for_measure, ask_where_to
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, field, ink, prose
from lessonloop.tui.widgets.pane import Pane

_TONES = {"asked": "bad", "missed": "warn", "held_back": "warn", "unarmed": "warn", "unknown": "muted"}
_LABEL = 10


class RecurrenceDialog(Dialog[None]):
    """None of its keys is one of the Inbox's, and each only opens another dialog."""

    SCOPES = ("recurrence", "dialog")

    def __init__(self, review: Review, undoable: int | None = None) -> None:
        """`undoable` is the number of the decision that has just attached the incident."""
        super().__init__("It came back: was the fix too weak, or too narrow?")
        self.review = review
        self._undoable = undoable
        self._offers = {name: f"{MOVES[name]}." for name in review.moves}
        self._others = (
            {"example": "Add the missed call as a `fires` example."} if review.may_have_missed else {}
        )
        self._others |= {
            "edit": "Edit the class: its question, its triggers, their mode.",
            "move": "It has another cause: move it to another class.",
        }
        if undoable:
            self._others["undo"] = "Take the decision back."

    @property
    def actions(self) -> list[Action]:
        offered = {*self._offers, *self._others}
        return [each for each in super().actions if each.scope != "recurrence" or each.name in offered]

    def body(self) -> ComposeResult:
        yield Pane(self._blocks(), id="choices")

    def _blocks(self) -> Iterator[Block]:
        review = self.review
        incident, failed = review.incident, review.failed
        yield Hang(ink(), named(review.error_class), 1)
        cell = (f" ({failed.measure.label})", "muted")
        yield field("The fix", ink((fix_in_words(failed), "strong"), cell, f", since {failed.when}"), _LABEL)
        later = (incident.day - failed.day).days
        key = (str(incident.key), project_tone(incident.key.project))
        gap = f", {counted(later, 'day')} later" if later and failed.is_exact else ""
        yield field("Incident", ink(key, f" on {incident.day}{gap}"), _LABEL)
        if review.lesson:
            yield Hang(ink(" " * _LABEL), prose(" ".join(review.lesson.text[:400].split()), "muted"), 1)
        yield field("Question", ink((review.asking.words, _TONES[review.asking.verdict])), _LABEL)
        yield BLANK
        if list(review.moves) == ["widen"]:
            yield ink("A strong but narrow measure can only be widened.")
        for name, words in self._offers.items():
            cells = (f"\n→ {cells_in_words(review.moves[name])}", "muted")
            yield field(self.key(f"recurrence.{name}")[0], ink((words, "strong"), cells), 3, "key")
        yield BLANK
        for name, words in self._others.items():
            yield field(self.key(f"recurrence.{name}")[0], prose(words), 3, "key")

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action not in self.actions:
            return
        if action.name in self._offers:
            review, bench = self.review, self.bench
            self.dismiss(None)
            await ask_for_measure(bench, review.error_class, review.moves[action.name], review.failed.measure)
        else:
            await super().perform(action, key_index)

    async def action_edit(self) -> None:
        bench = self.bench
        self.dismiss(None)
        await open_editor(bench, bench.workspace.catalog().get(self.review.error_class.id))

    async def action_move(self) -> None:
        bench = self.bench
        self.dismiss(None)
        await ask_where_to(bench, self.review.error_class, self.review.incident.key)

    def action_undo(self) -> None:
        from lessonloop.core.triage.undo import undo

        self.bench.decide(partial(undo, self.bench.workspace, self._undoable))
        self.dismiss(None)

    async def action_example(self) -> None:
        bench, error_class, lesson = self.bench, self.review.error_class, self.review.lesson
        assert lesson is not None

        def chosen(call: MissedCall | None) -> None:
            if call:
                bench.decide(partial(add_missed_call, bench.workspace, error_class.id, call))

        def found(calls: list[MissedCall]) -> None:
            if not calls:
                picker.rows.when_empty = "That conversation's transcript is gone, or holds no such call."
            picker.offer(calls)

        picker = Picker[MissedCall](
            "Which call should have fired the trigger?", [], _call_row, lambda call: call.label
        )
        picker.rows.when_empty = "Reading the transcript …"
        await bench.push_screen(picker, chosen)
        bench.background.read("missed", partial(candidates, error_class, lesson), found)


def _call_row(call: MissedCall) -> list[Block]:
    return [ink((f"{call.tool:7}", "muted"), (" ".join(call.label[:400].split()), "code"))]


async def open_recurrence(screen: ClassScreen) -> None:
    bench = screen.bench
    reviews: list[Review] = []
    bench.background.read(
        "recurrence", partial(review_of, bench.workspace, screen.current.id), reviews.append
    )
    await bench.background.finished("recurrence")
    for review in reviews:
        await bench.push_screen(RecurrenceDialog(review))
