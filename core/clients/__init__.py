"""The agent clients. The rest of the product reaches them only through `Client`."""

import sys

from lessonloop.core.base.home import folder_from
from lessonloop.core.clients.client import Client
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


def home_folder() -> str:
    """Our own home, which by default is the first client's folder."""
    return folder_from("LESSONLOOP_HOME", client_named().folder())


def known_tools() -> "ToolNames":
    """What a name in a trigger, an example or a signature can stand for."""
    return tool_names([client.tools() for client in all_clients()])
