import click

from lessonloop.core.store.workspace import Workspace
from lessonloop.core.upkeep import schedule
from lessonloop.core.upkeep.scheduler import MINUTES
from lessonloop.tui.cli.invocation import Invocation, home_options


@click.group("schedule")
@home_options
def command(call: Invocation) -> None:
    """Have cron or Task Scheduler run `tick`, or stop that."""


def _report(call: Invocation, workspace: Workspace, changed: bool, line: str) -> None:
    receipt, scheduler = schedule.read_receipt(workspace), schedule.system_scheduler().title
    data = {
        "changed": changed,
        "installed": receipt is not None,
        "scheduler": scheduler,
        "name": schedule.entry_name(workspace),
        "command": receipt.command if receipt else None,
    }
    call.report(data, [line.format(scheduler)])


@command.command()
@home_options
def install(call: Invocation) -> None:
    """Run `tick` for this home every 15 minutes. The scheduler's other entries stay as they are."""
    workspace = call.workspace
    changed = schedule.install(workspace)
    said = f"{'Installed' if changed else 'Already installed'}: {{}} runs upkeep every {MINUTES} minutes."
    _report(call, workspace, changed, said)


@command.command()
@home_options
def uninstall(call: Invocation) -> None:
    """Take this home's entry out of the scheduler."""
    workspace = Workspace()
    changed = schedule.uninstall(workspace)
    _report(call, workspace, changed, "Removed from {}." if changed else "Not in {}.")
