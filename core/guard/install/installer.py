"""Install, uninstall and the kill switch. Each is repeatable, and says whether it changed anything."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base import storage
from lessonloop.core.base.files import (
    TextFile,
    explain_os_errors,
    read_state,
    write_bytes,
    write_state,
)
from lessonloop.core.base.home import OFF
from lessonloop.core.clients import client_named
from lessonloop.core.clients.client import MODULE, Client
from lessonloop.core.clients.hook_settings import Settings, command_of_plugin, plugin_text, settings_file
from lessonloop.core.guard.install.environment import require_lasting_environment
from lessonloop.core.guard.install.handover import hand_over, removed_user_hooks
from lessonloop.core.guard.install.stage import probe
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace


def hook_command(workspace: Workspace, client: Client | None = None) -> list[str]:
    # A missing module exits with 1, which most clients pass over; a missing script would exit with 2 and
    # block every call. The interpreter's link is not followed, since that would leave its environment.
    command = [sys.executable, "-I", "-m", MODULE, "--home", str(workspace.home)]
    return [*command, "--client", client.name] if client and not client.is_default else command


def install(workspace: Workspace, client: Client | None = None) -> bool:
    return install_all(workspace, [client or client_named()])[0]


def install_all(workspace: Workspace, clients: Sequence[Client]) -> list[bool]:
    """Changes nothing unless every client's file can be read and the hook works."""
    require_lasting_environment()
    plans = []
    for client in clients:
        file, command = settings_file(client.settings_file()), hook_command(workspace, client)
        plan = (
            _with_plugin(client, file, command) if client.plugin() else _with_entries(workspace, client, file)
        )
        plans.append((client, file, *plan))
        if failure := probe(workspace, command):
            raise Refusal(
                f"The hook would not work from this Python: {failure}. "
                "Install lessonloop in a virtual environment, or with pipx or `uv tool`."
            )
    for client, file, text, receipt in plans:
        if text != file.text:
            with workspace.locked():
                if receipt is not None:
                    receipt["new_folders"] = [
                        str(folder) for folder in file.path.parents if not folder.exists()
                    ]
                    write_state(receipt_path(workspace, client), receipt)
                file.save(text)
    return [text != file.text for _, file, text, _ in plans]


def _with_plugin(client: Client, file: TextFile, command: list[str]) -> tuple[str, dict[str, Any] | None]:
    """The file's new text, and the receipt to keep if this is a first install."""
    if file.text.strip() and not command_of_plugin(file.text):
        raise Refusal(f"{file.path} is not the plugin that lessonloop writes. Move it away first.")
    return plugin_text(client, command), None if file.data else {}


def _with_entries(workspace: Workspace, client: Client, file: TextFile) -> tuple[str, dict[str, Any] | None]:
    settings, receipt = Settings.of(file, client), None
    # An event keeps its place among the others while a hook of the user's waits to return to it.
    blanks = {
        f"hooks.{cut.event}": "[]" for cut in removed_user_hooks(workspace) if cut.file == str(file.path)
    }
    if settings.ours():
        blanks |= _receipt(workspace, client).get("blanks", {})
    else:
        receipt = dict[str, Any](blanks=settings.blanks(), added_keys=settings.missing_keys())
        if not file.text.strip():
            receipt["blank_file"] = None if file.data is None else file.text
    return settings.with_ours(hook_command(workspace, client), blanks).text, receipt


def uninstall(workspace: Workspace, client: Client | None = None) -> bool:
    """For Claude Code it also undoes a hand-over: the user's own hooks come back, and so do our settings."""
    client = client or client_named()
    path, receipt, handed_back = client.settings_file(), _receipt(workspace, client), False
    if client.is_default:
        Settings.of(settings_file(path))
        handed_back = hand_over(workspace, "neither")
    file = settings_file(path)
    if client.plugin():
        if not command_of_plugin(file.text):
            return False
        file.save(None)
    else:
        settings = Settings.of(file, client)
        if not settings.ours():
            return handed_back
        rest = settings.without_ours(receipt.get("blanks", {}), receipt.get("added_keys", []))
        file.save(rest.text if rest.tables else receipt.get("blank_file", rest.text))
    with suppress(OSError):
        for folder in receipt.get("new_folders", ()):
            os.rmdir(folder)
    write_bytes(receipt_path(workspace, client), None)
    return True


def receipt_path(workspace: Workspace, client: Client) -> Path:
    return workspace.state / ("install.json" if client.is_default else f"install-{client.name}.json")


def _receipt(workspace: Workspace, client: Client) -> dict[str, Any]:
    """What was empty before the install. No copy of the settings is kept: they may hold keys."""
    return read_state(receipt_path(workspace, client), dict, {})


def is_off(workspace: Workspace) -> bool:
    return (workspace.state / OFF).exists()


def switch(workspace: Workspace, *, on: bool) -> bool:
    """Takes no lock, reads no settings and needs no free space, so that it works when all else is broken."""
    changed, path = is_off(workspace) == on, workspace.state / OFF
    if on:
        write_bytes(path, None)
    elif changed:
        with explain_os_errors("create", path):
            _create_without_space(path, spare=places_of(workspace).cache)
        with suppress(OSError):
            path.write_bytes(
                b"While this file exists, the hook does nothing. `lessonloop hooks on` removes it.\n"
            )
    return changed


def _create_without_space(path: Path, spare: str) -> None:
    """If the disk has no room even for an empty file, one that we can do without takes the name."""
    try:
        storage.claim(str(path))
    except OSError:
        if not os.path.exists(spare):
            raise
        os.replace(spare, path)
