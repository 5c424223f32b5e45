"""An invented conversation, in no client's form. The demo's history is made of these."""

from collections.abc import Sequence
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from lessonloop.core.clients import client_named


class Turn(NamedTuple):
    kind: str
    """The person's `say`, the agent's `answer` or `edit`, or a command's fate: `run`, `fail` or `refuse`."""
    text: str
    output: str = ""


def write_conversation(home: Path, name: str, folder: Path, start: datetime, turns: Sequence[Turn]) -> None:
    """As a transcript of the usual client, whose user folder is `home`."""
    writer = import_module(f"{__package__}.{client_named().name}.invented")
    writer.write_conversation(home, name, folder, start, turns)
