import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.clients import NAMES, client_named
from lessonloop.core.clients.client import Client
from lessonloop.core.guard.install import installer
from lessonloop.core.guard.install.handover import SIDES, Side, hand_over, switched_off
from lessonloop.core.guard.install.status import InstallStatus, clients_found, clients_in_use, install_status
from lessonloop.core.guard.install.user_hooks import HOW_TO_CHOOSE, doubled_hooks
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation, home_options
from lessonloop.tui.cli.parameters import one_of

client_option = click.option(
    "--client", "names", type=one_of(NAMES), multiple=True, help="Which client. Repeatable. Default: claude."
)


@click.group("hooks")
@home_options
def command(call: Invocation) -> None:
    """Connect an agent client, or disconnect it.

    Claude Code, Codex, Gemini CLI, Copilot CLI, OpenCode and Cursor are supported.
    """


def _clients(names: Sequence[str]) -> list[Client]:
    return [client_named(name) for name in dict.fromkeys(names or NAMES[:1])]


def _report(
    call: Invocation, statuses: list[InstallStatus], changed: bool, lines: list[str], **more: object
) -> None:
    """The first client's fields also stand at the top."""
    rows = [
        {
            "client": each.client.name,
            "installed": each.installed,
            "settings": str(each.settings),
            "command": list(each.command) or None,
            "obstacle": each.obstacle or None,
        }
        for each in statuses
    ]
    call.report({"changed": changed, **rows[0], "off": statuses[0].off, "clients": rows, **more}, lines)


def _warn_of_obstacles(call: Invocation, statuses: list[InstallStatus]) -> None:
    call.warn(*dict.fromkeys(each.obstacle for each in statuses if each.obstacle))


def _options(statuses: list[InstallStatus]) -> str:
    return " ".join(f"--client {each.client.name}" for each in statuses)


def _titles(statuses: list[InstallStatus]) -> str:
    return ", ".join(each.client.title for each in statuses)


@command.command()
@client_option
@click.option(
    "--switch-off",
    "side",
    type=one_of(SIDES),
    help="Where a Claude Code hook of your own does one of our jobs: take `theirs` out of the settings, "
    "switch `ours` off, or run both. Each undoes the others. Default: ask, on a terminal.",
)
@home_options
def install(call: Invocation, names: tuple[str, ...], side: Side | None) -> None:
    """Add the hook to a client's user settings, or update it there. All else in them stays as it is."""
    from lessonloop.core.spread.doctrine.notices import spread

    workspace, clients = call.workspace, _clients(names)
    has_claude = any(client.is_default for client in clients)
    if side and not has_claude:
        raise Refusal("--switch-off is about your hooks in Claude Code. Add `--client claude`.")
    changes = installer.install_all(workspace, clients)
    spread(workspace)
    is_asked = side is None and not call.as_json and _is_at_a_terminal()
    if is_asked and has_claude and doubled_hooks(workspace):
        side = _ask(call, workspace)
    handed_over = side is not None and hand_over(workspace, side)
    doubled, off = doubled_hooks(workspace) if has_claude else [], switched_off(workspace)
    statuses = [install_status(workspace, client) for client in clients]
    lines = [
        f"Installed in {each.settings}. {each.client.after_install}"
        if changed
        else f"Already in {each.settings}."
        for each, changed in zip(statuses, changes, strict=True)
    ]
    lines += _off_lines(off) if has_claude else ()
    others = [each for each in clients_found(workspace)[1:] if not each.installed]
    if others and not names:
        lines.append(f"Also found: {_titles(others)}. Run `lessonloop hooks install {_options(others)}`.")
    rows = [
        {
            "script": each.job.script,
            "setting": each.job.setting.name,
            "event": each.event,
            "file": str(each.file),
        }
        for each in doubled
    ]
    other_names = [each.client.name for each in others]
    changed = any(changes) or handed_over
    _report(call, statuses, changed, lines, doubled=rows, switched_off=off, other_clients=other_names)
    if not is_asked or side != "neither":
        call.warn(*map(str, doubled), *([HOW_TO_CHOOSE] if doubled and side is None else []))
    _warn_of_obstacles(call, statuses)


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
@client_option
@home_options
def uninstall(call: Invocation, names: tuple[str, ...]) -> None:
    """Take the hook out of a client's user settings.

    Any hooks of yours that it replaced are put back. Lessons, classes and logs stay.
    """
    from lessonloop.core.spread.doctrine.notices import withdraw_rules

    workspace, clients = Workspace(), _clients(names)
    restored = switched_off(workspace)["theirs"] if any(client.is_default for client in clients) else []
    changes = [installer.uninstall(workspace, client) for client in clients]
    # The way out must work whatever else is broken.
    with suppress(Refusal):
        withdraw_rules(
            workspace, [client for client, changed in zip(clients, changes, strict=True) if changed]
        )
    statuses = [install_status(workspace, client) for client in clients]
    lines = [
        f"Removed from {each.settings}." if changed else f"Not in {each.settings}."
        for each, changed in zip(statuses, changes, strict=True)
    ]
    if restored:
        lines.append(f"Put back: {', '.join(restored)}.")
    others = [each for each in clients_found(workspace) if each.installed]
    if others and not names:
        lines.append(f"Still in: {_titles(others)}. Run `lessonloop hooks uninstall {_options(others)}`.")
    other_names = [each.client.name for each in others]
    _report(call, statuses, any(changes), lines, restored=restored, other_clients=other_names)


@command.command()
@home_options
def off(call: Invocation) -> None:
    """The kill switch: make the hook do nothing.

    It holds from the next call, in every client.
    """
    workspace = Workspace()
    changed = installer.switch(workspace, on=False)
    statuses = clients_in_use(workspace)
    _report(call, statuses, changed, ["The hook is off. `lessonloop hooks on` brings it back."])
    for other in dict.fromkeys(each.other_home for each in statuses if each.other_home):
        call.warn(f"The installed hook serves another home and still acts. Set LESSONLOOP_HOME to {other}.")


@command.command()
@home_options
def on(call: Invocation) -> None:
    """Undo `hooks off`."""
    workspace = Workspace()
    changed = installer.switch(workspace, on=True)
    statuses = clients_in_use(workspace)
    _report(call, statuses, changed, ["The hook is switched on."])
    _warn_of_obstacles(call, statuses)
