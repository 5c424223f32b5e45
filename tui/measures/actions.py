"""What the keys for measures, merging, retiring and moving do, on the Catalog and on Health."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Protocol

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.measures import CELLS, Cell, Measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.moves import remaining_cells
from lessonloop.core.classes import lifecycle
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.history import History, history_of
from lessonloop.core.classes.measures import Recording, record_measure
from lessonloop.tui.bench import Bench
from lessonloop.tui.measures.form import MeasureForm
from lessonloop.tui.measures.pickers import RetireForm, class_picker, entry_picker

if TYPE_CHECKING:
    from lessonloop.catalog.keys import Key


class ClassScreen(Protocol):
    @property
    def bench(self) -> Bench: ...

    @property
    def current(self) -> ErrorClass: ...


def _in_use(screen: ClassScreen) -> ErrorClass:
    current = screen.current
    if current.status == "RETIRED":
        raise Refusal(f"{current.id} is retired. Reopen it first.")
    return current


async def measure(screen: ClassScreen) -> None:
    bench, current = screen.bench, _in_use(screen)
    read: list[History] = []
    # Keys typed ahead are meant for the form, so they wait with us.
    bench.background.read(
        "history",
        lambda: history_of(current, Dates(bench.workspace, bench.workspace.catalog())),
        read.append,
    )
    await bench.background.finished("history")
    for history in read:
        failed = history.failed.measure if history.failed else None
        await ask_for_measure(bench, current, remaining_cells(failed) if failed else CELLS, failed)


async def ask_for_measure(
    bench: Bench,
    error_class: ErrorClass,
    cells: Sequence[Cell],
    failed: Measure | None,
    typed: Recording | None = None,
) -> None:
    def answered(recording: Recording | None) -> None:
        if recording:
            bench.decide(
                partial(record_measure, bench.workspace, error_class.id, recording),
                failed=lambda _: bench.call_later(
                    ask_for_measure, bench, error_class, cells, failed, recording
                ),
            )

    # A stronger measure should reach as far as the one that failed.
    start = ("hook", failed.scope if failed and failed.scope else "narrow")
    await bench.push_screen(MeasureForm(error_class, start, cells, failed=failed, typed=typed), answered)


async def merge(screen: ClassScreen) -> None:
    bench, current = screen.bench, _in_use(screen)

    def chosen(heir: ErrorClass | None) -> None:
        if heir:
            bench.decide(partial(lifecycle.merge_classes, bench.workspace, current.id, heir.id))

    heading = f"Merge {current.id}, with its incidents, triggers and measures, into"
    await bench.push_screen(class_picker(bench, heading, current), chosen)


async def retire(screen: ClassScreen) -> None:
    bench, current = screen.bench, screen.current

    def answered(reason: str | None) -> None:
        if reason is not None:
            bench.decide(partial(lifecycle.retire_class, bench.workspace, current.id, reason))

    if current.status == "RETIRED":
        bench.decide(partial(lifecycle.reopen_class, bench.workspace, current.id))
    else:
        await bench.push_screen(RetireForm(current), answered)


async def move(screen: ClassScreen) -> None:
    bench, current = screen.bench, _in_use(screen)
    if not current.manifestations:
        raise Refusal(f"{current.id} lists no incident.")
    await bench.push_screen(
        entry_picker(current),
        lambda entry: entry and bench.attempt(ask_where_to(bench, current, entry.key)),
    )


async def ask_where_to(bench: Bench, source: ErrorClass, key: "Key") -> None:
    def chosen(target: ErrorClass | None) -> None:
        if target:
            bench.decide(partial(lifecycle.move_incident, bench.workspace, key, target.id, source.id))

    await bench.push_screen(class_picker(bench, f"Move {key} from {source.id} to", source), chosen)
