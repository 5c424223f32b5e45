"""The doctrine dialog: a topic, the wording, where it will surface, who is told, and the diff to commit."""

from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.wording import counted
from lessonloop.core.base.secrets import mask
from lessonloop.core.spread.doctrine.audience import Candidate, candidates
from lessonloop.core.spread.doctrine.layers import Budget, budget_of, guarding, require_trigger
from lessonloop.core.spread.doctrine.pointers import POINTER_WIDTH
from lessonloop.core.spread.doctrine.topics import topic_named
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.inbox.lesson import Lesson, proposed_rule
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.founding import topics_for
from lessonloop.core.triage.sorting import plan_sorting
from lessonloop.tui.actions.action import Action
from lessonloop.tui.classes.picker import ClassPicker
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.dialogs.picker import matching
from lessonloop.tui.doctrine.fields import (
    ALWAYS_LOADED,
    AudiencePicker,
    LayerField,
    budget_line,
    candidate_row,
)
from lessonloop.tui.widgets.diff import diff_blocks
from lessonloop.tui.widgets.fields import LineField, TextField
from lessonloop.tui.widgets.ink import Block, ink
from lessonloop.tui.widgets.lessons import lesson_blocks
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows


class DoctrineForm(Form[Sorting]):
    SIZE = "large"

    def __init__(self, lessons: list[Lesson], start: Sorting, *, unsaved: bool = False) -> None:
        super().__init__(
            "Doctrine: a rule for all projects"
            + (f", from {counted(len(lessons), 'lesson')}" if len(lessons) > 1 else ""),
            unsaved=unsaved,
        )
        self._lessons = lessons
        self._sorting = start
        self._told_at_first = start.to
        self._known = topics_for(self.bench.workspace, lessons[0].text)
        self._query: str | None = None
        self._budget: Budget | None = None
        self._suggested_for: object = None
        self.topic = LineField("Topic", start.topic, id="topic", hint="Choose below, or name a new one")
        self.topics: Rows[str] = Rows(self._topic_row, self.changed, id="list", classes="framed bare")
        self.topics.when_empty = "No topics yet: name the first."
        self.rule = TextField("Rule", start.rule or proposed_rule(mask(lessons[0].text)), id="rule")
        self.surface = LayerField(start.layer or "L2")
        self.audience: Rows[Candidate] = Rows(
            lambda each: candidate_row(each, self._sorting.to), id="audience", classes="framed"
        )
        self.diff = Pane(title="Will be committed", id="detail", classes="framed")

    @property
    def scopes(self) -> tuple[str, ...]:
        own = (
            ("list",)
            if self.focused is self.topic
            else (("surface",) if self.focused is self.surface else ())
        )
        return ("form", *own, "doctrine", "detail", "dialog")

    @property
    def actions(self) -> list[Action]:
        label = (
            "commit"
            if self.focused is self.surface
            else "take topic"
            if self.focused is self.topic
            else "next"
        )
        shown = {"form.advance": (label, 1), "form.save": ("commit", 0), "form.next_field": ("next field", 4)}
        return [
            each._replace(label=shown[each.id][0], footer=shown[each.id][1]) if each.id in shown else each
            for each in super().actions
        ]

    @property
    def is_dirty(self) -> bool:
        return super().is_dirty or self._sorting.to != self._told_at_first

    def body(self) -> ComposeResult:
        with Container(id="columns"):
            with Vertical(id="fields"):
                yield from (self.topic, self.topics, self.rule, self.surface, self.audience)
                observation = lesson_blocks(mask(self._lessons[0].text), roomy=True)
                yield Pane(observation, title="Lesson", id="observation", classes="framed")
            yield self.diff

    def on_mount(self) -> None:
        def read(budget: Budget) -> None:
            self._budget = budget
            self.changed()

        if self._unsaved:
            # It was refused at its last step, and the next key is meant for that step.
            self.call_next(self.set_focus, self.surface)
        self.read("budget", partial(budget_of, self.bench.workspace), read)

    def on_descendant_focus(self) -> None:
        self.set_class(self.focused is self.topic, "naming")
        self.set_class(self.focused is not self.topic, "named")
        self.set_class(self.focused is self.surface, "placing")

    def _topic_row(self, topic: str) -> list[Block]:
        return [ink(topic, ("" if topic in self._known else "  new topic", "good"))]

    def catch_up(self) -> None:
        typed = self.topic.value.strip()
        if typed != self._query:
            self._query = typed
            found = list(matching(typed, self._known, str))
            is_new = typed and typed.casefold() not in map(str.casefold, found)
            # What was typed in full is never swapped for a topic that only resembles it.
            completes = [topic for topic in found if topic.casefold().startswith(typed.casefold())]
            self.topics.show(
                [
                    *completes,
                    *([typed] if is_new else []),
                    *(each for each in found if each not in completes),
                ],
                0,
            )

    def changed(self) -> None:
        self.catch_up()
        self.topic.border_subtitle = ink((self.topics.current or "", "name"))
        self.surface.explain(self._cost())
        shows_budget = self._budget and ink("always loaded ", budget_line(self._budget))
        self.surface.border_subtitle = shows_budget or ink()
        told = ", ".join(self._sorting.to)
        self.audience.caption(ink("Which projects does it concern?"), ink((told, "name") if told else "none"))
        self.audience.refresh()
        self._suggest()
        self._preview()

    def _cost(self) -> Text:
        layer, classes = self.surface.layer_chosen, self._sorting.classes
        if layer == "L2":
            return ink(("Unprotected: nothing brings it to the agent.", "warn"))
        if layer == "L1" and len(one_line(self.rule.value)) > POINTER_WIDTH:
            return ink((f"Over {POINTER_WIDTH} characters: shorten the rule, or its middle is cut.", "bad"))
        if layer == "L1":
            return ink((ALWAYS_LOADED, "muted"))
        if guards := guarding(self.bench.overview.catalog, classes):
            return ink((guards[0].id, "name"), (f" asks: {guards[0].question}", "muted"))
        lacking = f"{', '.join(classes)} has no trigger" if classes else "It needs a class with a trigger"
        return ink((f"{lacking}: ", "warn"), self.key("doctrine.classes"), " chooses the class.")

    def _suggest(self) -> None:
        bench, topic, chosen = self.bench, self.topics.current or "", self._sorting.classes
        text, sources = self._lessons[0].text, [each.project for each in self._lessons]
        suggester = bench.suggester

        def find() -> list[Candidate]:
            alike = (each for each in suggester.rank(text, 2) if each.suggestion.strength == "strong")
            classes = [*chosen, *(each.error_class.id for each in alike)]
            known = topic if topic in self._known else ""
            return candidates(bench.workspace, text, classes=classes, topic=known, sources=sources)

        if (topic in self._known and topic, chosen) != self._suggested_for:
            self._suggested_for = (topic in self._known and topic, chosen)
            self.read("audience", find, partial(self.audience.show, cursor=0))

    def answer(self) -> Sorting:
        if not self.rule.value.strip():
            raise Refusal("The rule is empty.")
        topic = topic_named(self.bench.workspace, self.topics.current or "")
        if self.surface.layer_chosen == "L0" and self._sorting.classes:
            require_trigger(self.bench.workspace.catalog(), self._sorting.classes)
        return replace(self._sorting, topic=topic, rule=self.rule.value, layer=self.surface.layer_chosen)

    def _preview(self) -> None:
        def diff(sorting: Sorting) -> list[Block]:
            draft = Draft(self.bench.workspace)
            plan = plan_sorting(draft, self._lessons, sorting)
            lines = draft.diff(context=0)
            if not self.is_roomy:
                return list(diff_blocks(line for line in lines if line[1:].strip()))
            return [ink((plan.message.partition("\n")[0], "strong")), *diff_blocks(lines)]

        def refused(error: Exception) -> None:
            self.diff.show([ink((str(error), "warn"))])

        try:
            sorting = self.answer()
            if self._lacks_class:
                raise Refusal("The rule will surface through a class's trigger. You choose the class next.")
        except Refusal as refusal:
            self.bench.background.cancel("preview")
            refused(refusal)
        else:
            show = partial(self.diff.show, keep_place=True)
            self.read("preview", partial(diff, sorting), show, refused, delay=0.05)

    @property
    def _lacks_class(self) -> bool:
        return self.surface.layer_chosen == "L0" and not self._sorting.classes

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action.scope == "surface" or action.name == "audience":
            self.changed()
            await self.bench.background.finished("audience")
        await super().perform(action, key_index)

    def action_by_trigger(self) -> None:
        self.surface.choose_layer("L0")

    def action_by_pointer(self) -> None:
        self.surface.choose_layer("L1")

    def action_by_look_up(self) -> None:
        self.surface.choose_layer("L2")

    def action_next_project(self) -> None:
        self.audience.action_down()

    def action_previous_project(self) -> None:
        self.audience.action_up()

    def action_tick(self) -> None:
        if current := self.audience.current:
            told = self._sorting.to
            self._tell(
                [each for each in told if each != current.name]
                + ([current.name] if current.name not in told else [])
            )

    def _tell(self, projects: list[str] | None) -> None:
        if projects is not None:
            self._sorting = replace(self._sorting, to=tuple(projects))
            self.changed()

    async def action_audience(self) -> None:
        picker = AudiencePicker("Which projects does it concern?", self.audience.items, self._sorting.to)
        await self.app.push_screen(picker, self._tell)

    async def action_save(self) -> None:
        await (self.action_classes() if self._lacks_class else super().action_save())

    async def action_classes(self) -> None:
        def chosen(sorting: Sorting | None) -> None:
            if sorting:
                self._sorting = sorting
                self.changed()

        picker = ClassPicker(self._lessons[0], self._sorting, len(self._lessons), can_found=False)
        await self.app.push_screen(picker, chosen)
