import sys

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.verify import running
from lessonloop.tui.cli.backtest import backtest
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.group("trigger")
def command() -> None:
    """Try the catalog's triggers on their examples, or on past conversations."""


command.add_command(backtest)


@command.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@common_options
def verify(call: Invocation, ids: tuple[str, ...]) -> None:
    """Send each trigger's examples through the installed hook command. Real logs are left alone.

    Exits with 1 if a class fails.
    """
    run = running.verify(call.workspace, ids, _show_progress if sys.stderr.isatty() else None)
    lines = [
        line
        for each in run.results
        for line in (f"{each.class_id}  {each.state}", *(f"  {problem}" for problem in each.problems))
    ]
    call.report(
        [{"id": each.class_id, "ok": each.ok, "problems": list(each.problems)} for each in run.results],
        lines or ["No class has a trigger."],
    )
    call.warn(*filter(None, [run.note]))
    if failed := [each.class_id for each in run.results if not each.ok]:
        raise Refusal(f"Not verified: {', '.join(failed)}.")


def _show_progress(done: int, total: int) -> None:
    line = f"Example {done} of {total}"
    click.echo(f"\r{line if done < total else ' ' * len(line)}\r", err=True, nl=False)
