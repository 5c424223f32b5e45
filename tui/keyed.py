"""A screen whose keys, footer and help come from the table of actions."""

import inspect
from functools import partial
from typing import Any, ClassVar, TypeVar, cast

from textual.screen import Screen

from lessonloop.tui.actions.action import Action
from lessonloop.tui.actions.table import SCOPES
from lessonloop.tui.bench import Bench
from lessonloop.tui.widgets.bars import Bar, key_hints

Answer = TypeVar("Answer")
WIDE = 110
"""From this many columns on, panes stand side by side."""


class Keyed(Screen[Answer]):
    """The scopes "list" and "detail" act on the widget of that id, "app" on the app, the rest here."""

    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE, "wide")]
    SCOPES: ClassVar[tuple[str, ...]] = ()

    def __init__(self) -> None:
        super().__init__()
        # Textual sets this only after a first layout, and a key could act on that one.
        self.add_class("wide" if self.is_roomy else "narrow")

    @property
    def bench(self) -> Bench:
        return cast(Bench, self.app)

    @property
    def scopes(self) -> tuple[str, ...]:
        """Those in force now. Where two have the same key, the first wins."""
        return self.SCOPES

    @property
    def actions(self) -> list[Action]:
        return [action for scope in self.scopes for action in SCOPES[scope].actions]

    @property
    def is_roomy(self) -> bool:
        return self.app.size.width >= WIDE

    def key(self, action_id: str) -> tuple[str, str]:
        """An action's key, as a piece of text for a hint."""
        return self.bench.keymap.key(action_id), "key"

    def footer(self) -> Bar:
        return Bar(lambda width: key_hints(self.bench.keymap, self.actions, width), id="keys")

    def catch_up(self) -> None:
        """Called before each action: a quick typist's last letters may not have been reported yet."""

    async def perform(self, action: Action, key_index: int = 0) -> None:
        """Runs the action's method. One that takes an argument is told which of its keys was pressed."""
        self.catch_up()
        target: Any = self.app if action.scope == "app" else self
        if action.scope in ("list", "detail"):
            target = self.query_one(f"#{action.scope}")
        method = partial(action.load(), self) if action.runs else getattr(target, f"action_{action.name}")
        result = method(key_index) if inspect.signature(method).parameters else method()
        if inspect.isawaitable(result):
            await result
