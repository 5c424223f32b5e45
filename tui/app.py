"""The workbench: it holds the pages, and routes each key to its action."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from textual import events

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store import config
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.scanned import findings_path
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.actions.action import Action
from lessonloop.tui.actions.table import SCOPES
from lessonloop.tui.bench import SHARED_TABS, Bench
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.page import Page
from lessonloop.tui.themes import THEME, THEMES, tones_of
from lessonloop.tui.widgets.ink import ink

POLL_SECONDS = 0.5


def _page(action: Action) -> Callable[[], Page]:
    """Pages and dialogs are imported when first shown, to keep the start quick."""
    return lambda: action.load()()


class Workbench(Bench, inherit_bindings=False):
    TITLE = "lessonloop"
    CSS_PATH = "workbench.tcss"
    ENABLE_COMMAND_PALETTE = False
    MODES = {action.name: _page(action) for action in SCOPES["page"].actions}
    DEFAULT_MODE = "inbox"

    def __init__(self, workspace: Workspace, project: str | None = None, subtitle: str = "") -> None:
        super().__init__(workspace, project, subtitle)
        for theme in THEMES.values():
            self.register_theme(theme)
        self._apply_theme(workspace.config().get(THEME))

    def on_ready(self) -> None:
        self.background.write(self._settle, self._settled)
        self.reload()
        self.set_interval(POLL_SECONDS, self.poll)
        if not self.overview.projects or self.workspace.first_start.exists():
            from lessonloop.tui.importing.welcome import begin

            self.call_next(self.attempt, begin(self))
        elif findings_path(self.workspace).exists():
            from lessonloop.tui.importing.scanning import keep_scan_current

            keep_scan_current(self)

    def on_unmount(self) -> None:
        self.is_scan_stopped = True
        self.background.stop_reporting()

    async def on_event(self, event: events.Event) -> None:
        """Runs each action to its end before the next key is read, so that typing ahead is safe."""
        if isinstance(event, events.Key):
            self.keys_seen += 1
            self.background.note_key()
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and isinstance(screen := self.screen, Keyed)
        ):
            typing = screen.focused and screen.focused.check_consume_key(event.key, event.character)
            moving = screen.focused and event.key in ("home", "end")
            if not (typing or moving) and (found := self.keymap.find(screen.scopes, event)):
                await self._wait_for_typed_text()
                await self.attempt(screen.perform(*found))
                if self.screen_stack and self.screen is not screen:
                    self.clear_notifications()
                return
        await super().on_event(event)

    async def _wait_for_typed_text(self) -> None:
        landed = asyncio.Event()
        if self.focused and self.focused.call_later(landed.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(landed.wait(), 1)

    def redraw(self) -> None:
        if isinstance(page := self.screen_stack[0], Page) and page.is_mounted:
            page.redraw()
            page.query_one("#tabs").refresh()

    def ask_about_recurrences(self, decision: Decision) -> None:
        from lessonloop.tui.measures.prompting import ask_about_recurrences

        ask_about_recurrences(self, decision)

    def _settle(self) -> list[str]:
        from lessonloop.core.workbench.settling import settle_all

        return settle_all(self.workspace, retry=True)

    def _settled(self, notes: list[str]) -> None:
        if notes:
            self.say((" ".join(notes), "warn"))
        self.poll()

    async def _turn_page(self, step: int) -> None:
        names, tab = self.PAGES, SHARED_TABS.get(self.current_mode, self.current_mode)
        await self.show_page(names[(names.index(tab) + step) % len(names)])

    async def action_next_page(self) -> None:
        await self._turn_page(1)

    async def action_previous_page(self) -> None:
        await self._turn_page(-1)

    def action_undo(self) -> None:
        from lessonloop.core.triage.undo import undo

        if self.just_added:
            self.just_added = False
            key = self.keymap.key
            again = ink((key("inbox.trash"), "key"), " drops one; ", (key("app.undo"), "key"))
            self.say(("Adding lessons is not undone: ", "warn"), again, " again undoes the decision before.")
            return
        self.decide(partial(undo, self.workspace))

    def action_commit(self) -> None:
        def tried(notes: list[str]) -> None:
            if waiting := list(self.workspace.log.uncommitted.values()):
                self.complain(Refusal(waiting[-1].commit_note))
            else:
                self.say(("✓ ", "good"), "Every decision is committed.")
            self._settled(notes)

        self.background.write(self._settle, tried)

    def action_restore(self) -> None:
        from lessonloop.core.triage.restore import restore

        self.decide(partial(restore, self.workspace))

    async def action_problems(self) -> None:
        from lessonloop.tui.dialogs.problems import Problems

        await self.push_screen(Problems())

    def _apply_theme(self, name: str) -> None:
        self.console.push_theme(tones_of(THEMES[name]))
        self.theme = THEMES[name].name

    def action_theme(self) -> None:
        name = "light" if self.current_theme.dark else "dark"
        self._apply_theme(name)

        def remember() -> None:
            with self.workspace.locked():
                config.store(self.workspace.config_path, "settings", THEME.name, name)

        self.background.write(remember, lambda _: None)

    async def action_help(self) -> None:
        from lessonloop.tui.dialogs.help import help_for

        await self.push_screen(help_for(self._keyed))

    async def action_palette(self) -> None:
        from lessonloop.tui.dialogs.help import palette_for

        screen = self._keyed
        await self.push_screen(
            palette_for(screen), lambda action: action and self.attempt(screen.perform(action))
        )

    @property
    def _keyed(self) -> Keyed[Any]:
        assert isinstance(self.screen, Keyed)
        return self.screen
