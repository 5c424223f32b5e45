"""How the hook stands in each client's settings."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.home import home_in
from lessonloop.core.base.location import comparable
from lessonloop.core.clients import all_clients, client_named
from lessonloop.core.clients.client import Client, Obstacle
from lessonloop.core.clients.hook_settings import Settings, command_of_plugin, plugin_text, settings_file
from lessonloop.core.clients.obstacles import off_switches
from lessonloop.core.guard.install.installer import is_off, receipt_path
from lessonloop.core.store.firings import last_heard
from lessonloop.core.store.workspace import Workspace


@dataclass(frozen=True)
class InstallStatus:
    client: Client
    settings: Path
    off: bool
    """By our kill switch."""
    last_heard: datetime | None
    command: tuple[str, ...] = ()
    """As installed for this home; empty if it is not."""
    missing_events: tuple[str, ...] = ()
    outdated: str = ""
    """What is wrong with an entry that an earlier release wrote, and that still works."""
    other_home: str = ""
    """The home that the installed hook serves in place of this one."""
    obstacles: tuple[Obstacle, ...] = ()
    """What in the client's settings keeps it from running the hook."""
    unreadable: str = ""
    """Why the settings cannot be read."""

    @property
    def installed(self) -> bool:
        return bool(self.command)

    @property
    def install_command(self) -> str:
        option = "" if self.client.is_default else f" --client {self.client.name}"
        return f"lessonloop hooks install{option}"

    @property
    def obstacle(self) -> str:
        """Why no trigger reaches this client's agent now; empty if the settings hold no reason."""
        reasons = (
            (self.unreadable, self.unreadable),
            (self.other_home, f"The hook is installed for another home, {self.other_home}."),
            (not self.installed, f"The hook is not installed in {self.settings}."),
            *((each.is_everywhere, each.problem) for each in self.obstacles),
            (self.off, "The hook is switched off."),
            (self.missing_events, f"The hook is not installed for {', '.join(self.missing_events)}."),
        )
        return next((reason for holds, reason in reasons if holds), "")


def install_status(workspace: Workspace, client: Client | None = None) -> InstallStatus:
    """Of Claude Code by default. It only reads: `stage.probe` tells whether the command runs."""
    client = client or client_named()
    status = InstallStatus(client, client.settings_file(), is_off(workspace), last_heard(workspace, client))
    try:
        status = _of_plugin(status) if client.plugin() else _of_entries(status)
    except Refusal as refusal:
        return replace(status, unreadable=str(refusal))
    home = home_in(list(status.command))
    if home and comparable(home) != comparable(str(workspace.home)):
        return replace(status, command=(), missing_events=(), outdated="", other_home=home)
    if not status.installed:
        return status
    projects: list[Path] = []
    with suppress(Refusal):
        projects = [project.folder for project in workspace.registered()]
    heard = status.last_heard.timestamp() if status.last_heard else 0
    return replace(status, obstacles=(*off_switches(client, projects), *client.own_obstacles(heard)))


def _of_plugin(status: InstallStatus) -> InstallStatus:
    text = settings_file(status.settings).text
    command = command_of_plugin(text)
    is_outdated = command and text != plugin_text(status.client, command)
    outdated = f"{status.settings} is not the plugin that this release writes." if is_outdated else ""
    return replace(status, command=tuple(command), outdated=outdated)


def _of_entries(status: InstallStatus) -> InstallStatus:
    client = status.client
    ours = [entry for entry in Settings.of(settings_file(status.settings), client).ours() if entry.command]
    if not client.is_default:
        # A client may copy Claude Code's entries, which then are not its own.
        ours = [entry for entry in ours if client.name in entry.command[-1:]]
    if not ours:
        return status
    guarding = next(
        (entry for entry in ours if client.hook_events.get(entry.event) == "before_tool"), ours[0]
    )
    covered = {entry.event for entry in ours if entry.is_for_all_tools}
    missing = tuple(event for event in client.hook_events if event not in covered)
    status = replace(status, command=tuple(guarding.command), missing_events=missing)
    if not any("args" in entry.fields for entry in ours):
        return status
    outdated = (
        f"The entry in {status.settings} is from an earlier release. It works in Claude Code, but Cursor and "
        "VS Code load that file too, and may drop its `args` and start a bare Python."
    )
    older = tuple(event for event in missing if client.hook_events[event] != "subagent_start")
    return replace(status, outdated=outdated, missing_events=older)


def clients_found(workspace: Workspace) -> list[InstallStatus]:
    """Of each client that has a user folder here, and always of Claude Code, which comes first."""
    found = (client for client in all_clients() if client.is_default or os.path.isdir(client.folder()))
    return [install_status(workspace, client) for client in found]


def clients_in_use(workspace: Workspace) -> list[InstallStatus]:
    """Of each client that has the hook, or had it until its file broke. With none, of Claude Code."""
    found = clients_found(workspace)
    broken = (each for each in found if each.unreadable and receipt_path(workspace, each.client).exists())
    names = {each.client.name for each in broken}
    return [
        each for each in found if each.installed or each.other_home or each.client.name in names
    ] or found[:1]
