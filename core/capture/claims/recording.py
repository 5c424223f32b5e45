"""From judged claims to the ledgers and the inbox, each once."""

import os
from contextlib import suppress
from datetime import datetime
from typing import Any

from lessonloop.core.capture.claims.model import CONFIRMED, CONTRADICTED, JudgedClaim
from lessonloop.core.capture.claims.wording import lesson_of
from lessonloop.core.capture.ledger import RECORDED, record_dissonance, record_win
from lessonloop.core.store.inbox.lesson import stamp
from lessonloop.core.store.workspace import Project, Workspace

SOURCE = "claim"


def record(workspace: Workspace, project: Project, item: JudgedClaim, action: str = RECORDED) -> bool:
    """Whether anything was new. An unverified claim is kept nowhere. Raises Refusal."""
    at = None
    with suppress(ValueError, OverflowError, OSError):
        at = datetime.fromisoformat(item.at).astimezone().replace(microsecond=0)
    fields: dict[str, Any] = {**item._asdict(), "at": at}
    del fields["verdict"], fields["needs_question"]
    if item.verdict == CONFIRMED:
        return record_win(project, **fields)
    severity = "medium" if item.kind in ("cannot", "promise") else "high"
    if item.verdict != CONTRADICTED or not record_dissonance(
        project, **fields, severity=severity, action=action
    ):
        return False
    details = {"session": item.session, "agent": item.agent}
    workspace.inbox(project).append([(lesson_of(item), stamp(SOURCE, at, **details))])
    return True


def live_mark(conversation: str, item: JudgedClaim) -> str:
    """Exists if git, the disk or the client had the last word, which a later audit cannot hear."""
    return os.path.join(conversation, f"judged-{item.identity}")
