"""Which triggers have passed. Results are kept by fingerprint, so any edit makes a trigger unverified."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from lessonloop.catalog.dates import now
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.starter.classes import starter_classes, starter_mark
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.core.base.files import read_state, write_state
from lessonloop.core.store.workspace import Workspace

if TYPE_CHECKING:
    from lessonloop.core.guard.checks.listing import Check

Records = dict[str, dict[str, Any]]
"""By fingerprint: `at`; `problems`, which is empty for a pass; `warnings`; `proven`; for a check, `seals`."""


@dataclass(frozen=True)
class Verification:
    class_id: str
    state: Literal["verified", "failed", "unverified"]
    problems: tuple[str, ...] = ()
    """Why it failed; in any other state, what waits for the operator's consent."""
    at: datetime | None = None
    warnings: tuple[str, ...] = ()
    proven: tuple[bool, ...] = ()
    """For each trigger: it fired on a real call, and stayed quiet on a real near miss."""

    @property
    def ok(self) -> bool:
        return self.state == "verified"

    @property
    def is_proven(self) -> bool:
        return self.ok and all(self.proven)

    @property
    def label(self) -> str:
        return "proven" if self.is_proven else "examples only" if self.ok else self.state

    @property
    def meaning(self) -> str:
        if self.state == "failed":
            return "it does not act as it should"
        if self.state == "unverified":
            return "not verified since its triggers were last edited"
        if self.is_proven:
            return "it fired on a real call, and stayed quiet on a real near miss"
        if not any(self.proven):
            return "its examples pass, but no real call and near miss have proven it"
        numbers = [str(number) for number, is_proven in enumerate(self.proven, 1) if not is_proven]
        unproven = f"{'triggers' if numbers[1:] else 'trigger'} {', '.join(numbers)}"
        return f"its examples pass, but no real call and near miss have proven {unproven}"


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
    records = _shipped(catalog.classes, records) | records
    found = {
        each.id: verification_of(each, records) for each in reversed(catalog.classes) if acting_triggers(each)
    }
    waiting = [(each.owner.id, each.index, f"Its block {HELD}.") for each in held]
    waiting += [(each.owner.id, each.index, f"Its check {each.why_idle}.") for each in checks if each.waits]
    for class_id, index, words in dict.fromkeys(waiting):
        if (known := found[class_id]).state != "failed":
            found[class_id] = replace(known, problems=(*known.problems, f"Trigger {index + 1}: {words}"))
    return found


def _shipped(classes: Iterable[ErrorClass], records: Records) -> Records:
    """A starter class's own triggers have passed their examples before the release."""
    names = [starter_mark(each) for each in classes if not records.keys() >= set(fingerprints_of(each))]
    starters = [starter_classes()[name] for name in names if name and name in starter_classes()]
    return {mark: {"problems": []} for each in starters for mark in fingerprints_of(each)}


def seals_of(checks: "list[Check]") -> dict[str, list[str]]:
    """By fingerprint, what each check would run now. An edited script is an edited trigger."""
    seals: dict[str, set[str]] = {check.fingerprint: set() for check in checks}
    for check in checks:
        seals[check.fingerprint].update([check.seal] if check.state == "trusted" else [])
    return {mark: sorted(each) for mark, each in seals.items()}


def verification_of(error_class: ErrorClass, records: Records) -> Verification:
    found = [records.get(mark, {}) for mark in fingerprints_of(error_class)]
    problems, warnings = (
        tuple(
            f"Trigger {number}: {text}" for number, each in enumerate(found, 1) for text in each.get(key, ())
        )
        for key in ("problems", "warnings")
    )
    if not (problems or all(found)):
        return Verification(error_class.id, "unverified")
    at = min((record["at"] for record in found if "at" in record), default=None)
    proven = tuple(record.get("proven") is True for record in found)
    return Verification(error_class.id, "failed" if problems else "verified", problems, at, warnings, proven)


def _path(workspace: Workspace) -> Path:
    return workspace.state / "verified.json"


def _read(workspace: Workspace) -> Records:
    return read_state(_path(workspace), _records, {})


def _records(stored: Any) -> Records:
    return {
        mark: record | {"at": datetime.fromisoformat(record["at"]), "problems": list(record["problems"])}
        for mark, record in stored.items()
    }


def proven_before(workspace: Workspace) -> set[str]:
    """By fingerprint. A proof outlasts the transcripts that gave it."""
    return {mark for mark, record in _read(workspace).items() if record.get("proven")}


def store(workspace: Workspace, results: Records) -> Records:
    """Adds results by fingerprint, drops those of triggers that are gone, and gives all that are kept."""
    with workspace.locked():
        in_use = {mark for each in workspace.catalog().classes for mark in fingerprints_of(each)}
        records = {mark: record for mark, record in _read(workspace).items() if mark in in_use}
        records |= {mark: result | {"at": now()} for mark, result in results.items()}
        write_state(_path(workspace), records)
    return records
