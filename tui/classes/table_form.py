"""What the forms of a trigger and of a symptom share: one table of a class, tried as you type."""

from collections.abc import Iterator

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.editing import adding_trigger, replacing_trigger
from lessonloop.catalog.triggers.examples import Trial
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, field, ink, prose
from lessonloop.tui.widgets.pane import Pane


class TableForm(Form[ErrorClass]):
    """Answers the class with the table at `index` replaced, or with a new one if `index` is None."""

    SCOPES = ("form", "detail", "dialog")
    SIZE = "large"
    TABLE: str
    """`trigger` or `symptom`."""

    def __init__(self, owner: ErrorClass, index: int | None) -> None:
        name = f"New {self.TABLE}" if index is None else f"{self.TABLE.capitalize()} {index + 1}"
        super().__init__(f"{name} · {owner.title}")
        self.owner = owner
        self._index = index
        self.trials: list[Trial] = []
        self.checks = Pane(title="Tried", id="detail", classes="framed checks")

    def owner_with(self, table: Trigger) -> ErrorClass:
        if self._index is None:
            return adding_trigger(self.owner, table, self.TABLE)
        return replacing_trigger(self.owner, self._index, table, self.TABLE)

    def effect(self) -> str:
        """What such a table does, in one sentence."""
        raise NotImplementedError

    def results(self) -> Iterator[Block]:
        """Of trying a table that can be saved."""
        raise NotImplementedError

    def show_checks(self) -> None:
        if self.is_open and self.fields:
            self.checks.show(self._checks(), keep_place=True)

    def _checks(self) -> Iterator[Block]:
        yield field("→", self.effect(), 2, "name")
        if self.is_roomy:
            yield BLANK
        try:
            self.answer()
        except Refusal as refusal:
            yield field("✗", prose(str(refusal)), 2, "bad")
        else:
            yield from self.results()


def trial_line(trial: Trial) -> Block:
    if trial.unchecked:
        mark, tone, result = "? ", "muted", "the check decides on"
    elif trial.ok:
        mark, tone, result = "✓ ", "good", "fires" if trial.fired else "quiet"
    else:
        mark, tone = "✗ ", "bad"
        result = (
            "too slow on" if trial.timed_out else "wrongly fires on" if trial.fired else "does not fire on"
        )
    return Hang(ink((mark, tone)), ink((f"{result} ", tone), (trial.example.label, "code")), 3)
