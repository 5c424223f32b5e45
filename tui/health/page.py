"""Health: whether measures hold, and the classes that need attention."""

from collections import Counter
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.classes.history import History
from lessonloop.core.health.attention import Concern
from lessonloop.core.health.stats import Stats, read_stats
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.advice.agreement import agreement
from lessonloop.tui.actions.action import Action
from lessonloop.tui.classes.page import CatalogPage
from lessonloop.tui.dialogs.picker import Picker
from lessonloop.tui.health.views import concern_row, figure_blocks, history_blocks
from lessonloop.tui.page import Page
from lessonloop.tui.widgets.ink import Block, ink, prose
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

_ALL = "all projects"


def _read(workspace: Workspace, project: str | None) -> tuple[Stats, str]:
    agreed = agreement(workspace)
    return read_stats(workspace, project), str(
        agreed
    ) if agreed.words.decisions or agreed.advice.decisions else ""


class Figures(Pane):
    """Its plots are drawn for its width."""

    shown: tuple[Stats, str] | None = None

    def on_resize(self) -> None:
        self.draw()

    def draw(self) -> None:
        if self.shown and self.room > 0:
            self.show(figure_blocks(*self.shown, self.room, self.size.height >= 30), keep_place=True)


class HealthPage(Page):
    NAME = "health"
    SCOPES = ("health", "list", "detail")
    DEFAULT_CSS = """
    HealthPage.narrow #body > #detail { min-height: 12; }
    HealthPage.narrow #attention { height: 2fr; }
    HealthPage.narrow #history { display: none; }
    HealthPage.wide #attention { width: 5fr; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.figures = Figures([ink(("Reading the journals …", "muted"))], id="detail", classes="framed")
        self.rows: Rows[Concern] = Rows(
            self._row, self._show_class, row_height=2, id="list", classes="framed"
        )
        self.history = Pane(id="history", classes="framed")
        self.stats: Stats | None = None
        self._histories: dict[str, History] = {}
        self._project: str | None = None

    def body(self) -> ComposeResult:
        yield self.figures
        with Vertical(id="attention"):
            yield self.rows
            yield self.history

    def _row(self, concern: Concern) -> list[Block]:
        return concern_row(concern, self._histories[concern.class_id])

    def redraw(self) -> None:
        read = partial(_read, self.bench.workspace, self._project)
        self.bench.background.read("stats", read, self._loaded, self._failed)

    def _failed(self, error: Exception) -> None:
        self.figures.shown = None
        self.figures.show([prose(str(error), "bad")])
        self.rows.show(())
        self.bench.complain(error)

    def _loaded(self, read: tuple[Stats, str]) -> None:
        self.figures.shown, stats = read, read[0]
        self.stats, kept = stats, self.rows.current
        self._histories = {each.error_class.id: each for each in reversed(stats.histories)}
        more = ink() if self.is_roomy else ink(self.key("detail.down"), " plots")
        self.figures.caption(ink(f"Do the measures hold in {stats.project or _ALL}?"), more)
        self.figures.draw()
        self.rows.when_empty = "Nothing needs attention."
        same = (at for at, each in enumerate(stats.concerns) if kept and each[:2] == kept[:2])
        self.rows.show(stats.concerns, next(same, None))
        tally = Counter(each.reason for each in stats.concerns)
        self.rows.caption(ink("Needs attention"), ink(" · ".join(f"{n} {why}" for why, n in tally.items())))
        self._show_class()

    def _show_class(self) -> None:
        concern = self.rows.current
        self.history.caption(ink(concern.class_id if concern else ""))
        shown = concern and self.stats and history_blocks(self._histories[concern.class_id], self.stats)
        self.history.show(shown or ())

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action.scope in ("health", "list") and self.stats is None:
            await self.bench.background.finished("stats")
        await super().perform(action, key_index)

    @property
    def current(self) -> ErrorClass:
        if self.rows.current is None:
            raise Refusal("No class needs attention.")
        return self.bench.workspace.catalog().get(self.rows.current.class_id)

    async def action_open(self) -> None:
        bench, identifier = self.bench, self.current.id
        await bench.show_page("catalog")
        assert isinstance(bench.screen, CatalogPage)
        await bench.screen.go_to(identifier)

    async def action_project(self) -> None:
        def chosen(name: str | None) -> None:
            if name:
                self._project = None if name == _ALL else name
                self.redraw()

        names = [_ALL, *(project.name for project in self.bench.overview.projects)]
        await self.app.push_screen(
            Picker("Count the incidents of", names, lambda name: [ink(name)], str), chosen
        )
