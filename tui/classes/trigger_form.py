"""One trigger: when it acts, on what, and the examples that show it. They are tried as you type."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.checks import SCHEDULE
from lessonloop.catalog.triggers.editing import (
    when_it_reaches_the_model,
    with_only,
)
from lessonloop.catalog.triggers.examples import Trial, advice_on, missing_examples, try_examples
from lessonloop.catalog.triggers.schema import MODES, NOT_CONDITIONS, OCCASIONS, Trigger
from lessonloop.catalog.triggers.typed import fields_of, trigger_from
from lessonloop.catalog.validation import added_defects
from lessonloop.core.clients import known_tools
from lessonloop.tui.classes.rehearsing import LiveBacktest
from lessonloop.tui.classes.table_form import TableForm, trial_line
from lessonloop.tui.widgets.fields import ChoiceField, LineField, TextField
from lessonloop.tui.widgets.ink import BLANK, Block, field, prose

_TEXT_OF = {
    "before_tool": "the command, the new content or the brief",
    "after_tool": "the tool's output",
    "tool_failed": "the error",
    "prompt": "the prompt",
    "stop": "the agent's answer",
}
_VERBS = {"fires": "fires", "quiet": "stays quiet"}
_MORE = "command, path, adds, unless_ran, within, edited, after_wrote, count, hint, raw, check, …"


class TriggerForm(TableForm):
    TABLE = "trigger"

    def __init__(self, owner: ErrorClass, trigger: Trigger, index: int | None = None) -> None:
        super().__init__(owner, index)
        self._trigger = trigger
        self.advice: list[str] = []
        self.backtest = LiveBacktest(self.bench, self.show_checks)

    def body(self) -> ComposeResult:
        typed = fields_of(self._trigger)
        with Container(id="columns"):
            with VerticalScroll(id="fields", can_focus=False):
                yield TextField("Pattern", typed["pattern"], id="pattern")
                yield TextField(
                    "Fires on, one a line", typed["fires"], id="fires", hint="The incident's own call"
                )
                yield TextField("Quiet on, one a line", typed["quiet"], id="quiet", hint="A near miss")
                yield ChoiceField("Mode", MODES[::-1], typed["mode"], id="mode")
                yield ChoiceField("When", OCCASIONS, typed["on"], id="on")
                yield LineField(
                    "Tools",
                    typed["tools"],
                    id="tools",
                    hint="All; or shell, read, write, agent, a name, a glob",
                )
                yield TextField("Unless this regex matches too", typed["unless_text"], id="unless_text")
                yield TextField("Other keys, as TOML", typed["more"], id="more", hint=_MORE)
            yield self.checks

    @property
    def trigger(self) -> Trigger:
        return trigger_from(self.values) if self.typed else self._trigger

    def answer(self) -> ErrorClass:
        changed = self.owner_with(self.trigger)
        if defects := added_defects(self.owner, changed):
            raise Refusal(" ".join(defect.problem for defect in defects))
        return changed

    def changed(self) -> None:
        on = self.values["on"]
        self.query_one("#mode").display = on == "before_tool"
        self.query_one("#tools").display = on != SCHEDULE
        self.query_one("#pattern").border_subtitle = f"a regex over {_TEXT_OF.get(on, 'the text')}"
        alone = []
        with suppress(Refusal):
            self.answer()
            self.read("examples", partial(_try, self.trigger), self._tried)
            # With no condition yet it would match every call, which tells nothing.
            if on != SCHEDULE and self.trigger.keys() - NOT_CONDITIONS:
                alone = [with_only(self.owner, [self.trigger])]
        self.backtest.follow(alone)
        self.show_checks()

    def on_unmount(self) -> None:
        self.backtest.follow(())

    def _tried(self, result: tuple[list[Trial], list[str]]) -> None:
        self.trials, self.advice = result
        self.show_checks()

    def effect(self) -> str:
        return when_it_reaches_the_model(self.values["mode"], self.values["on"])

    def results(self) -> Iterator[Block]:
        for trial in sorted(self.trials, key=lambda trial: trial.ok):
            if self.is_roomy or not trial.ok:
                yield trial_line(trial)
        for sentence in self.advice:
            yield field("!", prose(sentence), 2, "warn")
        if "check" in self.trigger:
            yield field("·", "Its check is not run here: save, trust it, then verify the class.", 2, "name")
        elif self.trials and not self.is_roomy and all(trial.ok for trial in self.trials):
            yield field("✓", "Every example does as it should.", 2, "good")
        if missing := missing_examples(self.trigger):
            yield field(
                "!", f"It cannot be verified without an example that it {_VERBS[missing[0]]} on.", 2, "warn"
            )
        if self.is_roomy:
            yield BLANK
        yield from self.backtest.blocks(samples=5)


def _try(trigger: Trigger) -> tuple[list[Trial], list[str]]:
    trials = try_examples(trigger, known_tools())
    return trials, advice_on(trigger, trials, known_tools())
