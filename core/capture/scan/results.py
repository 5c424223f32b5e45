"""Making the findings from all that is stored."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lessonloop.catalog.language import Language
from lessonloop.core.capture.claims.checks import NamedChecks
from lessonloop.core.capture.claims.proposing import propose_checks
from lessonloop.core.capture.scan.collectors import CHECKS, DIGEST, REMARKS
from lessonloop.core.capture.scan.corrections.findings import Cause, find_corrections
from lessonloop.core.capture.scan.corrections.remarks import Remark
from lessonloop.core.capture.scan.mining.digest import Digest
from lessonloop.core.capture.scan.mining.findings import find_mistakes
from lessonloop.core.capture.scan.mining.sources import InstructionText
from lessonloop.core.clients.instruction_files import project_files, text_of
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.scanned import ADVISED, ScannedProject, ScanStore
from lessonloop.core.store.workspace import Workspace

_UNKNOWN_FORM = (KeyError, TypeError, ValueError)
"""From a part that a later release wrote. It stays in the store."""


def instruction_files(projects: Sequence[ScannedProject]) -> dict[ScannedProject, list[Path]]:
    return {each: project_files(Path(each.folder)) for each in projects if os.path.isdir(each.folder)}


def find_all(
    store: ScanStore,
    files: Mapping[ScannedProject, list[Path]],
    earlier: Sequence[Finding],
    language: Language,
) -> list[Finding]:
    """Best first."""
    instructions = {project.name: _read(paths, project.folder) for project, paths in files.items()}
    mistakes = find_mistakes(
        _digests(store), instructions, [each for each in earlier if each.kind != "correction"], language
    )
    remarks = remarks_in(store)
    causes = [Cause(*each) for each in store.fact(ADVISED) or []]
    corrections = find_corrections(remarks, causes, [each for each in earlier if each.kind == "correction"])
    return sorted([*mistakes, *_not_among(mistakes, corrections, remarks)], key=lambda each: -each.score)


def _not_among(
    mistakes: Sequence[Finding], corrections: Sequence[Finding], remarks: Sequence[Remark]
) -> list[Finding]:
    """The reason for a refusal is a remark too. The refusal's finding is the better one: it has the call."""
    refused = {
        (each.conversation, each.call)
        for finding in mistakes
        if finding.kind == "refusal"
        for each in finding.occurrences
    }
    told = {each.id for each in remarks if (each.conversation, each.refused_call) in refused}
    return [
        finding
        for finding in corrections
        if 2 * sum(each.call in told for each in finding.occurrences) < len(finding.occurrences)
    ]


def proposed_checks(workspace: Workspace, store: ScanStore, save: bool) -> dict[str, str]:
    """For each registered project whose usual checks are news, a line about them."""
    seen: dict[str, list[NamedChecks]] = defaultdict(list)
    for scanned, checks in store.parts(CHECKS):
        seen[scanned.project].append(checks)
    names = [project.name for project in workspace.registered()]
    return {name: line for name in names if (line := propose_checks(workspace, name, seen[name], save))}


def _digests(store: ScanStore) -> list[Digest]:
    digests = []
    for scanned, stored in store.parts(DIGEST):
        with suppress(*_UNKNOWN_FORM):
            digests.append(digest := Digest.from_stored(stored))
            digest.project = scanned.project
    return digests


def remarks_in(store: ScanStore) -> list[Remark]:
    """Oldest first, and each once: a fork repeats its parent's."""
    remarks: dict[str, Remark] = {}
    for scanned, stored in store.parts(REMARKS):
        with suppress(*_UNKNOWN_FORM):
            for row in stored:
                remarks.setdefault(row[0], Remark._make([*row, scanned.project, scanned.address]))
    return sorted(remarks.values(), key=lambda remark: remark.at)


def ungrouped_remarks(
    store: ScanStore, findings: Sequence[Finding], projects: Sequence[ScannedProject]
) -> list[Remark]:
    """Those in these projects that are in none of the findings."""
    grouped = {each.call for finding in findings for each in finding.occurrences}
    names = {project.name for project in projects}
    return [each for each in remarks_in(store) if each.project in names and each.id not in grouped]


def _read(paths: Sequence[Path], folder: str) -> list[InstructionText]:
    return [InstructionText(path.relative_to(folder).as_posix(), text_of(path)) for path in paths]
