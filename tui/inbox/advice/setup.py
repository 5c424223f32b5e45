"""Choosing the advisor, with what will leave the machine in plain sight."""

from collections.abc import Iterator

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.advisor.advisor import KINDS, Advisor, Choice
from lessonloop.core.advisor.presets import as_typed, split_typed
from lessonloop.core.triage.advice.agreement import Agreement
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.widgets.fields import ChoiceField, LineField
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink, prose
from lessonloop.tui.widgets.pane import Pane

_ABOUT = {
    "claude": "Your own Claude Code, with no tools, no hooks and no saved conversation.",
    "ollama": "A model of your own Ollama.",
    "command": "Any program that reads a prompt on standard input and prints the answer. No shell is used.",
    "off": "Nothing is sent. Suggestions come from words alone.",
}
_LABEL = 7


def what_leaves(advisor: Advisor, lessons: int) -> Iterator[Block]:
    sent = counted(lessons, "open lesson") if lessons else "the open lessons that you ask about"
    yield field("What", f"The text of {sent}, and each class's title and statement.", _LABEL)
    yield field("Where", prose(advisor.destination, "warn"), _LABEL)


class AdvisorForm(Form[Choice]):
    def __init__(self, now: Choice, agreed: Agreement, lessons: int) -> None:
        """`lessons` are sent on saving."""
        super().__init__("A second opinion")
        self._agreed = agreed
        self._lessons = lessons
        self.kind = ChoiceField("Advisor", KINDS, "claude" if lessons else now.kind, id="kind")
        self.model = LineField("Model", now.model, id="model")
        self.command = LineField("Command", as_typed(now.command), id="command", hint="program argument …")
        self.about = Pane(id="about")

    def body(self) -> ComposeResult:
        yield from (self.kind, self.model, self.command, self.about)

    @property
    def _choice(self) -> Choice:
        if self.kind.value != "command":
            return Choice(self.kind.value, self.model.value.strip())
        try:
            return Choice("command", command=tuple(split_typed(self.command.value)))
        except ValueError:
            raise Refusal("A quote in the command is never closed.") from None

    def answer(self) -> Choice:
        return self._choice.checked()

    def changed(self) -> None:
        kind = self.kind.value
        self.model.display, self.command.display = kind in ("claude", "ollama"), kind == "command"
        self.model.placeholder = "its default" if kind == "claude" else "as `ollama list` names it"
        self.about.show(self._about())

    def _about(self) -> Iterator[Block]:
        yield ink((_ABOUT[self.kind.value], "muted"))
        yield BLANK
        try:
            advisor = self._choice.advisor()
        except Refusal as refusal:
            yield field("✗", prose(str(refusal)), 2, "bad")
        else:
            if advisor:
                yield from what_leaves(advisor, self._lessons)
            then = (
                "saves this and sends them" if advisor and self._lessons else "saves this and sends nothing"
            )
            yield field(
                "", ink(self.key("form.save"), f" {then}. Advice never decides."), _LABEL if advisor else 0
            )
        if self._agreed.words.decisions or self._agreed.advice.decisions:
            yield from (BLANK, ink((str(self._agreed), "muted")))
