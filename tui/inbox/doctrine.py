"""The doctrine dialog: a topic, the rule's wording, and the diff that saving will commit."""

from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Vertical

from lessonloop.catalog.errors import Refusal
from lessonloop.core.decisions.draft import Draft
from lessonloop.core.doctrine.topics import topic_named
from lessonloop.core.inbox.lesson import Lesson
from lessonloop.core.secrets import mask
from lessonloop.core.triage.founding import topics_for
from lessonloop.core.triage.sorting import Sorting, plan_sorting
from lessonloop.core.triage.writing import proposed_rule
from lessonloop.tui.actions.action import Action
from lessonloop.tui.classes.picker import ClassPicker
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.dialogs.picker import matching
from lessonloop.tui.inbox.views import lesson_blocks
from lessonloop.tui.widgets.diff import diff_blocks
from lessonloop.tui.widgets.fields import LineField, TextField
from lessonloop.tui.widgets.ink import Block, counted, ink
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows


class DoctrineForm(Form[Sorting]):
    SIZE = "large"

    def __init__(self, lessons: list[Lesson], start: Sorting, *, unsaved: bool = False) -> None:
        super().__init__(
            "Doctrine" + f" from {counted(len(lessons), 'lesson')}" * (len(lessons) > 1), unsaved=unsaved
        )
        self._lessons = lessons
        self._sorting = start
        self._known = topics_for(self.bench.workspace, lessons[0].text)
        self._query: str | None = None
        self.topic = LineField("Topic", start.topic, id="topic", hint="Choose below, or name a new one")
        self.topics: Rows[str] = Rows(self._topic_row, self._preview, id="list", classes="framed bare")
        self.topics.when_empty = "No topics yet: name the first."
        self.rule = TextField("Rule", start.rule or proposed_rule(mask(lessons[0].text)), id="rule")
        self.diff = Pane(title="Will be committed", id="detail", classes="framed")

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("form", "doctrine", *("list",) * (self.focused is self.topic), "detail", "dialog")

    @property
    def actions(self) -> list[Action]:
        label = "commit" if self.focused is self.rule else "take topic"
        shown = {"form.advance": (label, 1), "form.save": ("commit", 0)}
        return [
            each._replace(label=shown[each.id][0], footer=shown[each.id][1]) if each.id in shown else each
            for each in super().actions
        ]

    def body(self) -> ComposeResult:
        with Container(id="columns"):
            with Vertical(id="fields"):
                yield self.topic
                yield self.topics
                yield self.rule
                observation = lesson_blocks(mask(self._lessons[0].text), roomy=True)
                yield Pane(observation, title="Lesson", id="observation", classes="framed")
            yield self.diff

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
                [*completes, *[typed] * bool(is_new), *(each for each in found if each not in completes)], 0
            )

    def changed(self) -> None:
        self.catch_up()
        self._preview()

    def answer(self) -> Sorting:
        if not self.rule.value.strip():
            raise Refusal("The rule is empty.")
        topic = topic_named(self.bench.workspace, self.topics.current or "")
        return replace(self._sorting, topic=topic, rule=self.rule.value)

    def _preview(self) -> None:
        def diff(sorting: Sorting) -> list[Block]:
            draft = Draft(self.bench.workspace)
            plan = plan_sorting(draft, self._lessons, sorting)
            return [ink((plan.message.partition("\n")[0], "strong")), *diff_blocks(draft.diff(context=0))]

        def refused(error: Exception) -> None:
            self.diff.show([ink((str(error), "warn"))])

        try:
            sorting = self.answer()
        except Refusal as refusal:
            self.bench.background.cancel("preview")
            refused(refusal)
        else:
            show = partial(self.diff.show, keep_place=True)
            self.bench.background.read("preview", partial(diff, sorting), show, refused, delay=0.05)

    async def action_classes(self) -> None:
        def chosen(sorting: Sorting | None) -> None:
            if sorting:
                self._sorting = sorting
                self._preview()

        picker = ClassPicker(self._lessons[0].text, self._sorting, len(self._lessons), can_found=False)
        await self.app.push_screen(picker, chosen)
