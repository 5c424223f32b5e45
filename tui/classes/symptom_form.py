"""One symptom: how the mistake looks once it has happened. It is tried on your history as you type."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, VerticalScroll

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.symptom_fields import symptom_fields, symptom_from
from lessonloop.catalog.symptoms import (
    LOOKS_AT,
    Symptom,
    occasion_of,
    symptom_id,
    symptom_problems,
    try_symptom,
)
from lessonloop.catalog.triggers.examples import Trial
from lessonloop.catalog.wording import counted
from lessonloop.core.clients import known_tools
from lessonloop.core.guard.arming.wording import NO_HISTORY
from lessonloop.core.guard.symptoms.trial import SymptomTrial, try_on_history
from lessonloop.tui.classes.rehearsing import LiveReplay
from lessonloop.tui.classes.table_form import TableForm, trial_line
from lessonloop.tui.widgets.fields import ChoiceField, LineField, TextField
from lessonloop.tui.widgets.ink import Block, Hang, field, ink

_TEXT_OF = {
    "after_tool": "the call's output",
    "tool_failed": "the call's output",
    "refused": "the reason given",
    "prompt": "the person's words",
    "stop": "the agent's answer",
}
_MORE = "command, path, unless_ran, within, projects, fires, quiet, …"
_SAMPLES = 5


class SymptomForm(TableForm):
    TABLE = "symptom"

    def __init__(self, owner: ErrorClass, symptom: Symptom, index: int | None = None) -> None:
        super().__init__(owner, index)
        self._symptom = symptom
        self.replay: LiveReplay[SymptomTrial] = LiveReplay(self.bench, self.show_checks)

    def body(self) -> ComposeResult:
        typed = symptom_fields(self._symptom)
        with Container(id="columns"):
            with VerticalScroll(id="fields", can_focus=False):
                yield TextField("Pattern", typed["pattern"], id="pattern", hint="The error's own words")
                yield TextField("Call pattern", typed["call_pattern"], id="call_pattern", hint="Any call")
                yield ChoiceField("Looks at", tuple(LOOKS_AT), occasion_of(self._symptom), id="on")
                yield LineField(
                    "Tools", typed["tools"], id="tools", hint="All; or shell, write, a name, a glob"
                )
                yield TextField("Other keys, as TOML", typed["more"], id="more", hint=_MORE)
            yield self.checks

    @property
    def symptom(self) -> Symptom:
        return symptom_from(self.values) if self.typed else self._symptom

    def answer(self) -> ErrorClass:
        if problems := symptom_problems(self.symptom):
            raise Refusal(" ".join(problems))
        return self.owner_with(self.symptom)

    def changed(self) -> None:
        on = self.values["on"]
        for name in ("#call_pattern", "#tools"):
            self.query_one(name).display = on not in ("prompt", "stop")
        self.query_one("#pattern").border_subtitle = f"a regex over {_TEXT_OF.get(on, 'the text')}"
        self.query_one("#call_pattern").border_subtitle = "a regex over the command or the new content"
        subject = None
        with suppress(Refusal):
            self.answer()
            symptom, subject = self.symptom, symptom_id(self.symptom)
            self.read("examples", partial(try_symptom, symptom, known_tools()), self._tried)
            self.replay.start(subject, partial(try_on_history, self.bench.workspace, symptom))
        if subject is None:
            self.replay.stop()
        self.show_checks()

    def on_unmount(self) -> None:
        self.replay.stop()

    def _tried(self, trials: list[Trial]) -> None:
        self.trials = trials
        self.show_checks()

    def effect(self) -> str:
        return f"A scan counts it among {LOOKS_AT.get(self.values['on'], 'nothing')}. It never speaks."

    def results(self) -> Iterator[Block]:
        yield from (trial_line(each) for each in self.trials if self.is_roomy or not each.ok)
        yield from self.replay.waiting()
        if self.replay.result:
            yield from _result_blocks(self.replay.result)


def _result_blocks(tried: SymptomTrial) -> Iterator[Block]:
    rate = tried.rate
    if tried.is_too_slow:
        yield field("✗", "A regex ran out of time, so this symptom cannot be counted. Simplify it.", 2, "bad")
    elif not rate.conversations:
        yield field("·", ink((NO_HISTORY, "muted")), 2)
    elif not rate.affected:
        among = counted(rate.conversations, "past conversation")
        yield field(
            "!", f"Not seen in {among}. With no rate from before, no measure can be shown to hold.", 2, "warn"
        )
    else:
        where = f"{rate.affected:,} of {counted(rate.conversations, 'conversation')}"
        when = f"{counted(len(rate.affected_days), 'day')}, last on {max(rate.affected_days)}"
        endings = ", ".join(f"{count:,} {how}" for how, count in tried.endings.most_common())
        sentence = f"Seen {counted(rate.occurrences, 'time')} in {where}, on {when}."
        yield field("↺", f"{sentence} Of those calls: {endings}." if endings else sentence, 2, "name")
        for hit in tried.samples[:_SAMPLES]:
            yield Hang(
                ink("    "), ink((hit.text, "code"), (f" → {hit.output}" if hit.output else "", "muted")), 2
            )
