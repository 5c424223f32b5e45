"""The agent clients. The rest of the product reaches them only through `Client`."""

import os
import sys

from lessonloop.core.base.home import folder_from
from lessonloop.core.base.storage import read
from lessonloop.core.clients.client import MODULE, Client
from lessonloop.core.clients.tools import tool_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.catalog.triggers.tools import ToolNames

NAMES = ("claude", "codex", "gemini", "copilot", "opencode", "cursor")
"""A folder each. The first is meant wherever no client is named."""


def client_named(name: str = "") -> Client:
    """Only this client's code is loaded, as the hook needs no other."""
    module = f"{__name__}.{name or NAMES[0]}"
    __import__(module)
    client: Client = sys.modules[module].CLIENT
    return client


def all_clients() -> list[Client]:
    return [client_named(name) for name in NAMES]


def sender_of(payload: dict[str, object], entry: str) -> Client | None:
    """Whose call this is. `entry` is the client that the hook's arguments name, and is empty for Claude Code.

    Other clients run Claude Code's entry too. It serves them, unless their own entry does: then this is None.
    """
    guest = "" if entry else _guest(payload)
    client = client_named(entry or guest)
    if guest:
        settings = read(os.path.join(client.folder(), client.settings_name))
        if MODULE.encode() in settings and f"--client {guest}".encode() in settings:
            return None
    return client


def _guest(payload: dict[str, object]) -> str:
    if "cursor_version" in payload:
        return "cursor"
    if "timestamp" not in payload or "prompt_id" in payload:
        return ""
    # Gemini CLI can copy Claude Code's entries. VS Code's agent counts as Copilot, whose entry it runs too.
    return "gemini" if str(payload.get("hook_event_name")).startswith(("Before", "After")) else "copilot"


def has_guests() -> bool:
    """Whether Cursor or VS Code is here: both load the user's settings of Claude Code."""
    vs_code = (os.path.expanduser(f"~/.vscode{ending}") for ending in ("", "-insiders", "-server"))
    return any(map(os.path.isdir, (client_named("cursor").folder(), *vs_code)))


def home_folder() -> str:
    """Our own home, which by default is the first client's folder."""
    return folder_from("LESSONLOOP_HOME", client_named().folder())


def known_tools() -> "ToolNames":
    """What a name in a trigger, an example or a signature can stand for."""
    return tool_names([client.tools for client in all_clients()])
