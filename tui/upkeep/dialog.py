"""How upkeep stands. Opening it runs what is due, and closing it does not stop that."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from rich.text import Text

from lessonloop.catalog.dates import now
from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.upkeep_record import PERIODS, Outcome, read_outcomes, standing
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.upkeep.schedule import obstacle, read_receipt
from lessonloop.core.upkeep.scheduler import MINUTES
from lessonloop.core.upkeep.tick import tick
from lessonloop.tui.dialogs.dialog import Reader
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, field, ink, prose

LANE = "upkeep"
_MARGIN = 23


class State(NamedTuple):
    outcomes: dict[str, Outcome]
    scheduled: Block
    running: str = ""


async def open_upkeep(screen: Keyed[Any]) -> None:
    await screen.bench.push_screen(Upkeep())


def _read_state(workspace: Workspace, running: str = "") -> State:
    receipt = read_receipt(workspace)
    if receipt is None:
        line = field(
            "!", prose("Not scheduled. `lessonloop schedule install` makes it run by itself."), 2, "warn"
        )
    elif problem := obstacle(workspace, receipt):
        line = field("✗", prose(f"{problem} Run `lessonloop schedule install` again."), 2, "bad")
    else:
        line = field("✓", f"Installed in {receipt.scheduler}, to run every {MINUTES} minutes.", 2, "good")
    return State(read_outcomes(workspace), line, running)


class Upkeep(Reader):
    def __init__(self) -> None:
        super().__init__("Upkeep", ())
        self._was = ""

    @property
    def scopes(self) -> tuple[str, ...]:
        return "upkeep", *self.SCOPES

    def on_mount(self) -> None:
        if self.bench.background.is_busy(LANE):
            self.read("upkeep state", partial(_read_state, self.bench.workspace), self._show)
        else:
            self._run(force=False)

    def action_run_all(self) -> None:
        if self.bench.background.is_busy(LANE):
            raise Refusal("Upkeep is already running.")
        self._run(force=True)

    def _run(self, *, force: bool) -> None:
        bench, workspace, loop = self.bench, self.bench.workspace, asyncio.get_running_loop()

        def show(state: State) -> None:
            # The dialog in sight may be a later one than this.
            for dialog in bench.screen_stack:
                if isinstance(dialog, Upkeep):
                    dialog._show(state)

        def starting(name: str) -> None:
            if not bench.is_running:
                raise Refusal("The workbench was closed.")
            loop.call_soon_threadsafe(show, _read_state(workspace, name))

        def work() -> tuple[State, str]:
            before, busy = standing(workspace), ""
            self._was = before.words if before.state == "overdue" else ""
            try:
                tick(workspace, force=force, starting=starting)
            except Refusal as refusal:
                busy = str(refusal)
            return _read_state(workspace), busy

        def done(result: tuple[State, str]) -> None:
            state, refusal = result
            show(state)
            bench.reload()
            if refusal:
                bench.complain(Refusal(refusal))
            elif failed := [name for name, each in state.outcomes.items() if each.problems]:
                bench.say(("✗ ", "bad"), f"Upkeep failed: {', '.join(failed)}.")
            else:
                bench.say(("✓ ", "good"), f"Upkeep is done. Harvest: {state.outcomes['harvest'].summary}.")

        bench.say(("Running upkeep …", "muted"))
        bench.background.read(LANE, work, done)

    def _show(self, state: State) -> None:
        self.pane.show(self._blocks(state), keep_place=True)

    def _blocks(self, state: State) -> Iterator[Block]:
        if self.bench.sub_title == "demo":
            yield field("·", prose("Outside the demo, `lessonloop schedule install` runs this by itself."), 2)
        else:
            yield state.scheduled
        if self._was:
            yield field("!", f"On opening: {self._was}.", 2, "warn")
        yield BLANK
        for name in PERIODS:
            yield from _task(name, state.outcomes.get(name), name == state.running)
        # Last, so that a long list of missed ids cannot push a failure out of sight.
        notes = [note for outcome in state.outcomes.values() for note in outcome.notes]
        yield from [BLANK] if notes else []
        yield from (field("·", prose(note, "muted"), 2) for note in notes)


def _task(name: str, outcome: Outcome | None, is_running: bool) -> Iterator[Block]:
    def row(mark: tuple[str, str], when: str, words: Text) -> Hang:
        return Hang(ink(mark, (f" {name:9}", "strong"), (f"{when:{_MARGIN - 11}}", "muted")), words)

    if is_running:
        yield row(("…", "key"), "running", ink())
    elif outcome is None:
        yield row(("·", "muted"), "never run", ink())
    else:
        yield row(("✗", "bad") if outcome.problems else ("✓", "good"), _ago(outcome), prose(outcome.summary))
        yield from (field("", prose(problem, "bad"), 4) for problem in outcome.problems)


def _ago(outcome: Outcome) -> str:
    minutes = int((now() - outcome.at).total_seconds() // 60)
    for size, unit in ((24 * 60, "d"), (60, "h"), (1, "min")):
        if minutes >= size:
            return f"{minutes // size} {unit} ago"
    return "just now"
