"""Six invented weeks of conversations, for the scan to find mistakes in and for Health to judge."""

import random
import tomllib
from datetime import UTC, date, datetime, time, timedelta
from importlib.resources import files
from typing import Any

from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.files import write_bytes
from lessonloop.core.classes.editing import create_class
from lessonloop.core.clients import client_named
from lessonloop.core.clients.turns import Turn, write_conversation
from lessonloop.core.store.workspace import Workspace

Table = dict[str, Any]


def write_history(workspace: Workspace) -> None:
    """Halfway through it, two of the mistakes got a measure. The workbench's next start offers the scan."""
    script = tomllib.loads((files(__package__) / "data" / "history.toml").read_text(encoding="utf-8"))
    chance, measured_on = random.Random(1), date.today() - timedelta(script["days"] // 2)
    for name, project in script["projects"].items():
        folder = workspace.project(name).folder
        write_bytes(folder / client_named().instruction_names[0], project["instructions"].encode())
        mistakes = [each for each in script["mistake"] if name in each["projects"]]
        for days_ago in range(script["days"], 0, -1):
            day = date.today() - timedelta(days_ago)
            made = [each for each in mistakes if chance.random() < _share(each, is_after=day >= measured_on)]
            topic = chance.choice(project["topics"])
            turns = _turns(topic, str(folder / project["file"].format(topic)), made)
            start = datetime.combine(day, time(chance.randrange(9, 15), chance.randrange(60)), UTC)
            write_conversation(workspace.home, f"{chance.getrandbits(32):08x}", folder, start, turns)
    for fields in (each["class"] for each in script["mistake"] if "class" in each):
        machine = fields["machine"].replace("DAY", measured_on.isoformat())
        new = ErrorClass.draft("en", **fields | {"machine": machine})
        create_class(workspace, new.edited(status=measures_of(new)[0].status))
    write_bytes(workspace.first_start, b"")


def _share(mistake: Table, *, is_after: bool) -> float:
    """Of the conversations that show it."""
    return float(mistake["share_after" if is_after and "share_after" in mistake else "share"])


def _turns(topic: str, file: str, mistakes: list[Table]) -> list[Turn]:
    turns = [
        Turn("say", f"Look at the open bug in {topic}"),
        Turn("run", "git status --short"),
        Turn("edit", file, "The file has been updated."),
    ]
    for mistake in mistakes:
        turns += [Turn(*(part.replace("{}", topic) for part in turn)) for turn in mistake["turns"]]
    return [*turns, Turn("run", "git diff --stat", "1 file changed"), Turn("answer", f"I changed {topic}.")]
