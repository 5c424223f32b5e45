"""Fixing a mistake that the scan found: choose a way, see exactly what it does, and go ahead."""

from collections.abc import Iterator, Sequence
from functools import partial

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import one_line, shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.schema import as_list
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.choice import Sorting, Way
from lessonloop.core.triage.prevention import prevention, preview, proposed_text
from lessonloop.tui.actions.action import Action
from lessonloop.tui.dialogs.form import Form
from lessonloop.tui.widgets.diff import diff_blocks
from lessonloop.tui.widgets.fields import ChoiceField, TextField
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, field, ink, prose
from lessonloop.tui.widgets.lessons import lesson_blocks
from lessonloop.tui.widgets.pane import Pane

_CHOICES: dict[Way, str] = {
    "instruction": "Correct the line",
    "trigger": "Pause the call",
    "rule": "Add a rule",
    "watch": "Only watch",
}
_FIELDS: dict[Way, str] = {
    "instruction": "The line as it should read",
    "trigger": "Hint for the agent",
    "rule": "The rule, which the agent will always load",
}


class PreventForm(Form[Sorting]):
    SIZE = "medium"

    def __init__(
        self,
        finding: Finding,
        lesson: Lesson,
        ways: Sequence[Way],
        founded: ErrorClass | None = None,
        typed: dict[Way, str] | None = None,
    ) -> None:
        """With `founded`, the class has been worded already, and only the correction is offered.

        `typed` is what a refused decision gives back.
        """
        typed = typed or {}
        heading = "Correct the instruction too?" if founded else f"Fix it: {finding.title}"
        super().__init__(shorten(heading, 92 if self.is_roomy else 72), unsaved=bool(typed))
        self._finding, self._lesson, self._founded = finding, lesson, founded
        self._is_rare = ways[0] == "watch"
        # The operator asked for a fix, and watching changes nothing.
        ways = sorted(ways, key=lambda way: way == "watch")
        self._ways = {_CHOICES[way]: way for way in ways}
        self.choice = ChoiceField(
            "How", list(self._ways), _CHOICES[next((way for way in ways if way in typed), ways[0])], id="way"
        )
        self.texts = {
            way: TextField(_FIELDS[way], typed.get(way, proposed_text(finding, way)), id=way)
            for way in ways
            if way in _FIELDS
        }
        self.effect = Pane(title="What will happen", id="detail", classes="framed")
        self.afterwards = Pane(id="afterwards")

    @property
    def way(self) -> Way:
        return self._ways[self.choice.value]

    @property
    def scopes(self) -> tuple[str, ...]:
        return "form", "detail", "dialog"

    @property
    def actions(self) -> list[Action]:
        has_text = 2 if self.way in self.texts else 0
        shown = {
            "form.advance": ("go ahead", 1),
            "form.save": ("go ahead", 0),
            "form.next_field": ("edit the text" if self.focused is self.choice else "choose how", has_text),
            "dialog.cancel": ("only the class" if self._founded else "back", 1),
        }
        return [
            each._replace(label=shown[each.id][0], footer=shown[each.id][1]) if each.id in shown else each
            for each in super().actions
        ]

    @property
    def is_dirty(self) -> bool:
        return self._unsaved or bool(self.typed.keys() - {"way"})

    def body(self) -> ComposeResult:
        if len(self._ways) > 1:
            self.choice.border_subtitle = ink(("← →", "key"), " another way")
        yield self.choice
        yield from self.texts.values()
        yield self.effect
        yield self.afterwards

    def on_mount(self) -> None:
        source = self._finding.source
        if self.way == "instruction" and source and source.corrected is None:
            self.call_after_refresh(self.set_focus, self.texts["instruction"])

    def answer(self) -> Sorting:
        text = self.texts[self.way].value if self.way in self.texts else ""
        source = self._finding.source
        if self.way == "instruction" and source and text == source.text:
            raise Refusal("Type the line as it should read. With no text, the line is removed.")
        return prevention(self.bench.workspace, self._finding, self._lesson, self.way, text, self._founded)

    async def action_advance(self) -> None:
        await self.action_save()

    def catch_up(self) -> None:
        for way, text in self.texts.items():
            text.display = way == self.way

    def changed(self) -> None:
        def refused(error: Exception) -> None:
            self.effect.show([ink((str(error), "warn")), BLANK, *self._facts()])

        self.catch_up()
        self.afterwards.show(self._afterwards())
        self.query("#keys").refresh()
        try:
            describe = partial(self._describe, self.answer(), self.way)
        except Refusal as refusal:
            self.bench.background.cancel("preview")
            refused(refusal)
        else:
            self.read("preview", describe, self.effect.show, refused, delay=0.03)

    def _facts(self) -> Iterator[Block]:
        """What the operator needs to word the text."""
        finding = self._finding
        if finding.source and self.way == "instruction":
            yield field("The line", ink((f"{finding.source.file}:{finding.source.line}", "name")))
        yield from lesson_blocks(self._lesson.text, most_lines=3)

    def _describe(self, sorting: Sorting, way: Way) -> list[Block]:
        _, diff = preview(self.bench.workspace, self._lesson, sorting)
        if diff and sorting.correction:
            # In a small terminal the lines around the change would push it out of sight.
            shown = (line for line in diff[1:] if self.is_roomy or not line.startswith(" "))
            file = ink((sorting.correction.file, "name"), (" is changed, and not committed", "muted"))
            blocks = [file, *diff_blocks(shown)]
        elif way == "trigger" and sorting.new_class:
            blocks = list(_trigger_blocks(sorting.new_class, roomy=self.is_roomy))
        else:
            blocks = [ink("Nothing changes for the agent. Each scan counts how often the mistake is made.")]
        if way == "rule" and self._is_rare:
            advice = "This mistake is rare, and every conversation loads a rule. Watching it costs nothing."
            blocks += [BLANK, ink((advice, "muted"))]
        return blocks

    def _afterwards(self) -> Iterator[Block]:
        """Stands under the preview, so that a long one cannot push it out of sight."""
        yield ink(("It is recorded in your Catalog and in the project under audit/.", "muted"))
        shown = "how often it is made" if self.way == "watch" else "whether it stopped"
        verdict = ink("Health (", self.key("page.health"), f") will show {shown}. ")
        yield ink(verdict if self._finding.symptom else "", self.key("app.undo"), " undoes all of it.")


def _trigger_blocks(new_class: ErrorClass, *, roomy: bool) -> Iterator[Block]:
    for trigger in triggers_of(new_class):
        where = f" in {', '.join(as_list(trigger['projects']))}" if "projects" in trigger else ""
        yield ink(f"Before such a call{where}, the agent is paused once, and reads:")
        yield Hang(ink("  "), prose(new_class.question, "warn"))
        if "hint" in trigger:
            yield Hang(ink("  "), prose(f"Hint: {trigger['hint']}", "warn"), 2)
        yield from [BLANK] if roomy else []
        for label, name, tone in (("Pauses", "fires", "bad"), ("Lets through", "quiet", "good")):
            for example in as_list(trigger.get(name))[: 2 if roomy else 1]:
                text = example.get("text") or example.get("path") if isinstance(example, dict) else example
                yield field(label, ink((one_line(str(text)), "code")), 14, tone)._replace(most_lines=1)
