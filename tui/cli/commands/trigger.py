import sys
from pathlib import Path

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.guard.checks import holding
from lessonloop.core.guard.verify import running
from lessonloop.tui.cli.backtest import backtest
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import PATH, classes_argument


@click.group("trigger", commands=[backtest])
@common_options
def command(call: Invocation) -> None:
    """Verify, backtest and accept the catalog's triggers."""


@command.command()
@classes_argument
@click.option(
    "--history",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="Look for real calls in this, not in your transcripts. Repeatable.",
)
@common_options
def verify(call: Invocation, ids: tuple[str, ...], history: tuple[Path, ...]) -> None:
    """Send each trigger's examples through the installed hook command. Real logs are left alone.

    A class is proven if each trigger also fired on a real call, and stayed quiet on a real near miss.
    A trusted check is really run, and must go red on each `fires` example. Exits with 1 if a class fails.
    """
    run = running.verify(call.workspace, ids, _show_progress if sys.stderr.isatty() else None, history)
    lines = [
        line
        for each in run.results
        for line in (
            f"{each.class_id}  {each.label}: {each.meaning}",
            *(f"  {problem}" for problem in each.problems + each.warnings),
        )
    ]
    call.report(
        [
            {
                "id": each.class_id,
                "ok": each.ok,
                "proven": each.is_proven,
                "state": each.label,
                "problems": list(each.problems),
                "warnings": list(each.warnings),
            }
            for each in run.results
        ],
        lines or ["No class has a trigger."],
    )
    call.warn(*filter(None, [run.note]))
    if failed := [each.class_id for each in run.results if not each.ok]:
        raise Refusal(f"Not verified: {', '.join(failed)}.")


@command.command()
@classes_argument
@common_options
def accept(call: Invocation, ids: tuple[str, ...]) -> None:
    """Accept the blocks that came by sync, of these classes or all.

    Until then they only pause.
    """
    from lessonloop.catalog.triggers.typed import outline

    blocks = holding.held_blocks(call.workspace, ids)
    if blocks or ids:
        holding.accept_blocks(call.workspace, blocks)
    call.report(
        [{"id": each.owner.id, "trigger": each.index + 1} for each in blocks],
        [f"{each.owner.id}  accepted: {outline(each.trigger)}" for each in blocks] or ["No block waits."],
    )


def _show_progress(done: int, total: int) -> None:
    line = f"Example {done} of {total}"
    click.echo(f"\r{line if done < total else ' ' * len(line)}\r", err=True, nl=False)
