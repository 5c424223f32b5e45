"""The starter classes that can be added or updated, each with its cost and its diff."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container

from lessonloop.catalog.errors import Refusal
from lessonloop.core.classes.starter import add_starter, decline_updates
from lessonloop.core.guard.starters import UP_TO_DATE, StarterRow, offered_starters, with_costs
from lessonloop.core.store.decision_log import Decision
from lessonloop.tui.classes.rehearsing import LiveBacktest
from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.diff import diff_blocks
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, markdown, prose
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows


async def open_starters(screen: Keyed[Any]) -> None:
    bench = screen.bench
    await bench.background.written()
    if not (offered := offered_starters(bench.workspace.catalog())):
        raise Refusal(UP_TO_DATE)
    await bench.push_screen(Starters(offered))


class Starters(Dialog[None]):
    SCOPES = ("starters", "list", "detail", "dialog")
    SIZE = "large"
    DEFAULT_CSS = "Starters.narrow #list { max-height: 8; }"

    def __init__(self, offered: list[StarterRow]) -> None:
        super().__init__("Starter classes")
        self._offered = offered
        self._chosen: dict[str, bool] = {}
        """By name, where the operator has ticked or unticked a row."""
        self.rows: Rows[StarterRow] = Rows(self._row, self._moved, id="list", classes="framed")
        self.detail = Pane(id="detail", classes="framed")
        self.backtest = LiveBacktest(self.bench, self._show)

    def body(self) -> ComposeResult:
        with Container(id="columns"):
            yield self.rows
            yield self.detail

    def on_mount(self) -> None:
        self.backtest.follow([row.new for row in self._offered])
        self._show()

    def on_unmount(self) -> None:
        self.backtest.follow(())

    def _show(self) -> None:
        report = self.backtest.report
        self.rows.show(with_costs(self._offered, report) if report else self._offered, self.rows.cursor)
        self._moved(keep_place=True)

    def _is_ticked(self, row: StarterRow) -> bool:
        return self._chosen.get(row.name, row.is_recommended)

    def _row(self, row: StarterRow) -> list[Block]:
        mark = ("[x] ", "good") if self._is_ticked(row) else ("[ ] ", "muted")
        times = f"{row.questions:,}× " if row.conversations and row.change != "retire" else ""
        return [
            Spread(ink(mark, row.title), ink((times, "bad" if row.is_noisy else "muted"), f"{row.change:6}"))
        ]

    def _moved(self, keep_place: bool = False) -> None:
        if row := self.rows.current:
            self.detail.caption(ink(f"Changes to {row.old.id}" if row.old else "A new class"))
            self.detail.show(self._blocks(row), keep_place=keep_place)

    def _blocks(self, row: StarterRow) -> Iterator[Block]:
        if not row.conversations:
            yield from self.backtest.blocks()
        elif row.change != "retire":
            noisy = (" That is noisy." if row.is_noisy else "", "bad")
            yield field("↺", ink(f"It would have spoken: {row.cost}.", noisy), 2, "name")
        yield from (Hang(ink("  "), ink((sample, "code")), 1) for sample in row.samples[:3])
        yield from (field("·", note, 2) for note in row.notes)
        yield BLANK
        if row.old:
            yield from diff_blocks(row.diff)
        else:
            yield field("Question", prose(row.question, "warn"))
            yield field("Signature", markdown(row.new.value("signature")))

    def action_toggle_row(self) -> None:
        if row := self.rows.current:
            self._chosen[row.name] = not self._is_ticked(row)
            self.rows.refresh()

    def action_decline(self) -> None:
        row = self.rows.current
        if row is None or row.old is None:
            raise Refusal("Only an update can be declined. Untick a new class to leave it out.")
        self.bench.decide(partial(decline_updates, self.bench.workspace, [row.name]))
        self._offered = [each for each in self._offered if each.name != row.name]
        if self._offered:
            self._show()
        else:
            self.dismiss(None)

    def action_confirm(self) -> None:
        workspace, names = self.bench.workspace, [row.name for row in self.rows.items if self._is_ticked(row)]

        def accept() -> Decision:
            if decision := add_starter(workspace, names):
                return decision
            raise Refusal(UP_TO_DATE)

        if names:
            self.bench.decide(accept)
        self.dismiss(None)
