"""How the hook stands in the client's settings."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.home import home_in
from lessonloop.core.base.location import comparable
from lessonloop.core.clients import client_named
from lessonloop.core.clients.hook_settings import Settings, settings_file, settings_path, words_of
from lessonloop.core.guard.install.installer import is_off
from lessonloop.core.store.firings import last_heard
from lessonloop.core.store.workspace import Workspace


@dataclass(frozen=True)
class InstallStatus:
    settings: Path
    off: bool
    """By our kill switch."""
    last_heard: datetime | None
    command: tuple[str, ...] = ()
    """As installed for this home; empty if it is not."""
    missing_events: tuple[str, ...] = ()
    other_home: str = ""
    """The home that the installed hook serves in place of this one."""
    disabled: str = ""
    """What in the client's settings switches all hooks off."""
    unreadable: str = ""
    """Why the settings cannot be read."""

    @property
    def installed(self) -> bool:
        return bool(self.command)

    @property
    def obstacle(self) -> str:
        """Why no trigger reaches an agent now; empty if the settings hold no reason."""
        reasons = (
            (self.unreadable, self.unreadable),
            (self.other_home, f"The hook is installed for another home, {self.other_home}."),
            (not self.installed, f"The hook is not installed in {self.settings}."),
            (self.disabled, f"{self.disabled} in {self.settings}."),
            (self.off, "The hook is switched off."),
            (self.missing_events, f"The hook is not installed for {', '.join(self.missing_events)}."),
        )
        return next((reason for holds, reason in reasons if holds), "")


def install_status(workspace: Workspace) -> InstallStatus:
    """Quick, as it only reads. `stage.probe` tells whether the command runs."""
    status = InstallStatus(settings_path(), is_off(workspace), last_heard(workspace))
    try:
        settings = Settings.of(settings_file(status.settings))
    except Refusal as refusal:
        return replace(status, unreadable=str(refusal))
    client = client_named()
    status = replace(status, disabled=client.why_hooks_are_off(settings.tables))
    # An entry without `args` is a line for a shell, which we did not write and do not run.
    ours = [found for found in settings.ours() if "args" in found[2]]
    if not ours:
        return status
    guarding = (entry for place, _, entry in ours if client.hook_events.get(str(place[1])) == "before_tool")
    command = words_of(next(guarding, ours[0][2]))
    home = home_in(command)
    if home and comparable(home) != comparable(str(workspace.home)):
        return replace(status, other_home=home)
    covered = {place[1] for place, group, _ in ours if group.get("matcher", "") in ("", "*")}
    missing = tuple(event for event in client.hook_events if event not in covered)
    return replace(status, command=tuple(command), missing_events=missing)
