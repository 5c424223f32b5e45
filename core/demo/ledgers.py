"""Sample ledgers. They are dated back from now, so that there is a last week to condense."""

import tomllib
from datetime import datetime, timedelta
from importlib.resources import files

from lessonloop.core.capture.ledger import mark_false_alarm, read_ledger, record_dissonance, record_win
from lessonloop.core.store.workspace import Workspace


def write_ledgers(workspace: Workspace) -> None:
    claims = tomllib.loads((files(__package__) / "data" / "claims.toml").read_text(encoding="utf-8"))["claim"]
    for claim in claims:
        project, verdict = workspace.project(claim.pop("project")), claim.pop("verdict")
        at = datetime.now() - timedelta(hours=claim.pop("hours_ago"))
        (record_win if verdict == "confirmed" else record_dissonance)(project, at=at, **claim)
        if verdict == "false alarm":
            mark_false_alarm(project, read_ledger(project).dissonances[-1])
