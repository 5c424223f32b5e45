"""A dialog to type in. It checks as you type, and never drops typed text unasked."""

from typing import ClassVar

from textual import on
from textual.widget import Widget
from textual.widgets import Input, TextArea

from lessonloop.catalog.errors import Refusal
from lessonloop.tui.dialogs.dialog import Dialog, Question
from lessonloop.tui.keyed import Answer
from lessonloop.tui.widgets.fields import ChoiceField, Field, LineField, TextField
from lessonloop.tui.widgets.ink import ink


class Form(Dialog[Answer]):
    SCOPES: ClassVar[tuple[str, ...]] = ("form", "dialog")
    AUTO_FOCUS = ""

    def __init__(self, heading: str, *, unsaved: bool = False) -> None:
        """`unsaved` says that the form opens with typed text in it, as after a save that failed."""
        super().__init__(heading)
        self._unsaved = unsaved
        self._opened_with: dict[str, str] = {}

    def answer(self) -> Answer:
        """What the form holds. Raises Refusal while that cannot be saved."""
        raise NotImplementedError

    def changed(self) -> None:
        """Called at the start and after each change of a field."""

    @property
    def fields(self) -> list[Field]:
        return [
            each for each in self.query(".field") if isinstance(each, LineField | TextField | ChoiceField)
        ]

    @property
    def values(self) -> dict[str, str]:
        return {each.id or "": each.value for each in self.fields}

    @property
    def typed(self) -> dict[str, str]:
        """The fields that differ from how the form opened."""
        return {name: value for name, value in self.values.items() if value != self._opened_with.get(name)}

    @property
    def is_dirty(self) -> bool:
        return self._unsaved or bool(self.typed)

    def on_mount(self) -> None:
        self._opened_with = self.values
        self.set_focus(self.fields[0], scroll_visible=False)
        self.changed()

    @on(Input.Changed)
    @on(TextArea.Changed)
    @on(ChoiceField.Changed)
    def _field_changed(self) -> None:
        self.changed()

    def on_descendant_focus(self) -> None:
        self.query("#keys").refresh()

    @property
    def _stops(self) -> list[Widget]:
        return [each for each in self.query(".field") if each.display and each.can_focus]

    def _step(self, step: int) -> None:
        stops = self._stops
        place = stops.index(self.focused) + step if self.focused in stops else 0
        self.set_focus(stops[place % len(stops)], scroll_visible=False)
        stops[place % len(stops)].scroll_visible(animate=False)

    def action_next_field(self) -> None:
        self._step(1)

    def action_previous_field(self) -> None:
        self._step(-1)

    async def action_advance(self) -> None:
        if self.focused is self._stops[-1]:
            await self.action_save()
        else:
            self.action_next_field()

    def action_new_line(self) -> None:
        if isinstance(self.focused, TextField):
            self.focused.insert("\n")

    async def action_save(self) -> None:
        try:
            answer = self.answer()
        except Refusal as refusal:
            self.bench.complain(refusal)
        else:
            self.dismiss(answer)

    async def action_cancel(self) -> None:
        def answered(choice: str | None) -> None:
            if choice == "discard":
                self.dismiss(None)

        if self.is_dirty:
            await self.app.push_screen(
                Question("Not saved", [ink("Drop what you typed?")], "discard"), answered
            )
        else:
            self.dismiss(None)
