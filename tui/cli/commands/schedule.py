import click

from lessonloop.core.upkeep import schedule
from lessonloop.core.upkeep.scheduler import MINUTES
from lessonloop.core.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.group("schedule")
def command() -> None:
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
@common_options
def install(call: Invocation) -> None:
    """Add an entry that runs `tick` for this home every 15 minutes. Other entries stay as they are."""
    workspace = Workspace()
    changed = schedule.install(workspace)
    said = f"{'Installed' if changed else 'Already installed'}: {{}} runs upkeep every {MINUTES} minutes."
    _report(call, workspace, changed, said)


@command.command()
@common_options
def uninstall(call: Invocation) -> None:
    """Take this home's entry out of the scheduler."""
    workspace = Workspace()
    changed = schedule.uninstall(workspace)
    _report(call, workspace, changed, "Removed from {}." if changed else "Not in {}.")
