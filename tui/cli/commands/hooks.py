import sys
from collections.abc import Iterator

import click

from lessonloop.core.guard.install import installer
from lessonloop.core.guard.install.handover import SIDES, Side, hand_over, switched_off
from lessonloop.core.guard.install.status import install_status
from lessonloop.core.guard.install.user_hooks import HOW_TO_CHOOSE, doubled_hooks
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation, home_options
from lessonloop.tui.cli.parameters import one_of


@click.group("hooks")
@home_options
def command(call: Invocation) -> None:
    """Connect Claude Code to lessonloop, or disconnect it."""


def _report(call: Invocation, workspace: Workspace, changed: bool, *lines: str, **more: object) -> None:
    status = install_status(workspace)
    call.report(
        {
            "changed": changed,
            "installed": status.installed,
            "off": status.off,
            "settings": str(status.settings),
            "command": list(status.command) or None,
            **more,
        },
        [line.format(settings=status.settings) for line in lines],
    )


@command.command()
@click.option(
    "--switch-off",
    "side",
    type=one_of(SIDES),
    help="Where a hook of your own does one of our jobs: take `theirs` out of the client's settings, "
    "switch `ours` off, or run both. Each undoes the others. Default: ask, on a terminal.",
)
@home_options
def install(call: Invocation, side: Side | None) -> None:
    """Add the hook to the client's user settings. All else in them stays as it is."""
    workspace = call.workspace
    changed = installer.install(workspace)
    said = "Installed in {settings}. Restart running conversations." if changed else "Already in {settings}."
    is_asked = side is None and not call.as_json and _is_at_a_terminal()
    if is_asked and doubled_hooks(workspace):
        side = _ask(call, workspace)
    handed_over = side is not None and hand_over(workspace, side)
    doubled, off = doubled_hooks(workspace), switched_off(workspace)
    rows = [
        {
            "script": each.job.script,
            "setting": each.job.setting.name,
            "event": each.event,
            "file": str(each.file),
        }
        for each in doubled
    ]
    _report(call, workspace, changed or handed_over, said, *_off_lines(off), doubled=rows, switched_off=off)
    if not is_asked or side != "neither":
        call.warn(*map(str, doubled), *([HOW_TO_CHOOSE] if doubled and side is None else []))
    call.warn(*filter(None, [install_status(workspace).obstacle]))


def _is_at_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _ask(call: Invocation, workspace: Workspace) -> Side:
    call.warn(
        *map(str, doubled_hooks(workspace)),
        "",
        "  theirs   take these hooks out of the settings, and keep a copy",
        "  ours     leave these jobs to them; the rest of our hook still acts",
        "  neither  run both",
        "`lessonloop hooks uninstall` undoes either.",
    )
    side: Side = click.prompt("Switch off", type=click.Choice(SIDES, False), default="neither", err=True)
    return side


def _off_lines(off: dict[str, list[str]]) -> Iterator[str]:
    if off["theirs"]:
        yield f"Switched off until `lessonloop hooks uninstall`: {', '.join(off['theirs'])}."
    if off["ours"]:
        yield f"Left to your own hooks, and off in config.toml: {', '.join(off['ours'])}."


@command.command()
@home_options
def uninstall(call: Invocation) -> None:
    """Take the hook out of the client's user settings.

    Any hooks of yours that it replaced are put back. Lessons, classes and logs stay.
    """
    workspace = Workspace()
    restored = switched_off(workspace)["theirs"]
    changed = installer.uninstall(workspace)
    said = ["Removed from {settings}." if changed else "Not in {settings}."]
    if restored:
        said.append(f"Put back: {', '.join(restored)}.")
    _report(call, workspace, changed, *said, restored=restored)


@command.command()
@home_options
def off(call: Invocation) -> None:
    """The kill switch: from its next call, the hook does nothing."""
    workspace = Workspace()
    changed = installer.switch(workspace, on=False)
    _report(call, workspace, changed, "The hook is off. `lessonloop hooks on` brings it back.")
    _warn_of_other_home(call, workspace)


@command.command()
@home_options
def on(call: Invocation) -> None:
    """Undo `hooks off`."""
    workspace = Workspace()
    _report(call, workspace, installer.switch(workspace, on=True), "The hook is switched on.")
    call.warn(*filter(None, [install_status(workspace).obstacle]))


def _warn_of_other_home(call: Invocation, workspace: Workspace) -> None:
    if other := install_status(workspace).other_home:
        call.warn(f"The installed hook serves another home and still acts. Set LESSONLOOP_HOME to {other}.")
