"""Appending to a project's ledgers: masked, bounded, and nothing twice."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NotRequired, TypedDict, Unpack

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import printable
from lessonloop.catalog.triggers.text import cut, digest
from lessonloop.core.base.files import append_lines, explain_os_errors
from lessonloop.core.base.home import DISSONANCE, WINS
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.ledger.entries import FALSE_ALARM, OUR_ID, REOPENED, STOP_AND_REFLECT, Entry
from lessonloop.core.session.conversation import Lock
from lessonloop.core.store.workspace import Project

LONGEST_TEXT = 2_000
MAIN_AGENT = "main"
_ID = re.compile(rf'"id": ?"({OUR_ID})"'.encode())
_known: dict[Path, tuple[int, set[bytes]]] = {}
"""For each ledger, how far this process has read it, and the ids up to there."""


class Claimed(TypedDict):
    """What both ledgers keep of a claim."""

    kind: str
    claim: str
    evidence: Mapping[str, object]
    """`summary` is the sentence that people are shown, and `command` the run behind it."""
    agent: NotRequired[str]
    session: NotRequired[str]
    identity: NotRequired[str]
    """Any text that names the claim. A second line with the same one is not written."""
    at: NotRequired[datetime | None]
    """Now, unless given."""


def record_win(project: Project, *, weight: float = 1.0, **claimed: Unpack[Claimed]) -> bool:
    """Whether the claim is new. Raises Refusal if the ledger cannot be written."""
    return _record(project, WINS, claimed, {**_who(claimed), **_said(claimed), "weight": weight})


def record_dissonance(
    project: Project, *, severity: str = "high", action: str = STOP_AND_REFLECT, **claimed: Unpack[Claimed]
) -> bool:
    """As `record_win`. `action` is RECORDED if the agent was not sent back."""
    line = {"severity": severity, "mismatch": _said(claimed), "action": action}
    return _record(project, DISSONANCE, claimed, {**line, **_who(claimed)})


def _who(claimed: Claimed) -> dict[str, object]:
    return {"agent": claimed.get("agent") or MAIN_AGENT, "kind": claimed["kind"]}


def _said(claimed: Claimed) -> dict[str, object]:
    return {"claim": claimed["claim"], "evidence": claimed["evidence"]}


def _record(project: Project, name: str, claimed: Claimed, line: Mapping[str, object]) -> bool:
    fields = {**line, "session": claimed.get("session", "")}
    return _append(project, name, fields, claimed.get("identity", ""), claimed.get("at"))


def mark_false_alarm(project: Project, entry: Entry, false_alarm: bool = True) -> None:
    """The mark has a dissonance's shape, so that other readers of the file can take it."""
    if entry.is_win:
        raise Refusal("Only a contradicted claim can be a false alarm.")
    line = {
        "severity": "info",
        "mismatch": {"claim": entry.claim or entry.gist, "evidence": {}},
        "action": FALSE_ALARM if false_alarm else REOPENED,
        "refers_to": entry.id,
    }
    _append(project, DISSONANCE, line, "", None)


def _append(
    project: Project, name: str, fields: Mapping[str, object], identity: str, at: datetime | None
) -> bool:
    project.require_folder()
    path, mark = project.folder / name, digest(identity) if identity else os.urandom(8).hex()
    moment = (at or datetime.now()).astimezone().isoformat(timespec="seconds")
    line = json.dumps({"ts": moment, **_storable(fields), "id": mark}, ensure_ascii=False)
    # The long first reading is done before the lock is taken, so that nobody waits for it.
    if identity and mark.encode() in _ids_in(path):
        return False
    with Lock(str(path)):
        if identity and mark.encode() in _ids_in(path):
            return False
        append_lines(path, line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029"))
    return True


def _ids_in(path: Path) -> set[bytes]:
    offset, ids = _known.pop(path, (0, set()))
    with explain_os_errors("read", path), suppress(FileNotFoundError), path.open("rb") as file:
        if os.fstat(file.fileno()).st_size < offset:
            offset, ids = 0, set()
        file.seek(offset)
        while chunk := file.read(2**22) + file.readline():
            ids.update(_ID.findall(chunk))
            offset += chunk.rfind(b"\n") + 1
        _known[path] = offset, ids
        return ids
    return set()


def _storable(value: object) -> Any:
    if isinstance(value, Mapping):
        return {str(name): _storable(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_storable(each) for each in value]
    if value is None or isinstance(value, int | float):
        return value
    return cut(printable(mask(str(value))), LONGEST_TEXT)
