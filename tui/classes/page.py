"""The Catalog: every class, with its incidents and how well it is protected."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import Protection, protection_of
from lessonloop.catalog.wording import counted
from lessonloop.core.guard.verify.running import Run, verify
from lessonloop.tui.classes.rehearsing import BacktestReader
from lessonloop.tui.classes.saving import open_editor
from lessonloop.tui.classes.views import class_blocks, class_row
from lessonloop.tui.dialogs.picker import matching
from lessonloop.tui.page import Page
from lessonloop.tui.widgets.ink import BLANK, Block, ink
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

_NEED = (
    Protection.BROKEN,
    Protection.UNARMED,
    Protection.WEAK,
    Protection.EXTERNAL,
    Protection.ARMED,
    Protection.RETIRED,
)
_ORDERS: dict[str, Callable[[ErrorClass], tuple[int, int]]] = {
    "by number": lambda each: (0, 0),
    "most incidents first": lambda each: (0, -len(each.incidents)),
    "least protected first": lambda each: (_NEED.index(protection_of(each)), -len(each.incidents)),
}


def _words_of(error_class: ErrorClass) -> str:
    keys = " ".join(str(entry.key) for entry in error_class.manifestations)
    return f"{error_class.id} {error_class.title} {error_class.statement} {error_class.question} {keys}"


class CatalogPage(Page):
    NAME = "catalog"
    SCOPES = ("catalog", "list", "detail")
    WHEN_EMPTY = ("catalog.new_class", "catalog.starter")

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows[ErrorClass] = Rows(self._row, self._show_class, id="list", classes="framed")
        self.detail = Pane(id="detail", classes="framed")
        self._order = next(iter(_ORDERS))
        self._query = ""

    def body(self) -> ComposeResult:
        yield self.rows
        yield self.detail

    @property
    def is_empty(self) -> bool:
        return not self.bench.overview.catalog.classes

    def _row(self, error_class: ErrorClass) -> list[Block]:
        return class_row(error_class, self.bench.overview.verified.get(error_class.id))

    def redraw(self) -> None:
        classes, query = self.bench.overview.catalog.classes, self.query_text
        kept = self.rows.current if not query or query == self._query else None
        self._query = query
        shown = matching(query, sorted(classes, key=_ORDERS[self._order]), _words_of)
        self.rows.when_empty = "Nothing fits these words." if classes else ""
        if wanted := next((each for each in shown if each.id == self.bench.last_class), None):
            kept, self.bench.last_class = wanted, ""
        self.rows.show(shown, next((at for at, each in enumerate(shown) if kept and each.id == kept.id), 0))
        protections = Counter(map(protection_of, classes))
        tally = " · ".join(
            f"{protections[each]} {each.name.lower()}" for each in Protection if protections[each]
        )
        count = counted(len(shown), "class (a kind of mistake)", "classes (kinds of mistake)")
        self.rows.caption(ink(f"{count}, {self._order}"), ink(tally))
        self.query("#keys").refresh()
        self._show_class()

    def _show_class(self) -> None:
        current = self.rows.current
        self.detail.caption(ink(current.id if current else ""))
        if current:
            self.detail.show(class_blocks(current, self.bench.overview.verified.get(current.id)))
        else:
            what = ink("A class is one root cause, with the question that would have stopped it.")
            self.detail.show(
                [
                    what,
                    BLANK,
                    ink(
                        self.key("catalog.new_class"),
                        " creates one; ",
                        self.key("catalog.starter"),
                        " offers a dozen general ones, ready to ask the agent.",
                    ),
                ]
            )

    @property
    def current(self) -> ErrorClass:
        if self.rows.current is None:
            raise Refusal("There is no class here.")
        return self.bench.workspace.catalog().get(self.rows.current.id)

    async def go_to(self, identifier: str) -> None:
        await self.action_clear_search()
        self.rows.move_to(next((at for at, each in enumerate(self.rows.items) if each.id == identifier), 0))

    async def action_edit(self) -> None:
        await open_editor(self.bench, self.current)

    async def action_new_class(self) -> None:
        await open_editor(self.bench, None)

    def action_order(self) -> None:
        orders = list(_ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self.rows.show(())
        self.redraw()

    def action_verify(self) -> None:
        self._verify([self.current.id])

    def action_verify_all(self) -> None:
        self._verify([])

    def _verify(self, ids: list[str]) -> None:
        bench = self.bench

        def advanced(done: int, total: int) -> None:
            bench.call_later(bench.say, (f"Verifying: example {done} of {total}", "muted"))

        def finished(run: Run) -> None:
            failed = [each.class_id for each in run.results if not each.ok]
            proven = sum(each.is_proven for each in run.results)
            passed = (
                f"{counted(len(run.results), 'class', 'classes')} verified, {proven} proven on real calls."
            )
            verdict = (f"✗ Not verified: {', '.join(failed)}.", "bad") if failed else (f"✓ {passed}", "good")
            bench.call_later(bench.say, verdict, (f" {run.note}", "warn"))
            bench.reload()

        bench.say(("Verifying …", "muted"))
        bench.background.read("verify", partial(verify, bench.workspace, ids, advanced), finished)

    async def action_backtest(self) -> None:
        await self.app.push_screen(BacktestReader(self.bench.workspace.catalog().classes))
