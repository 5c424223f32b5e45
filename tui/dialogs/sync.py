"""Syncing in the background. What it has to ask waits for the next press of its key, so no key is stolen."""

from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import printable
from lessonloop.catalog.wording import counted
from lessonloop.core.spread.sync.merging import NumberClash
from lessonloop.core.spread.sync.run import Synced, sync
from lessonloop.tui.bench import Bench
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.keyed import Keyed
from lessonloop.tui.widgets.ink import BLANK, Block, field, ink

MOST_LISTED = 8
REMARK_SECONDS = 20
_waiting: "WeakKeyDictionary[Bench, Question]" = WeakKeyDictionary()


async def start(screen: Keyed[Any]) -> None:
    bench = screen.bench
    if bench.background.is_busy("sync"):
        raise Refusal("A sync is under way.")
    if question := _waiting.pop(bench, None):
        await bench.push_screen(question, lambda choice: _run(bench, **{choice: True}) if choice else None)
    else:
        _run(bench)


def _run(bench: Bench, **consent: bool) -> None:
    def ask_later(why: str, question: Question) -> None:
        _waiting[bench] = question
        bench.say(("! ", "warn"), f"{why} Press ", (bench.keymap.key("app.sync"), "key"), " to decide.")

    def done(synced: Synced) -> None:
        bench.reload()
        for remark in synced.remarks:
            bench.notify(printable(remark), severity="warning", markup=False, timeout=REMARK_SECONDS)
        if synced.foreign:
            many = counted(len(synced.foreign), "commit")
            listed = [field("·", line, 2) for line in synced.foreign[:MOST_LISTED]]
            blocks: list[Block] = [ink(f"lessonloop did not make {many} to be pushed:"), BLANK, *listed]
            ask_later(
                f"Pulled {synced.pulled}; not pushed: {many} not ours.", Question("Push?", blocks, "push")
            )
        else:
            bench.say(("✓ ", "good"), synced.summary)

    def failed(error: Exception) -> None:
        if isinstance(error, NumberClash):
            blocks = [
                *map(ink, error.clashes),
                BLANK,
                ink(f"Yours is unpublished, so it can move: {error.offer}."),
            ]
            ask_later("Not synced: two classes have one number.", Question("One number", blocks, "renumber"))
        else:
            bench.complain(error)

    bench.say(("Syncing …", "muted"))
    bench.background.read("sync", partial(sync, bench.workspace, **consent), done, failed)
