"""The scan's findings as lessons of the inbox. They stand in no file: the decision log alone sorts them."""

from collections import Counter
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lessonloop.core.base.files import read_state, stamp_of, write_state
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson, Parts, details, joined
from lessonloop.core.store.scanned import findings_path, stored_findings
from lessonloop.core.store.workspace import Workspace

FROM_ONE_PROJECT, FROM_ALL_PROJECTS = 5, 10
"""How many findings come at once."""

_NO_WORKAROUND = "No way around it is known yet."


class Offered(NamedTuple):
    findings: list[Finding]
    held_back: int = 0


def local_time(timestamp: str) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(timestamp).astimezone()
    return None


def lesson_of(finding: Finding) -> Lesson:
    """It has the finding's id, and the day on which the mistake was last made."""
    last = local_time(finding.last_seen)
    stamp = f"{last.date() if last else ''} {details(source='scan', finding=finding.id)}".strip()
    text = joined(Parts(finding.expected, finding.got, finding.workaround or _NO_WORKAROUND))
    return Lesson(finding.id, finding.project, text, stamp, title=finding.title)


def all_findings(workspace: Workspace) -> dict[str, Finding]:
    """By id, best first, sorted ones included."""
    return _read(workspace, stamp_of(findings_path(workspace)))


@lru_cache(maxsize=1)
def _read(workspace: Workspace, stamp: object) -> dict[str, Finding]:
    return {finding.id: finding for finding in stored_findings(workspace)} if stamp else {}


def finding_of(workspace: Workspace, lesson: Lesson) -> Finding | None:
    return all_findings(workspace).get(lesson.id) if lesson.is_finding else None


def offered_findings(workspace: Workspace, only: str | None = None) -> Offered:
    """The best few. One that was sorted today keeps its place, so that the inbox can be cleared."""
    findings = [each for each in all_findings(workspace).values() if only in (None, each.project)]
    if not findings:
        return Offered([])
    decided, today, rounds = workspace.log.refreshed().sorted, date.today().isoformat(), _rounds(workspace)
    places: Counter[str] = Counter()
    offered, held_back = [], 0
    for finding in findings:
        decision = decided.get(finding.id)
        if decision and not decision.at.startswith(today):
            continue
        if (
            places[finding.project] < FROM_ONE_PROJECT * rounds
            and places.total() < FROM_ALL_PROJECTS * rounds
        ):
            places[finding.project] += 1
            if decision is None:
                offered.append(finding)
        elif decision is None:
            held_back += 1
    return Offered(offered, held_back)


def offer_more_findings(workspace: Workspace) -> int:
    """For the rest of the day. Gives how many more there are now."""
    before = now = offered_findings(workspace)
    # Findings that were sorted from the command line may fill a whole round.
    while before.held_back and now.held_back == before.held_back:
        write_state(rounds_path(workspace), {date.today().isoformat(): _rounds(workspace) + 1})
        now = offered_findings(workspace)
    return before.held_back - now.held_back


def rounds_path(workspace: Workspace) -> Path:
    return findings_path(workspace).with_name("offered.json")


def _rounds(workspace: Workspace) -> int:
    return read_state(rounds_path(workspace), lambda stored: max(1, int(stored[date.today().isoformat()])), 1)
