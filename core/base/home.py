"""The names and places of our files. Plain strings, because the hook cannot afford pathlib."""

import os

STATE = "lessonloop"
REFERENCES = "references"
CATALOG = "references/error-classes.md"
CONFIG = "lessonloop/config.toml"

# In a project's folder.
INBOX = "audit/lessons-inbox.md"
LOCAL_LESSONS = "audit/lessons.md"
JOURNALS = {"W": "audit/work-incidents.md", "P": "audit/project-incidents.md"}
WINS = "audit/wins.jsonl"
DISSONANCE = "audit/dissonance.jsonl"
NOTICES = "audit/notices"
READ = ".read.md"
"""How the name of a notice ends once it is delivered."""


def folder_from(variable: str, default: str) -> str:
    """The folder that an environment variable names."""
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))


OFF = "off"


REHEARSAL = "LESSONLOOP_REHEARSAL"
"""Names a scratch folder. The hook then writes its state and logs there, and only triggers act."""


class Places:
    def __init__(self, home: str, rehearsal: str = "") -> None:
        self.home = home
        self.rehearsal = rehearsal
        self.state = os.path.join(home, STATE)
        self.catalog = os.path.join(home, CATALOG)
        self.config = os.path.join(home, CONFIG)
        self.cache = os.path.join(self.state, "cache", "registry")
        self.last_good = os.path.join(self.state, "cache", "last-good")
        self.held = os.path.join(self.state, "held-blocks")
        self.trust = os.path.join(self.state, "trust")
        written = rehearsal or self.state
        self.conversations = os.path.join(written, "conversations")
        self.firings = os.path.join(written, "firings.jsonl")
        self.older_firings = os.path.join(written, "firings.1.jsonl")
        self.pauses = os.path.join(written, "pauses.jsonl")
        self.older_pauses = os.path.join(written, "pauses.1.jsonl")
        self.calls = os.path.join(written, "calls")
        self.faults = os.path.join(written, "faults")

    def rules_for(self, client: str, project: str) -> str:
        """The always-loaded rules, of a project or of all, for a client that gets them from the hook."""
        return os.path.join(
            self.state, "rules", f"{client}-{project.encode(errors='replace').hex()[:100]}.md"
        )

    def is_off(self) -> bool:
        """A rehearsal runs regardless, so that a trigger can be mended and tried before switching on."""
        return not self.rehearsal and os.path.exists(os.path.join(self.state, OFF))


def option_in(arguments: list[str], name: str) -> str:
    return arguments[arguments.index(name) + 1] if name in arguments[:-1] else ""


def home_in(arguments: list[str]) -> str:
    return option_in(arguments, "--home")
