"""A page of the workbench: the tabs above, a list with its details, the last result and the keys below."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from lessonloop.catalog.wording import counted
from lessonloop.tui.actions.action import Action
from lessonloop.tui.actions.table import ACTIONS
from lessonloop.tui.bench import SHARED_TABS
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.bars import Bar
from lessonloop.tui.widgets.ink import Block, Spread, ink, meter


class Page(Keyed[None]):
    AUTO_FOCUS = ""
    NAME: ClassVar[str]
    WHEN_EMPTY: ClassVar[tuple[str, ...]] = ()
    """The ids of its actions that are of use while it has nothing to show."""

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def redraw(self) -> None:
        """Shows `bench.overview`. Called when that has changed, and when the page comes into sight."""
        raise NotImplementedError

    @property
    def is_empty(self) -> bool:
        """It has nothing to show, whatever the filter."""
        return False

    @property
    def actions(self) -> list[Action]:
        if not self.is_empty or isinstance(self.focused, Input):
            return super().actions
        useful = (*self.WHEN_EMPTY, "app.next_page", "app.help", "app.quit")
        return [each._replace(footer=1 if each.id in useful else 0) for each in super().actions]

    def compose(self) -> ComposeResult:
        yield Bar(self._tabs, id="tabs")
        with Container(id="body"):
            yield from self.body()
        yield Bar(lambda width: Spread(self.bench.status, ink()), id="status")
        yield self.footer()

    def on_mount(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()
        self.query("#tabs, #status").refresh()

    def _tabs(self, width: int) -> Block:
        bench, left = self.bench, self.bench.sitting.left
        tabs = ink(("lessonloop ", "strong"), (f"{bench.sub_title} ", "warn") if bench.sub_title else "")
        tabs = tabs if self.is_roomy else ink()
        for tab in bench.PAGES:
            name = self.NAME if SHARED_TABS.get(self.NAME) == tab else tab
            count = f" {left:,}" if name == "inbox" and left else ""
            tabs = ink(
                tabs, (f" {ACTIONS[f'page.{name}'].label}{count} ", "tab" if name == self.NAME else "muted")
            )
        right = next((each for each in self._alarms() if tabs.cell_len + each.cell_len <= width), ink())
        if scan := bench.scan_progress:
            bar = meter(scan.done / scan.total if scan.total else 0, 20 if width >= 130 else 6, "name")
            options = (ink(("scanning ", "muted"), bar), bar)
            right = next((each for each in options if tabs.cell_len + each.cell_len < width), right)
        elif done := bench.sitting.tally.total():
            bar = meter(done / (done + left), 20 if width >= 130 else 6, "good")
            progress = ink(right, "  " if right else "", bar, (f" {done:,} of {done + left:,}", "muted"))
            right = progress if tabs.cell_len + progress.cell_len < width else right
        return Spread(tabs, right)

    def _alarms(self) -> Iterator[Text]:
        """The warnings, longest wording first."""
        state, count = self.bench.overview.upkeep, len(self.bench.problems)
        for upkeep, problems in (
            (f" upkeep {state}", f" {counted(count, 'problem')}"),
            (f" {state}", f" {counted(count, 'problem')}"),
            (f" {state}", f" {count:,}"),
            ("", ""),
        ):
            alarms = (
                [ink(self.key("app.upkeep"), (upkeep, "bad" if state == "failed" else "warn"))]
                if state
                else []
            )
            if count:
                alarms.append(ink(self.key("app.problems"), (problems, "bad")))
            yield ink(" " if alarms else "", ink("  ").join(alarms))

    @property
    def query_text(self) -> str:
        return "".join(box.value for box in self.query("#search").results(Input)).strip()

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("search", "list") if isinstance(self.focused, Input) else (*self.SCOPES, "app", "page")

    async def perform(self, action: Action, key_index: int = 0) -> None:
        await (
            self.bench.show_page(action.name)
            if action.scope == "page"
            else super().perform(action, key_index)
        )

    def searched(self) -> None:
        """Called when the words to search for have changed."""
        self.redraw()

    async def action_search(self) -> None:
        if not self.query("#search"):
            box = Input(placeholder="Type to filter", id="search", compact=True, select_on_focus=False)
            box.cursor_blink = False
            await self.mount(box, before="#status")
        self.set_focus(self.query_one("#search"))
        self.query_one("#keys").refresh()

    def on_input_changed(self) -> None:
        self.searched()

    async def action_keep_search(self) -> None:
        if not self.query_text:
            await self.query("#search").remove()
        self.set_focus(None)
        self.query_one("#keys").refresh()
        self.searched()

    async def action_clear_search(self) -> None:
        await self.query("#search").remove()
        await self.action_keep_search()

    async def action_clear(self) -> None:
        await (self.action_clear_search() if self.query_text else self.bench.show_page("inbox"))
