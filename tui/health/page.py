"""Health: which mistakes stopped and which go on; and the filed incidents, with what needs attention."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.wording import counted
from lessonloop.core.classes import tuning
from lessonloop.core.classes.history import History
from lessonloop.core.clients import NAMES
from lessonloop.core.health.answers import Answer, answers_of, left_out
from lessonloop.core.health.attention import Concern
from lessonloop.core.health.overrides import Override
from lessonloop.core.health.stats import Stats, read_stats
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.advice.agreement import agreement
from lessonloop.tui.actions.action import Action
from lessonloop.tui.classes.editor import ClassEditor
from lessonloop.tui.classes.page import CatalogPage
from lessonloop.tui.classes.saving import open_editor
from lessonloop.tui.dialogs.picker import Picker
from lessonloop.tui.health.mistakes import answer_blocks, answer_row, lead_blocks, nothing_fixed_blocks
from lessonloop.tui.health.views import concern_row, figure_blocks, history_blocks
from lessonloop.tui.page import Page
from lessonloop.tui.widgets.ink import BLANK, Block, ink, prose
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from lessonloop.core.capture.scan.run import ScanReport

_ALL, _ALL_CLIENTS = "all projects", "all clients"
_ONLY_IF_OVERRIDDEN = ("narrow", "lower", "switch_off")
_LABELS_FOR_MISTAKES = {"open": "details", "measure": "record a fix", "scan": "count again"}


def _read(workspace: Workspace, project: str | None, client: str | None) -> tuple[Stats, str]:
    agreed = agreement(workspace)
    has_figures = agreed.words.decisions or agreed.advice.decisions
    return read_stats(workspace, project, client), str(agreed) if has_figures else ""


class Details(Pane):
    """Its plots are drawn for its width."""

    def on_resize(self) -> None:
        assert isinstance(self.screen, HealthPage)
        self.screen.draw_details(keep_place=True)


class HealthPage(Page):
    """It has two views. That of the mistakes comes first, once a scan has counted one."""

    NAME = "health"
    SCOPES = ("health", "list", "detail")
    DEFAULT_CSS = """
    HealthPage #lead { display: none; padding: 0 2; }
    HealthPage.narrow #body > #detail { min-height: 12; }
    HealthPage.narrow #attention { height: 2fr; }
    HealthPage.narrow #history { display: none; }
    HealthPage.wide #attention { width: 5fr; }
    HealthPage.mistakes #lead { display: block; }
    HealthPage.mistakes #history { display: none; }
    HealthPage.mistakes.narrow #body > #detail { min-height: 0; }
    HealthPage.mistakes.narrow #attention { height: auto; }
    HealthPage.empty #attention { display: none; }
    HealthPage.mistakes.wide #attention { width: 6fr; }
    HealthPage.mistakes.wide #lead { padding: 1 2; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.details = Details([ink(("Reading the journals …", "muted"))], id="detail", classes="framed")
        self.lead = Pane(id="lead")
        self.rows: Rows[Answer | Concern] = Rows(
            self._row, self._moved, row_height=2, id="list", classes="framed"
        )
        self.history = Pane(id="history", classes="framed")
        self.stats: Stats | None = None
        self._agreement = ""
        self._answers: list[Answer] = []
        self._histories: dict[str, History] = {}
        self._project: str | None = None
        self._client: str | None = None
        self._wants_mistakes = True
        self._has_asked_year = False

    def body(self) -> ComposeResult:
        yield self.details
        with Vertical(id="attention"):
            yield self.lead
            yield self.rows
            yield self.history

    @property
    def shows_mistakes(self) -> bool:
        return self._wants_mistakes and bool(self._answers)

    @property
    def actions(self) -> list[Action]:
        """The footer offers a key only where it can act."""
        row = self.rows.current
        is_offered = dict.fromkeys(_ONLY_IF_OVERRIDDEN, isinstance(row, Concern) and bool(row.override))
        is_offered["year"] = bool(self.stats and self.stats.yearless)
        is_offered["client"] = bool(self._client or (self.stats and self.stats.clients[1:]))
        is_offered["project"] = bool(self._project or self.bench.overview.projects[1:])
        is_offered["view"] = bool(self._answers) and not self.shows_mistakes
        if isinstance(row, Answer):
            is_offered["recurrence"] = bool(self._histories[row.error_class.id].recurrences)
            is_offered["measure"] = row.observed.verdict in ("recurred", "unobserved")
        labels = _LABELS_FOR_MISTAKES if self.shows_mistakes else {}
        return [
            each._replace(
                footer=each.footer if is_offered.get(each.name, True) else 0,
                label=labels.get(each.name, each.label),
            )
            if each.scope == "health"
            else each
            for each in super().actions
        ]

    @property
    def is_empty(self) -> bool:
        return bool(self.stats and not (self.stats.histories or self.stats.problems or self.stats.yearless))

    def _row(self, row: Answer | Concern) -> list[Block]:
        if isinstance(row, Answer):
            return answer_row(row, self.rows.drawing_room)
        return concern_row(row, self._histories[row.class_id])

    def redraw(self) -> None:
        read = partial(_read, self.bench.workspace, self._project, self._client)
        self.bench.background.read("stats", read, self._loaded, self._failed)

    def on_screen_resume(self) -> None:
        if not self.bench.background.is_busy("counting"):
            self._scan(is_asked_for=False)

    def _failed(self, error: Exception) -> None:
        self.stats, self._answers = None, []
        self.details.show([prose(str(error), "bad")])
        self.rows.show(())
        self.bench.complain(error)

    def _loaded(self, read: tuple[Stats, str]) -> None:
        self.stats, self._agreement = read
        self._answers = answers_of(self.stats)
        self._histories = {each.error_class.id: each for each in reversed(self.stats.histories)}
        self._draw(self.stats)
        if self.stats.yearless and not self._has_asked_year:
            self._has_asked_year = True
            self.bench.say(
                f"Dates in the journals of {self.stats.yearless[0]} have no year. In Health, ",
                self.key("health.year"),
                " sets it.",
            )

    def _draw(self, stats: Stats) -> None:
        self.set_class(self.shows_mistakes, "mistakes")
        self.set_class(self.is_empty, "empty")
        body, side = self.query_one("#body"), self.query_one("#attention")
        first, second = (side, self.details) if self.shows_mistakes else (self.details, side)
        body.move_child(first, before=second)
        rows: list[Answer | Concern] = [*self._answers] if self.shows_mistakes else [*stats.concerns]
        kept = self.rows.current and _identity(self.rows.current)
        self.rows.when_empty = "Nothing needs attention."
        self.rows.show(rows, next((at for at, each in enumerate(rows) if _identity(each) == kept), None))
        # Above the details, the list takes only the lines that it needs.
        self.rows.refresh(layout=True)
        if self.shows_mistakes:
            self.lead.show(lead_blocks(stats))
            waiting = (
                counted(len(stats.concerns), "needs attention", "need attention")
                if stats.concerns
                else "more figures"
            )
            self.rows.caption(
                ink(f"Did they stop {self._where}?"), ink(self.key("health.view"), f" {waiting}")
            )
        else:
            tally = Counter(each.reason for each in stats.concerns)
            self.rows.caption(
                ink("Needs attention"), ink(" · ".join(f"{n} {why}" for why, n in tally.items()))
            )
        self.draw_details(keep_place=True)
        self._show_history()

    @property
    def _where(self) -> str:
        return f"in {self._project or _ALL}" + (f", with {self._client}" if self._client else "")

    def _moved(self) -> None:
        if self.shows_mistakes:
            self.draw_details()
        self._show_history()

    def draw_details(self, keep_place: bool = False) -> None:
        details, row, stats = self.details, self.rows.current, self.stats
        if stats is None or details.room <= 0:
            return
        is_high = details.size.height >= 30
        if self.is_empty:
            title, blocks = "Did they stop?", list(nothing_fixed_blocks(self.key))
        elif isinstance(row, Answer):
            title, blocks = row.error_class.id, list(answer_blocks(row, details.room - 1, self.is_roomy))
            if unobserved := left_out(stats):
                blocks += [BLANK, ink((unobserved, "muted"))]
        else:
            title = f"Do the measures hold {self._where}?"
            blocks = list(figure_blocks(stats, self._agreement, details.room, is_high))
        details.show(blocks, keep_place=keep_place)
        is_cut = details.line_count > details.size.height
        details.caption(ink(title), ink(self.key("detail.down"), " more") if is_cut else None)

    def _show_history(self) -> None:
        self.query_one("#keys").refresh()
        row = self.rows.current
        if self.stats and isinstance(row, Concern):
            self.history.caption(ink(row.class_id))
            self.history.show(history_blocks(self._histories[row.class_id], self.stats))
        else:
            self.history.caption(ink())
            self.history.show(())

    async def perform(self, action: Action, key_index: int = 0) -> None:
        if action.scope in ("health", "list") and self.stats is None:
            await self.bench.background.finished("stats")
        await super().perform(action, key_index)

    @property
    def current(self) -> ErrorClass:
        if self.rows.current is None:
            raise Refusal("No class needs attention.")
        return self.bench.workspace.catalog().get(_identity(self.rows.current)[0])

    async def action_open(self) -> None:
        bench, identifier = self.bench, self.current.id
        await bench.show_page("catalog")
        assert isinstance(bench.screen, CatalogPage)
        await bench.screen.go_to(identifier)

    def action_view(self) -> None:
        if not (self.stats and self._answers):
            raise Refusal("No mistake is observed yet. Give a class a symptom in its editor, then scan.")
        self._wants_mistakes, self.details.top = not self._wants_mistakes, 0
        self.rows.show((), 0)
        self._draw(self.stats)

    async def action_project(self) -> None:
        def chosen(name: str | None) -> None:
            if name:
                self._project = None if name == _ALL else name
                self.redraw()

        names = [_ALL, *(project.name for project in self.bench.overview.projects)]
        await self.app.push_screen(
            Picker("Count only what happened in", names, lambda name: [ink(name)], str), chosen
        )

    async def action_client(self) -> None:
        def chosen(name: str | None) -> None:
            if name:
                self._client = None if name == _ALL_CLIENTS else name
                self.redraw()

        seen = self.stats.clients if self.stats else ()
        names = [_ALL_CLIENTS, *sorted(NAMES, key=lambda name: name not in seen)]
        await self.app.push_screen(
            Picker("Count the conversations of", names, lambda name: [ink(name)], str), chosen
        )

    def action_scan(self) -> None:
        self.bench.say(("Reading your conversations …", "muted"))
        self._scan(is_asked_for=True)

    def _scan(self, is_asked_for: bool) -> None:
        """Unasked, it only brings up to date what the user has scanned before."""
        bench = self.bench

        def run() -> "ScanReport | None":
            from lessonloop.core.capture.scan.run import keep_current, scan

            def is_closed() -> bool:
                return not bench.is_running

            report = keep_current(bench.workspace, cancelled=is_closed)
            return scan(bench.workspace, cancelled=is_closed) if is_asked_for and not report else report

        def done(report: "ScanReport | None") -> None:
            if report and (is_asked_for or report.recurred):
                bench.say(("✓ ", "good"), report.summary)
            if report and (report.read or report.recurred):
                bench.reload()

        bench.background.read("counting", run, done)

    @property
    def _override(self) -> Override:
        row = self.rows.current
        if not (isinstance(row, Concern) and row.override):
            raise Refusal("This key is for a trigger that is listed as overridden.")
        return row.override

    async def action_narrow(self) -> None:
        trigger, current = self._override.trigger, self.current
        await open_editor(self.bench, current)
        editor = self.bench.screen
        assert isinstance(editor, ClassEditor)
        await editor.open_trigger(tuning.place_of(current, trigger))

    def action_lower(self) -> None:
        trigger = self._override.trigger
        self.bench.decide(partial(tuning.lower_trigger, self.bench.workspace, self.current.id, trigger))

    def action_switch_off(self) -> None:
        override, workspace = self._override, self.bench.workspace
        self.bench.decide(
            partial(tuning.switch_off, workspace, self.current.id, override.trigger, override.project)
        )

    async def action_year(self) -> None:
        from lessonloop.core.classes.years import latest_yearless, record_year
        from lessonloop.tui.health.year_form import YearForm

        if not (self.stats and self.stats.yearless):
            raise Refusal("No incident's date lacks a year.")
        bench, project = self.bench, self.bench.workspace.project(self.stats.yearless[0])

        def answered(year: int | None) -> None:
            if year:
                bench.decide(partial(record_year, bench.workspace, project, year))

        await bench.push_screen(YearForm(project.name, latest_yearless(project)), answered)


def _identity(row: Answer | Concern) -> tuple[str, str]:
    """Its class, and what tells it from that class's other rows."""
    return (row.error_class.id, "") if isinstance(row, Answer) else (row.class_id, row.reason)
