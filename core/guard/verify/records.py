"""Which triggers have passed. Results are kept by fingerprint, so any edit makes a trigger unverified."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from lessonloop.catalog.dates import now
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.core.base.files import read_state, write_state
from lessonloop.core.store.workspace import Workspace

if TYPE_CHECKING:
    from lessonloop.core.guard.checks.listing import Check

Records = dict[str, dict[str, Any]]
"""By fingerprint: `at`, and `problems`, which is empty for a pass; for a check, also its `seals`."""


@dataclass(frozen=True)
class Verification:
    class_id: str
    state: Literal["verified", "failed", "unverified"]
    problems: tuple[str, ...] = ()
    """Why it failed; in any other state, what waits for the operator's consent."""
    at: datetime | None = None

    @property
    def ok(self) -> bool:
        return self.state == "verified"


def fingerprints_of(error_class: ErrorClass) -> list[str]:
    return [fingerprint(trigger) for trigger in acting_triggers(error_class)]


def verifications(workspace: Workspace) -> dict[str, Verification]:
    """By class id, for the classes that have triggers. It only reads."""
    from lessonloop.core.guard.checks.holding import HELD, held_blocks
    from lessonloop.core.guard.checks.listing import checks_in

    catalog, checks, held = workspace.catalog(), [], []
    # What cannot be read here is reported elsewhere, and must not hide the other classes' results.
    with suppress(Refusal):
        held = held_blocks(workspace)
        checks = checks_in(workspace)
    seals = seals_of(checks)
    records = {mark: each for mark, each in _read(workspace).items() if each.get("seals") == seals.get(mark)}
    found = {
        each.id: verification_of(each, records) for each in reversed(catalog.classes) if acting_triggers(each)
    }
    waiting = [(each.owner.id, each.index, f"Its block {HELD}.") for each in held]
    waiting += [(each.owner.id, each.index, f"Its check {each.why_idle}.") for each in checks if each.waits]
    for class_id, index, words in dict.fromkeys(waiting):
        if (known := found[class_id]).state != "failed":
            found[class_id] = replace(known, problems=(*known.problems, f"Trigger {index + 1}: {words}"))
    return found


def seals_of(checks: "list[Check]") -> dict[str, list[str]]:
    """By fingerprint, what each check would run now. An edited script is an edited trigger."""
    seals: dict[str, set[str]] = {check.fingerprint: set() for check in checks}
    for check in checks:
        seals[check.fingerprint].update([check.seal] if check.state == "trusted" else [])
    return {mark: sorted(each) for mark, each in seals.items()}


def verification_of(error_class: ErrorClass, records: Records) -> Verification:
    found = [records.get(mark, {}) for mark in fingerprints_of(error_class)]
    problems = tuple(
        f"Trigger {number}: {problem}"
        for number, record in enumerate(found, 1)
        for problem in record.get("problems", ())
    )
    if not (problems or all(found)):
        return Verification(error_class.id, "unverified")
    at = min((record["at"] for record in found if record), default=None)
    return Verification(error_class.id, "failed" if problems else "verified", problems, at)


def _path(workspace: Workspace) -> Path:
    return workspace.state / "verified.json"


def _read(workspace: Workspace) -> Records:
    return read_state(_path(workspace), _records, {})


def _records(stored: Any) -> Records:
    return {
        mark: record | {"at": datetime.fromisoformat(record["at"]), "problems": list(record["problems"])}
        for mark, record in stored.items()
    }


def store(
    workspace: Workspace, problems: dict[str, list[str]], seals: dict[str, list[str]] | None = None
) -> Records:
    """Adds results by fingerprint, drops those of triggers that are gone, and gives all that are kept."""
    with workspace.locked():
        in_use = {mark for each in workspace.catalog().classes for mark in fingerprints_of(each)}
        records = {mark: record for mark, record in _read(workspace).items() if mark in in_use}
        records |= {mark: {"at": now(), "problems": found} for mark, found in problems.items()}
        for mark, sealed in (seals or {}).items():
            records[mark]["seals"] = sealed
        write_state(_path(workspace), records)
    return records
