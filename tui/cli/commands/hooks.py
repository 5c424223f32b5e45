import click

from lessonloop.core.install import installer
from lessonloop.core.install.status import install_status
from lessonloop.core.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.group("hooks")
def command() -> None:
    """Connect Claude Code to lessonloop, or disconnect it."""


def _report(call: Invocation, workspace: Workspace, changed: bool, line: str) -> None:
    status = install_status(workspace)
    call.report(
        {
            "changed": changed,
            "installed": status.installed,
            "off": status.off,
            "settings": str(status.settings),
            "command": list(status.command) or None,
        },
        [line.format(settings=status.settings)],
    )


@command.command()
@common_options
def install(call: Invocation) -> None:
    """Add the hook to the client's user settings. All else in them stays as it is."""
    workspace = Workspace()
    changed = installer.install(workspace)
    said = "Installed in {settings}. Restart running conversations." if changed else "Already in {settings}."
    _report(call, workspace, changed, said)
    call.warn(*filter(None, [install_status(workspace).obstacle]))


@command.command()
@common_options
def uninstall(call: Invocation) -> None:
    """Take the hook out of the client's user settings. Lessons, classes and logs stay."""
    workspace = Workspace()
    changed = installer.uninstall(workspace)
    _report(call, workspace, changed, "Removed from {settings}." if changed else "Not in {settings}.")


@command.command()
@common_options
def off(call: Invocation) -> None:
    """The kill switch: from its next call, the hook does nothing."""
    workspace = Workspace()
    changed = installer.switch(workspace, on=False)
    _report(call, workspace, changed, "The hook is off. `lessonloop hooks on` brings it back.")
    _warn_of_other_home(call, workspace)


@command.command()
@common_options
def on(call: Invocation) -> None:
    """Undo `hooks off`."""
    workspace = Workspace()
    _report(call, workspace, installer.switch(workspace, on=True), "The hook is switched on.")
    call.warn(*filter(None, [install_status(workspace).obstacle]))


def _warn_of_other_home(call: Invocation, workspace: Workspace) -> None:
    if other := install_status(workspace).other_home:
        call.warn(f"The installed hook serves another home and still acts. Set LESSONLOOP_HOME to {other}.")
