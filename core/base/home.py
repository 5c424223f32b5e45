"""Where home is, and the names of our files. Plain strings, because the hook cannot afford pathlib."""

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


def client_folder() -> str:
    return _absolute(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join("~", ".claude"))


def home_folder() -> str:
    return _absolute(os.environ.get("LESSONLOOP_HOME") or client_folder())


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
