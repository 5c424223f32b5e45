"""Reviewing a rule: by the user, who is shown its wording alone, or by the advisor."""

import asyncio
import threading
from functools import partial

from textual.app import ComposeResult

from lessonloop.core.advisor.advisor import require_advisor
from lessonloop.core.base.secrets import mask
from lessonloop.core.spread.doctrine import review
from lessonloop.core.spread.doctrine.rules import Rule
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.widgets.fields import ChoiceField, LineField
from lessonloop.tui.widgets.ink import BLANK, Hang, ink, markdown
from lessonloop.tui.widgets.pane import Pane

_CHOICES = ("L0 a trigger", "L1 always loaded", "L2 look-up", "nowhere")


class ReviewForm(Form[tuple[str, str]]):
    def __init__(self, rule: Rule) -> None:
        super().__init__("Review: where exactly would this rule surface?")
        self._rule = rule
        self.where = LineField("At which moment", id="where", hint="A command, a file, a kind of task")
        self.verdict = ChoiceField("Through", _CHOICES, _CHOICES[0], id="verdict")

    def body(self) -> ComposeResult:
        yield Pane([Hang(ink(), markdown(self._rule.text), 10)], id="wording")
        yield self.where
        yield self.verdict

    def answer(self) -> tuple[str, str]:
        verdict = self.verdict.value.split()[0]
        review.check_review(verdict, self.where.value)
        return verdict, self.where.value


async def review_by_user(bench: Bench, rule: Rule) -> None:
    def answered(answer: tuple[str, str] | None) -> None:
        if answer:
            bench.decide(partial(review.review, bench.workspace, rule, *answer))

    await asyncio.to_thread(review.require_reviewer, bench.workspace, rule)
    await bench.push_screen(ReviewForm(rule), answered)


async def review_by_advisor(bench: Bench, rule: Rule, cancelled: threading.Event) -> None:
    def heard(answer: tuple[str, str]) -> None:
        bench.decide(partial(review.record_review, bench.workspace, rule, *answer, by_advisor=True))

    def answered(choice: str | None) -> None:
        if choice:
            bench.say(
                ("The advisor is reading the rule …  ", "muted"),
                (bench.keymap.key("rules.clear"), "key"),
                " stops it",
            )
            bench.background.read(
                "review", partial(review.ask_advisor, bench.workspace, rule, cancelled), heard
            )

    destination = ink((require_advisor(bench.workspace).destination, "warn"))
    wording = Hang(ink(), markdown(mask(rule.text)), 8)
    question = Question("The advisor is shown this alone", [wording, BLANK, destination], "ask_review")
    await bench.push_screen(question, answered)
