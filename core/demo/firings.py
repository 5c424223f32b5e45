"""A month of made-up hook activity, so that Health has firing rates to show."""

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.core.base.files import write_bytes
from lessonloop.core.health.activity import WINDOW_DAYS
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace

_MOST_A_DAY = {"before_tool": 400, "stop": 40, "prompt": 40}


def write_firings(workspace: Workspace) -> None:
    chance, places = random.Random(1), places_of(workspace)
    projects = [project.name for project in workspace.registered()]
    triggers = [
        (each.id, trigger, chance.choice((1, 2, 6)))
        for each in workspace.catalog().classes
        for trigger in acting_triggers(each)
    ]
    lines = []
    for days_ago in range(WINDOW_DAYS - 1, 0, -1):
        time = datetime.now(UTC) - timedelta(days_ago)
        for kind, most in _MOST_A_DAY.items():
            counter = Path(places.calls, f"{time.date()}.{kind}")
            write_bytes(counter, b"." * chance.randrange(most // 2, most))
        for identifier, trigger, most in triggers:
            firing = {
                "time": time.isoformat(timespec="seconds"),
                "session": f"sample-{days_ago}",
                "agent": "",
                "project": chance.choice(projects),
                "on": trigger["on"],
                "tool": "",
                "class": identifier,
                "trigger": fingerprint(trigger),
                "mode": trigger.get("mode", "ask"),
                "outcome": "asked",
            }
            lines += [json.dumps(firing) + "\n"] * chance.randint(0, most)
    write_bytes(Path(places.firings), "".join(lines).encode())
