"""The Ledger: each claim beside its evidence, the latest first."""

from collections import Counter
from functools import partial

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.capture.ledger import Entry, mark_false_alarm
from lessonloop.core.capture.ledger.browsing import Browser, Filter, Listing
from lessonloop.core.capture.ledger.condense import Digest, condense
from lessonloop.core.capture.ledger.patterns import quoted
from lessonloop.tui.actions.action import Action
from lessonloop.tui.dialogs.picker import Picker
from lessonloop.tui.ledger import views
from lessonloop.tui.page import Page
from lessonloop.tui.widgets.ink import BLANK, Block, Spread, field, ink, prose
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

POLL_SECONDS = 1.0
_EMPTY = (
    "When an agent stops, its claims are compared with what its tools returned, and listed here. "
    "`lessonloop claims audit` does the same for past conversations."
)


class LedgerPage(Page):
    NAME = "ledger"
    SCOPES = ("ledger", "list", "detail")

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows[Entry] = Rows(
            views.entry_row, self._show_entry, row_height=2, id="list", classes="framed"
        )
        self.detail = Pane(id="detail", classes="framed")
        self.filter = Filter()
        self._browser = Browser(self.bench.workspace)
        self._listing: Listing | None = None
        self._marks: list[tuple[Entry, bool]] = []

    def body(self) -> ComposeResult:
        yield self.rows
        yield self.detail

    @property
    def is_empty(self) -> bool:
        return not (self._listing and self._listing.total)

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        if self.is_current and not self.bench.background.is_busy("ledger"):
            self.redraw()

    def redraw(self) -> None:
        listing = partial(self._browser.listing, self.filter._replace(words=self.query_text))
        self.bench.background.read("ledger", listing, self._loaded, self._failed)

    def _failed(self, error: Exception) -> None:
        self._listing = None
        self.detail.show([field("✗", prose(str(error)), 2, "bad")])

    def _loaded(self, listing: Listing) -> None:
        if listing is self._listing:
            return
        kept, self._listing = self.rows.current, listing
        # A new line never moves the cursor, or a key meant for one claim would mark another.
        places = (at for at, each in enumerate(listing.entries) if kept and each[:2] == kept[:2])
        self.rows.show(
            listing.entries, next(places, None if self.filter.verdict and not self.query_text else 0)
        )
        self.rows.when_empty = "Nothing fits this filter." if listing.total else ""
        title = " · ".join(filter(None, (counted(len(listing.entries), "claim"), *self.filter)))
        self.rows.caption(
            ink(title),
            ink(views.tally(listing.tally), ("  ! unread lines" if listing.remarks else "", "warn")),
        )
        self.query("#keys").refresh()
        self._show_entry()

    def _show_entry(self) -> None:
        entry, listing = self.rows.current, self._listing or Listing()
        self.detail.caption(ink(entry.file if entry else ""))
        blocks: list[Block] = list(views.entry_blocks(entry, self.is_roomy)) if entry else [prose(_EMPTY)]
        if entry:
            blocks += [BLANK, *views.source_blocks(listing.sources, entry.project)]
        for remark in listing.remarks:
            blocks += [BLANK, field("!", remark, 2, "warn")]
        self.detail.show(blocks)

    async def perform(self, action: Action, key_index: int = 0) -> None:
        """A key typed ahead acts on the list that the keys before it asked for."""
        if action.id == "ledger.false_alarm" or action.scope == "list":
            await self.bench.background.finished("ledger")
        await super().perform(action, key_index)

    def action_false_alarm(self) -> None:
        entry = self.rows.current
        if entry is None or entry.is_win:
            raise Refusal("Only a contradicted claim can be a false alarm.")
        self._marks.append((entry, entry.false_alarm))
        self._mark(entry, not entry.false_alarm)

    def action_undo_mark(self) -> None:
        if not self._marks:
            raise Refusal("No mark to take back. Decisions are undone on the other pages.")
        self._mark(*self._marks.pop())

    def _mark(self, entry: Entry, false_alarm: bool) -> None:
        bench = self.bench

        def mark() -> None:
            mark_false_alarm(bench.workspace.project(entry.project), entry, false_alarm)

        def done(_: None) -> None:
            said = "A false alarm: left out of lessons and briefings." if false_alarm else "It counts again."
            bench.say(("✓ ", "good"), said, "  ", self.key("ledger.undo_mark"), (" undo", "muted"))
            self.redraw()

        marked = entry._replace(false_alarm=false_alarm)
        self.rows.show([marked if each[:2] == entry[:2] else each for each in self.rows.items])
        self._listing = None
        bench.background.write(mark, done)

    def _narrow(self, **fields: str) -> None:
        self.filter = self.filter._replace(**fields)
        self.rows.show((), 0)
        self._listing = None
        self.redraw()

    def action_verdict(self) -> None:
        verdicts = ["", *views.VERDICTS]
        self._narrow(verdict=verdicts[(verdicts.index(self.filter.verdict) + 1) % len(verdicts)])

    async def action_project(self) -> None:
        await self._choose("project", None)

    async def action_agent(self) -> None:
        await self._choose("agent", self.filter.project)

    async def _choose(self, what: str, within: str | None) -> None:
        await self.bench.background.finished("ledger")
        counts = views.by_source((self._listing or Listing()).sources, within)
        counts = {"": sum(counts.values(), Counter[str]())} | {
            name: each for name, each in counts.items() if name
        }

        def row(name: str) -> list[Block]:
            return [Spread(ink(quoted(name, 80) or (f"All {what}s", "strong")), views.tally(counts[name]))]

        picker = Picker(f"Claims by {what}", list(counts), row, lambda name: name or "all")
        await self.app.push_screen(
            picker, lambda name: None if name is None else self._narrow(**{what: name})
        )

    async def action_clear(self) -> None:
        if any(self.filter) and not self.query_text:
            self._narrow(**Filter()._asdict())
        else:
            await super().action_clear()

    def action_condense(self) -> None:
        bench = self.bench

        def done(digest: Digest) -> None:
            bench.say(("✓ ", "good"), digest.summary, (f" {' '.join(digest.problems)}", "warn"))
            bench.reload()

        bench.background.write(partial(condense, bench.workspace, self.filter.project or None), done)
