"""The workbench: it routes keys to actions, keeps the overview current and reports what decisions did."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events
from textual.app import App

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import one_line, printable
from lessonloop.core import config
from lessonloop.core.decisions.log import Decision
from lessonloop.core.inbox.sitting import Sitting
from lessonloop.core.overview import Overview, fingerprint, read_overview
from lessonloop.core.workspace import Workspace
from lessonloop.tui.actions.action import Action
from lessonloop.tui.actions.keymap import Keymap
from lessonloop.tui.actions.table import ACTIONS, SCOPES
from lessonloop.tui.background import Background, Failed
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.page import Page
from lessonloop.tui.themes import THEME, THEMES, tones_of
from lessonloop.tui.widgets.ink import Piece, ink

if TYPE_CHECKING:
    from lessonloop.core.suggestions import Suggester

POLL_SECONDS = 0.5


def _page(action: Action) -> Callable[[], Page]:
    """Pages and dialogs are imported when first shown, to keep the start quick."""
    return lambda: action.load()()


class Workbench(App[None], inherit_bindings=False):
    TITLE = "lessonloop"
    CSS_PATH = "workbench.tcss"
    ENABLE_COMMAND_PALETTE = False
    PAGES = {action.name: _page(action) for action in SCOPES["page"].actions}
    MODES = dict(PAGES)
    DEFAULT_MODE = "inbox"

    def __init__(self, workspace: Workspace, project: str | None = None, subtitle: str = "") -> None:
        super().__init__()
        self.workspace = workspace
        self.sub_title = subtitle
        self.keymap = Keymap(workspace.config().strings("keys"))
        self.background = Background(self.complain)
        self.status: Text = ink()
        self.overview = read_overview(workspace, with_catalog=False)
        self.sitting = Sitting(project)
        self.sitting.load(self.overview.lessons, self.overview.log_version)
        self._suggester: Suggester | None = None
        self._wanted_lesson = ""
        self.keys_seen = 0
        self.just_added = False
        """Lessons were added since the last decision, which `u` might be expected to take back."""
        self.last_class = ""
        """Where the Catalog opens next."""
        for theme in THEMES.values():
            self.register_theme(theme)
        self._wear(workspace.config().get(THEME))

    def on_ready(self) -> None:
        self.background.write(self._settle, self._settled)
        self.reload()
        self.set_interval(POLL_SECONDS, self.poll)
        if not self.overview.projects:
            self.call_next(self.attempt, self._keyed.perform(ACTIONS["app.projects"]))
        elif self.workspace.first_start.exists():
            from lessonloop.tui.importing.flow import offer_unasked

            offer_unasked(self, self.workspace.registered(), is_first=True, only_with_lessons=True)

    def on_unmount(self) -> None:
        self.background.stop_reporting()

    async def on_event(self, event: events.Event) -> None:
        """Runs each action to its end before the next key is read, so that typing ahead is safe."""
        self.keys_seen += isinstance(event, events.Key)
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and isinstance(screen := self.screen, Keyed)
        ):
            typing = screen.focused and screen.focused.check_consume_key(event.key, event.character)
            moving = screen.focused and event.key in ("home", "end")
            if not (typing or moving) and (found := self.keymap.find(screen.scopes, event)):
                await self._let_typing_land()
                await self.attempt(screen.perform(*found))
                if self.screen_stack and self.screen is not screen:
                    self.clear_notifications()
                return
        await super().on_event(event)

    async def attempt(self, work: Awaitable[object]) -> None:
        """A refusal is an answer to show, not a reason to close."""
        try:
            await work
        except Refusal as refusal:
            self.complain(refusal)

    async def _let_typing_land(self) -> None:
        landed = asyncio.Event()
        if self.focused and self.focused.call_later(landed.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(landed.wait(), 1)

    @property
    def suggester(self) -> "Suggester":
        from lessonloop.core.suggestions import Suggester

        self._suggester = self._suggester or Suggester(self.workspace)
        return self._suggester

    @property
    def problems(self) -> list[str]:
        return self.overview.problems + self.keymap.problems

    def reload(self, select: str = "") -> None:
        """Reads the workspace again, then puts the Inbox's cursor on the lesson with the id `select`."""
        self._wanted_lesson = select or self._wanted_lesson
        self.background.read("overview", partial(read_overview, self.workspace), self._loaded)

    def poll(self) -> None:
        def read_if_changed() -> Overview | None:
            return (
                None
                if fingerprint(self.workspace) == self.overview.fingerprint
                else read_overview(self.workspace)
            )

        if not self.background.is_busy("overview"):
            self.background.read("overview", read_if_changed, self._loaded)

    def _loaded(self, overview: Overview | None) -> None:
        if overview is not None:
            self.overview = overview
            self.sitting.load(overview.lessons, overview.log_version)
            if self._wanted_lesson:
                self.sitting.select(self._wanted_lesson)
                self._wanted_lesson = ""
            self.redraw()

    def redraw(self) -> None:
        if isinstance(page := self.screen_stack[0], Page) and page.is_mounted:
            page.redraw()
            page.query_one("#tabs").refresh()

    def say(self, *pieces: Piece) -> None:
        self.status = ink(*pieces)
        self.screen_stack[0].query("#status").refresh()

    def complain(self, error: Exception) -> None:
        message = str(error) if isinstance(error, Refusal) else f"Unexpected {type(error).__name__}: {error}"
        self.say(("✗ ", "bad"), one_line(message))
        self.notify(printable(message), severity="error", markup=False, timeout=8)

    def decide(
        self,
        job: Callable[[], Decision],
        done: Callable[[Decision], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Makes a decision in the background, and reports it. `failed` runs after the error is shown."""

        def decided(decision: Decision) -> None:
            self._announce(decision)
            self.just_added = False
            if decision.lessons and decision.classes and not decision.undoes:
                self.last_class = decision.classes[0]
            if done:
                done(decision)
            if any(not each["answered"] for each in decision.details.get("recurrences", ())):
                from lessonloop.tui.measures.prompting import ask_about_recurrences

                ask_about_recurrences(self, decision)
            elif decision.remarks:
                self.notify(
                    printable(" ".join(decision.remarks)), severity="warning", markup=False, timeout=8
                )
            if decision.steps or decision.undoes:
                self.reload(decision.lessons[0].id if decision.undoes and decision.lessons else "")

        def refused(error: Exception) -> None:
            self.complain(error)
            self.reload()
            if failed:
                failed(error)

        self.background.write(job, decided, refused)

    def _announce(self, decision: Decision) -> None:
        commit = f"  {decision.commit[:7]}" if decision.commit else ""
        about = f"  {one_line(decision.lessons[0].text[:200])}" if len(decision.lessons) == 1 else ""
        note = (
            f"  {'Not committed yet: ' * decision.is_pending}{decision.commit_note}"
            if decision.commit_note
            else ""
        )
        mark = ("↶ ", "warn") if decision.undoes else ("✓ ", "good")
        self.say(mark, decision.summary, (commit, "code"), (note, "warn"), (about, "muted"))
        if decision.is_pending:
            self.notify(
                printable(decision.commit_note),
                title="Saved, not committed",
                severity="warning",
                markup=False,
            )

    def _settle(self) -> list[str]:
        from lessonloop.core.decisions.engine import settle

        return settle(self.workspace, retry=True)

    def _settled(self, notes: list[str]) -> None:
        if notes:
            self.say((" ".join(notes), "warn"))
        self.poll()

    async def show_page(self, name: str) -> None:
        await self.switch_mode(name)

    async def _turn_page(self, step: int) -> None:
        names = list(self.PAGES)
        await self.show_page(names[(names.index(self.current_mode) + step) % len(names)])

    async def action_next_page(self) -> None:
        await self._turn_page(1)

    async def action_previous_page(self) -> None:
        await self._turn_page(-1)

    def action_undo(self) -> None:
        from lessonloop.core.decisions.undo import undo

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

    async def action_problems(self) -> None:
        from lessonloop.tui.dialogs.problems import Problems

        await self.push_screen(Problems())

    def _wear(self, name: str) -> None:
        self.console.push_theme(tones_of(THEMES[name]))
        self.theme = THEMES[name].name

    def action_theme(self) -> None:
        name = "light" if self.current_theme.dark else "dark"
        self._wear(name)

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
