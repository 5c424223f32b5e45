import click

from lessonloop.core.triage.undo import undo
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.command("undo")
@click.argument("number", type=click.IntRange(1), required=False)
@common_options
def command(call: Invocation, number: int | None) -> None:
    """Take back the last decision.

    Run it again to go further back, or give a NUMBER from `lessonloop history`.
    """
    decision = undo(call.workspace, number, call.project)
    call.report_decision(decision, *decision.remarks, undoes=decision.undoes)
