"""Choosing a layer and the projects to tell: shared by the doctrine dialog and the Doctrine page."""

from collections.abc import Collection, Sequence

from rich.text import Text

from lessonloop.core.spread.doctrine.audience import Candidate
from lessonloop.core.spread.doctrine.layers import Budget
from lessonloop.core.spread.doctrine.rules import LAYERS, Layer
from lessonloop.tui.dialogs.picker import Picking
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.canvas import lines_of
from lessonloop.tui.widgets.fields import ChoiceField
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, ink, meter

ALWAYS_LOADED = "Always loaded is meant for what over about 30% of conversations need."
_CHOICES = ("L0 trigger", "L1 always loaded", "L2 look-up")


def budget_line(budget: Budget) -> Text:
    tone = "good" if budget.used < budget.limit else "bad"
    return ink(meter(budget.used / max(1, budget.limit), 10, tone), f" {budget}")


class LayerField(ChoiceField):
    """With a line under the choices that says what the chosen one costs."""

    def __init__(self, layer: Layer) -> None:
        super().__init__("How will the agent meet it?", _CHOICES, _CHOICES[LAYERS.index(layer)], id="layer")
        self._hint = ink()

    @property
    def layer_chosen(self) -> Layer:
        return LAYERS[self.choices.index(self.value)]

    def choose_layer(self, layer: Layer) -> None:
        self.choose(_CHOICES[LAYERS.index(layer)])

    def explain(self, hint: Text) -> None:
        self._hint = hint
        self.refresh()

    @property
    def line_count(self) -> int:
        return self.size.height

    def line(self, number: int) -> tuple[Text, str]:
        if not number:
            return super().line(0)
        lines = lines_of(Hang(ink(), self._hint, self.line_count - 1), self.room, self.app.console)
        return (lines[number - 1] if number <= len(lines) else BLANK), ""


def candidate_row(candidate: Candidate, marked: Collection[str]) -> list[Block]:
    mark = ("[x] ", "key") if candidate.name in marked else ("[ ] ", "muted")
    reason = f"suggested: {candidate.reason}" if candidate.is_suggested else candidate.reason
    name = (f"{candidate.name:12} ", project_tone(candidate.name))
    return [ink(mark, name, (reason, "good" if candidate.is_suggested else "muted"))]


class AudiencePicker(Picking[Candidate, list[str]]):
    """Answers the marked projects or, with none marked, the one under the cursor."""

    SCOPES = ("picker", "audience", "list", "dialog")

    def __init__(self, heading: str, candidates: Sequence[Candidate], marked: Sequence[str] = ()) -> None:
        self.marked = list(marked)
        super().__init__(
            heading, candidates, lambda each: candidate_row(each, self.marked), lambda each: each.name
        )

    def moved(self) -> None:
        self.box.border_subtitle = ink((", ".join(self.marked), "name"))

    def action_mark(self) -> None:
        if current := self.rows.current:
            (self.marked.remove if current.name in self.marked else self.marked.append)(current.name)
            self.box.value = ""
            self.catch_up()
            self.rows.show(self.items, self.items.index(current))
            self.moved()

    def action_choose(self) -> None:
        current = self.rows.current
        # One that was searched for is meant too.
        meant = [current.name] if current and (self.box.value or not self.marked) else []
        if chosen := list(dict.fromkeys(self.marked + meant)):
            self.dismiss(chosen)
