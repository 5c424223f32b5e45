"""The scan's findings as lessons of the inbox. They stand in no file: the decision log alone sorts them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.dates import moment_of
from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language
from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.triggers.schema import as_list
from lessonloop.core.base.files import read_state, stamp_of, write_state
from lessonloop.core.clients import known_tools
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson, Parts, details, joined
from lessonloop.core.store.scanned import findings_path, stored_findings
from lessonloop.core.store.workspace import Workspace

FROM_ONE_PROJECT, FROM_ALL_PROJECTS = 5, 10
"""How many findings come at once."""

_PLAIN_KEYS = {"on", "tools", "pattern", "call_pattern", "unless_text", "raw", "projects", "fires", "quiet"}
_NO_WORKAROUND: dict[Language, str] = {
    "en": "No way around it is known yet.",
    "ru": "Как это обойти, пока не известно.",
}


class Offered(NamedTuple):
    findings: list[Finding]
    held_back: int = 0


def lesson_of(finding: Finding) -> Lesson:
    """It has the finding's id, and the day on which the mistake was last made."""
    last = moment_of(finding.last_seen)
    stamp = f"{last.date() if last else ''} {details(source='scan', finding=finding.id)}".strip()
    workaround = finding.workaround or _NO_WORKAROUND[finding.language]
    text = joined(Parts(finding.expected, finding.got, workaround))
    return Lesson(finding.id, finding.project, text, stamp, title=finding.title)


def all_findings(workspace: Workspace) -> dict[str, Finding]:
    """By id, best first, sorted ones included."""
    return _read(workspace, stamp_of(findings_path(workspace)))


@lru_cache(maxsize=1)
def _read(workspace: Workspace, stamp: object) -> dict[str, Finding]:
    return {finding.id: finding for finding in stored_findings(workspace)} if stamp else {}


def finding_of(workspace: Workspace, lesson: Lesson) -> Finding | None:
    return all_findings(workspace).get(lesson.id) if lesson.is_finding else None


def classes_counting(workspace: Workspace) -> dict[str, list[ErrorClass]]:
    """By finding, the classes with a symptom that matches its real call."""
    # A catalog that cannot be read is reported elsewhere.
    with suppress(Refusal):
        return _counting(workspace, stamp_of(findings_path(workspace)), workspace.catalog())
    return {}


@lru_cache(maxsize=1)
def _counting(workspace: Workspace, stamp: object, catalog: Catalog) -> dict[str, list[ErrorClass]]:
    if "[symptom]" not in catalog.text:
        return {}
    from lessonloop.catalog.symptoms import occasion_of, try_symptom, valid_symptoms

    shown_by = [
        (finding, occasion_of(finding.symptom), example)
        for finding in all_findings(workspace).values()
        if finding.symptom
        for example in as_list(finding.symptom.get("fires"))[:1]
    ]
    counting: dict[str, list[ErrorClass]] = {}
    for owner in (each for each in catalog.classes if each.status != "RETIRED"):
        # One example shows only the call and its output. It would pass any other condition unasked.
        for symptom in (
            each for each in valid_symptoms(owner) if "pattern" in each and each.keys() <= _PLAIN_KEYS
        ):
            projects = as_list(symptom.get("projects"))
            cases = [
                (finding, example)
                for finding, occasion, example in shown_by
                if occasion == occasion_of(symptom) and (not projects or finding.project in projects)
            ]
            trials = try_symptom(symptom | {"fires": [example for _, example in cases]}, known_tools())
            for trial in trials:
                if trial.example.should_fire and trial.ok:
                    counting.setdefault(cases[trial.example.number - 1][0].id, []).append(owner)
    return counting


def _has_a_measure(finding: Finding, counting: Sequence[ErrorClass]) -> bool:
    """Its class's verdict follows it then. An instruction that still causes it is worth showing even so."""
    return any(map(measures_of, counting)) and not (finding.source and finding.source.on_disk)


def offered_findings(workspace: Workspace, only: str | None = None) -> Offered:
    """The best few. One that was sorted today keeps its place, so that the inbox can be cleared."""
    findings = [each for each in all_findings(workspace).values() if only in (None, each.project)]
    if not findings:
        return Offered([])
    decided, today, rounds = workspace.log.refreshed().sorted, date.today().isoformat(), _rounds(workspace)
    counting = classes_counting(workspace)
    places: Counter[str] = Counter()
    offered, held_back = [], 0
    for finding in findings:
        decision = decided.get(finding.id)
        if decision and not decision.at.startswith(today):
            continue
        if decision is None and _has_a_measure(finding, counting.get(finding.id, ())):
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
