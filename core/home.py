"""Where home is. Plain strings, because the hook cannot afford pathlib."""

import os

STATE = "lessonloop"
REFERENCES = "references"
CATALOG = "references/error-classes.md"
CONFIG = "lessonloop/config.toml"


def client_folder() -> str:
    return _absolute(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join("~", ".claude"))


def home_folder() -> str:
    return _absolute(os.environ.get("LESSONLOOP_HOME") or client_folder())


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
