"""Where the hook reads and writes. Plain strings, because it cannot afford pathlib."""

import os

from lessonloop.core.base import home

OFF = "off"
REHEARSAL = "LESSONLOOP_REHEARSAL"
"""Names a scratch folder. The hook then writes its state and logs there, and only triggers act."""


class Places:
    def __init__(self, home_folder: str, rehearsal: str = "") -> None:
        self.home = home_folder
        self.rehearsal = rehearsal
        self.state = os.path.join(home_folder, home.STATE)
        self.catalog = os.path.join(home_folder, home.CATALOG)
        self.config = os.path.join(home_folder, home.CONFIG)
        self.cache = os.path.join(self.state, "cache", "registry")
        self.last_good = os.path.join(self.state, "cache", "last-good")
        self.held = os.path.join(self.state, "held-blocks")
        self.trust = os.path.join(self.state, "trust")
        written = rehearsal or self.state
        self.conversations = os.path.join(written, "conversations")
        self.firings = os.path.join(written, "firings.jsonl")
        self.older_firings = os.path.join(written, "firings.1.jsonl")
        self.calls = os.path.join(written, "calls")
        self.faults = os.path.join(written, "faults")

    @classmethod
    def of_hook(cls, arguments: list[str]) -> "Places":
        return cls(home_in(arguments) or home.home_folder(), os.environ.get(REHEARSAL, ""))

    def is_off(self) -> bool:
        """A rehearsal runs regardless, so that a trigger can be mended and tried before switching on."""
        return not self.rehearsal and os.path.exists(os.path.join(self.state, OFF))


def home_in(arguments: list[str]) -> str:
    return arguments[arguments.index("--home") + 1] if "--home" in arguments[:-1] else ""
