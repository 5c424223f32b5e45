"""Install, uninstall and the kill switch. Each is repeatable, and says whether it changed anything."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import read_bytes, write_bytes, write_state
from lessonloop.core.base.home import OFF
from lessonloop.core.clients import client_named
from lessonloop.core.clients.hook_settings import MODULE, TIMEOUT_SECONDS, Settings, settings_file
from lessonloop.core.guard.install.handover import hand_over, removed_user_hooks
from lessonloop.core.guard.install.stage import probe
from lessonloop.core.store.workspace import Workspace


def hook_command(workspace: Workspace) -> list[str]:
    # A missing module exits with 1, which the client passes over; a missing script would exit with 2 and
    # block every call. The interpreter's link is not followed, since that would leave its environment.
    return [sys.executable, "-I", "-m", MODULE, "--home", str(workspace.home)]


def install(workspace: Workspace) -> bool:
    file = settings_file()
    settings = Settings.of(file)
    if failure := probe(workspace, hook_command(workspace)):
        raise Refusal(
            f"The hook would not work from this Python: {failure}. "
            "Install lessonloop in a virtual environment, or with pipx or `uv tool`."
        )
    client = client_named()
    entry = client.hook_entry(hook_command(workspace), TIMEOUT_SECONDS)
    ours = settings.ours()
    in_order = all(found == entry and not group.get("matcher") for _, group, found in ours)
    if in_order and sorted(str(place[1]) for place, _, _ in ours) == sorted(client.hook_events):
        return False
    with workspace.locked():
        if ours:
            # An event keeps its place among the others while a hook of the user's waits to return to it.
            waiting = {f"hooks.{cut.event}": "[]" for cut in removed_user_hooks(workspace)}
            settings = settings.without_ours(waiting | _receipt(workspace).get("blanks", {}))
        else:
            receipt: dict[str, Any] = {"blanks": settings.blanks()}
            if not file.text.strip():
                receipt["blank_file"] = None if file.data is None else file.text
            write_state(receipt_path(workspace), receipt)
        for event in client.hook_events:
            settings = settings.adding(event, {"hooks": [entry]})
        file.save(settings.text)
    return True


def uninstall(workspace: Workspace) -> bool:
    """Also undoes a hand-over: the user's own hooks come back, and so do our settings."""
    Settings.of(settings_file())
    handed_back = hand_over(workspace, "neither")
    file = settings_file()
    settings = Settings.of(file)
    if not settings.ours():
        return handed_back
    receipt = _receipt(workspace)
    rest = settings.without_ours(receipt.get("blanks", {}))
    file.save(rest.text if rest.tables else receipt.get("blank_file", rest.text))
    write_bytes(receipt_path(workspace), None)
    return True


def receipt_path(workspace: Workspace) -> Path:
    return workspace.state / "install.json"


def _receipt(workspace: Workspace) -> dict[str, Any]:
    """What was empty before the install. No copy of the settings is kept: they may hold keys."""
    with suppress(ValueError, TypeError):
        return dict(json.loads(read_bytes(receipt_path(workspace)) or b"{}"))
    return {}


def is_off(workspace: Workspace) -> bool:
    return (workspace.state / OFF).exists()


def switch(workspace: Workspace, *, on: bool) -> bool:
    """Takes no lock and reads no settings, so that it works when all else is broken."""
    changed = is_off(workspace) == on
    note = b"While this file exists, the hook does nothing. `lessonloop hooks on` removes it.\n"
    write_bytes(workspace.state / OFF, None if on else note)
    return changed
