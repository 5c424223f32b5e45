"""The queue's screen: the tasks, and for the one in sight its prose, its draft and the backtest."""

from collections.abc import Iterator
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.wording import counted
from lessonloop.core.guard.arming.choices import MeasureChoices, TriggerChoices, choices_for
from lessonloop.core.guard.arming.queue import Task, tasks_of
from lessonloop.core.guard.arming.trial import classes_to_replay, results_of
from lessonloop.core.guard.arming.wording import NO_HISTORY, cost_of, status_change
from lessonloop.core.guard.backtest.report import TriggerResult
from lessonloop.tui.arming import views
from lessonloop.tui.arming.advising import Advising
from lessonloop.tui.classes.rehearsing import LiveBacktest
from lessonloop.tui.classes.views import named
from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.widgets.bars import Bar
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, markdown, prose
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

Chosen = TriggerChoices | MeasureChoices
_DONE = "No class is waiting for a trigger or for a measure."


class Board(Dialog[None]):
    SIZE = "whole"
    DEFAULT_CSS = """
    Board #frame.whole { width: 100%; height: 100%; }
    Board #board, Board #work, Board #pair { width: 1fr; height: 1fr; }
    Board #pair > Pane { width: 1fr; }
    Board #list { width: 44; }
    Board.narrow #list { display: none; }
    Board #cost { padding: 0 1; }
    """

    def __init__(self, catalog: Catalog, start: str = "") -> None:
        """Opens on the class with the id `start`, if that is in the queue."""
        super().__init__("Arm my catalog")
        self.catalog = catalog
        self._start = start
        self._to_select: tuple[str, str] | None = None
        self._noticed = catalog.text
        self.rows: Rows[Task] = Rows(views.task_row, self.moved, id="list", classes="framed")
        self.prose = Pane(id="prose", classes="framed")
        self.draft = Pane(id="detail", classes="framed")
        self.cost = Pane(id="cost")
        self.backtest = LiveBacktest(self.bench, self.show)
        self.advising = Advising(self.bench, self.show)
        self.answered: set[tuple[str, str]] = set()
        """Tasks that were answered since `catalog` was read."""
        self.saving = 0
        """How many answers are on their way to the disk."""
        self.made: dict[tuple[str, str], Chosen] = {}

    def body(self) -> ComposeResult:
        with Horizontal(id="board"):
            yield self.rows
            with Vertical(id="work"):
                yield Bar(self._title, id="title")
                with Horizontal(id="pair"):
                    yield self.prose
                    yield self.draft
                yield self.cost
        yield Bar(lambda width: Spread(self.bench.status, ink()), id="status")

    def on_mount(self) -> None:
        keys = (task.key for task in tasks_of(self.catalog) if task.error_class.id == self._start)
        self.load(self.catalog, next(keys, None))
        self.set_interval(0.5, self._notice_changes)

    def on_unmount(self) -> None:
        self.rest()

    def on_screen_resume(self) -> None:
        self.changed()

    def on_resize(self) -> None:
        self.show()

    def rest(self) -> None:
        self.backtest.follow(())
        self.advising.follow(None)

    def _notice_changes(self) -> None:
        if (text := self.bench.overview.catalog.text) != self._noticed:
            self._noticed = text
            self.reload()

    def reload(self, select: tuple[str, str] | None = None) -> None:
        """A new answer calls the read off, so a catalog that arrives has every answer in it."""

        def arrived(catalog: Catalog) -> None:
            self.answered.clear()
            selected, self._to_select = self._to_select, None
            self.load(catalog, selected)

        self._to_select = select or self._to_select
        if self.is_open and not self.saving:
            self.read("arming", self.bench.workspace.catalog, arrived)

    def load(self, catalog: Catalog, select: tuple[str, str] | None = None) -> None:
        self.catalog, kept = catalog, select or (self.rows.current and self.rows.current.key)
        tasks = [task for task in tasks_of(catalog) if task.key not in self.answered]
        self.rows.show(tasks, next((at for at, task in enumerate(tasks) if task.key == kept), None))
        self.moved()

    @property
    def choices(self) -> Chosen | None:
        """None while they are being drafted. They last until the prose that they came from changes."""
        task = self.rows.current
        made = self.made.get(task.key) if task else None
        if not (task and made):
            return None
        source = "signature" if task.need == "trigger" else "measure"
        return made if made.task.error_class.value(source) == task.error_class.value(source) else None

    def moved(self) -> None:
        def drafted(choices: Chosen) -> None:
            self.made[choices.task.key] = choices
            self.changed()

        if self.rows.current and not self.choices:
            self.read("drafts", partial(choices_for, self.bench.workspace, self.rows.current), drafted)
        self.prose.top = self.draft.top = 0
        self.changed()

    def changed(self) -> None:
        # A form on top has a backtest of its own.
        if not self.is_attached or self.app.screen is not self:
            return
        triggers = choices if isinstance(choices := self.choices, TriggerChoices) else None
        drafts = {triggers.task.error_class.id: triggers.kept} if triggers else {}
        self.backtest.follow(classes_to_replay(self.catalog, drafts))
        self.advising.follow(triggers)
        self.show()

    @property
    def results(self) -> list[TriggerResult]:
        report, task = self.backtest.report, self.rows.current
        return results_of(report, task.error_class.id) if report and report.conversations and task else []

    def show(self) -> None:
        choices = self.choices
        self.rows.caption(ink(f"{len(self.rows.items)} to go, most incidents first"))
        if isinstance(choices, TriggerChoices):
            offer = choices.offer
            whose = "Starter's signature" if offer.starter else "Signature"
            self.prose.caption(ink(whose), views.dropped_caption(offer))
            self.prose.show(
                [*views.signature_blocks(offer), *self._background_of(choices.task)], keep_place=True
            )
            other = ink(self.key("drafts.other_draft"), " other draft") if choices.offers[1:] else None
            self.draft.caption(views.source_tabs(choices), other)
            seen_tools = self.backtest.report.tools if self.backtest.report else ()
            blocks = views.trigger_blocks(choices, self.results, seen_tools, self.is_roomy)
            self.draft.show(blocks, keep_place=True)
        elif choices:
            self.prose.caption(ink("Current measure"))
            self.prose.show(
                [*views.measure_prose_blocks(choices), *self._background_of(choices.task)], keep_place=True
            )
            self.draft.caption(ink("Draft of the measure"))
            self.draft.show(views.measure_blocks(choices), keep_place=True)
        else:
            for pane in (self.prose, self.draft):
                pane.caption(ink())
                pane.show([ink((_DONE, "good"))] if pane is self.prose and not self.rows.items else [])
        self.cost.show([*self.advising.blocks(), *self._cost()])
        self.query(Bar).refresh()

    def reveal_mark(self) -> None:
        self.show()
        lines = (self.draft.line(number)[0].plain for number in range(self.draft.line_count))
        marked = next((number for number, line in enumerate(lines) if line.startswith(views.MARK)), 0)
        self.draft.slide(max(0, marked - self.draft.size.height // 3) - self.draft.top)

    def _title(self, width: int) -> Block:
        if (task := self.rows.current) is None:
            return ink()
        count = counted(len(task.error_class.incidents), "incident")
        place = f"{count} · {len(self.rows.items)} left"
        return Spread(named(task.error_class), ink((place, "muted")))

    def _background_of(self, task: Task) -> Iterator[Block]:
        yield BLANK
        if task.need == "trigger":
            yield prose(task.error_class.question, "warn")
        else:
            entries = task.error_class.incidents
            yield ink((", ".join(f"{each.key} {each.date or ''}".strip() for each in entries), "muted"))
        if self.is_roomy:
            yield from (
                BLANK,
                Hang(ink(), ink(("Statement  ", "muted"), markdown(task.error_class.statement))),
            )

    def _cost(self) -> Iterator[Block]:
        report, choices = self.backtest.report, self.choices
        if isinstance(choices, TriggerChoices) and (
            change := status_change(choices.task.error_class, choices.kept)
        ):
            yield field("·", ink((change, "muted")), 2)
        if report is None:
            yield from self.backtest.blocks()
        elif not report.conversations:
            yield field("·", ink((NO_HISTORY, "muted")), 2)
        else:
            has_draft = isinstance(choices, TriggerChoices) and choices.kept
            lead = (
                "With this draft, all your triggers would have cost "
                if has_draft
                else "Your triggers would have cost "
            )
            yield field("Σ", ink(lead, (cost_of(report), "strong"), "."), 2, "name")
