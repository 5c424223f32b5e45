"""The catalog's checks and held blocks. Consent is given to what is on the screen, not to what is on disk."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container

from lessonloop.catalog.errors import Refusal
from lessonloop.core.guard.checks.consent import ShownCheck, consents
from lessonloop.core.guard.checks.holding import HeldBlock, accept_blocks
from lessonloop.core.guard.checks.listing import Check, distrust_checks, trust_checks
from lessonloop.core.guard.checks.scheduled import Result, run_checks
from lessonloop.tui.checks.views import Item, item_blocks, item_row
from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.ink import ink, prose
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

_EMPTY = (
    "No class has a check, and no synced block waits. A check is a script of your own that decides whether "
    'a trigger acts: add `check = ["python", "scripts/check.py"]` to a trigger in the class editor.'
)


async def open_checks(screen: Keyed[Any]) -> None:
    await screen.bench.push_screen(ChecksDialog())


class ChecksDialog(Dialog[None]):
    SCOPES = ("checks", "list", "detail", "dialog")
    SIZE = "large"

    def __init__(self) -> None:
        super().__init__("Checks and synced blocks")
        self.rows: Rows[Item] = Rows(item_row, self._show_item, id="list", classes="framed")
        self.detail = Pane(id="detail", classes="framed")

    def body(self) -> ComposeResult:
        with Container(id="columns"):
            yield self.rows
            yield self.detail

    def on_mount(self) -> None:
        self._reload()

    def _reload(self) -> None:
        self.read("consents", partial(consents, self.bench.workspace), self._loaded)

    def on_resize(self) -> None:
        self._fit_list(len(self.rows.items))

    def _fit_list(self, count: int) -> None:
        """The script gets most of the room."""
        self.rows.styles.width = 54 if self.is_roomy else None
        self.rows.styles.height = None if self.is_roomy else min(max(1, count), 4) + 2

    def _loaded(self, items: list[Item]) -> None:
        self._fit_list(len(items))
        self.rows.show(items)
        waiting = sum(isinstance(each, HeldBlock) or each.checks[0].waits for each in items)
        self.rows.caption(ink(f"Waiting for you: {waiting}" if waiting else "Nothing waits"))
        self._show_item()

    def _show_item(self) -> None:
        item = self.rows.current
        self.detail.show(item_blocks(item, self.key("checks.consent")) if item else [prose(_EMPTY)])

    @property
    def _checks(self) -> list[Check]:
        if not isinstance(self.rows.current, ShownCheck):
            raise Refusal("There is no check here.")
        return self.rows.current.checks

    def _write(self, job: Callable[[], None], said: str) -> None:
        self.bench.background.write(job, lambda _: self._changed(said))

    def _changed(self, said: str) -> None:
        self.bench.say(said)
        self.detail.caption(ink(), ink(said))
        self.bench.reload()
        self._reload()

    def action_consent(self) -> None:
        item, workspace = self.rows.current, self.bench.workspace
        if isinstance(item, HeldBlock):
            self._write(partial(accept_blocks, workspace, [item]), f"{item.owner.id} now blocks.")
            return
        check = self._checks[0]
        if not check.waits:
            raise Refusal(f"The check of {check.owner.id} {check.why_idle or 'is trusted already'}.")
        self._write(
            partial(trust_checks, workspace, self._checks), f"The check of {check.owner.id} is trusted."
        )

    def action_revoke(self) -> None:
        said = f"The check of {self._checks[0].owner.id} no longer runs."
        self._write(partial(distrust_checks, self.bench.workspace, self._checks), said)

    def action_run(self) -> None:
        check = self._checks[0]
        if check.why_idle:
            raise Refusal(f"The check of {check.owner.id} {check.why_idle}.")

        def done(results: list[Result]) -> None:
            states = Counter(result.state for result in results)
            self._changed(f"{check.owner.id}: {', '.join(f'{n} {state}' for state, n in states.items())}.")

        self.detail.caption(ink(), ink("Running …"))
        self.bench.background.read("checks", partial(run_checks, self.bench.workspace, self._checks), done)
