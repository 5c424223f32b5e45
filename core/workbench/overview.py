"""All that the workbench shows of a workspace, read at one moment."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import stamp_of
from lessonloop.core.base.home import INBOX, JOURNALS, LOCAL_LESSONS
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.finding_lessons import all_findings, rounds_path
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.open_lessons import first_findings, open_lessons, waiting_in
from lessonloop.core.store.scanned import findings_path, scanned_projects
from lessonloop.core.store.workspace import Project, Workspace

if TYPE_CHECKING:
    from lessonloop.core.guard.verify.records import Verification

_WATCHED = (INBOX, LOCAL_LESSONS, *JOURNALS.values())


@dataclass
class Overview:
    fingerprint: object = None
    log_version: int = 0
    projects: list[Project] = field(default_factory=list)
    lessons: list[Lesson] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)
    """By id, which a finding shares with its lesson."""
    held_back: int = 0
    conversations: dict[str, int] = field(default_factory=dict)
    """By project, how many were scanned."""
    is_scanned: bool = False
    catalog: Catalog = field(default_factory=Catalog)
    verified: "dict[str, Verification]" = field(default_factory=dict)
    history: list[Decision] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    lost: str = ""
    """The one of `problems` about decisions that the files no longer show."""
    upkeep: str = ""
    """A word, overdue or failed; empty while all is well."""


def fingerprint(workspace: Workspace) -> object:
    """Cheap to take, and different once any file that the overview reads has changed."""
    from lessonloop.core.store.upkeep_record import record_path

    paths = [workspace.config_path, workspace.catalog_path, workspace.log.path, record_path(workspace)]
    paths += [findings_path(workspace), rounds_path(workspace)]
    try:
        paths += [project.folder / name for project in workspace.projects() for name in _WATCHED]
        paths += [workspace.references]
    except Refusal as refusal:
        return str(refusal)
    # Upkeep falls overdue with no file changing.
    return [*map(stamp_of, paths), time.time() // 3600]


def first_overview(workspace: Workspace) -> Overview:
    """Enough for the first frame, however old the workspace is: the start of each inbox."""
    overview = Overview()
    # `read_overview` follows, and names whatever cannot be read.
    with suppress(Refusal):
        overview.projects = workspace.projects()
        overview.lessons = first_findings(workspace)
    for project in overview.projects:
        with suppress(Refusal):
            overview.lessons += waiting_in(workspace, project).first
    return overview


def _recurrences_first(lessons: list[Lesson]) -> list[Lesson]:
    """That a fix did not hold is the most urgent news, and must not be out of sight."""
    return sorted(lessons, key=lambda each: not each.is_occurrence)


def read_overview(workspace: Workspace) -> Overview:
    """A file that cannot be read becomes a problem, and the rest is still there."""
    from lessonloop.core.guard.verify.records import verifications
    from lessonloop.core.store.decisions.lost import describe_lost, lost_steps
    from lessonloop.core.store.upkeep_record import standing

    overview = Overview(fingerprint(workspace), upkeep=standing(workspace).state)
    overview.is_scanned = findings_path(workspace).exists()
    try:
        overview.log_version = workspace.log.refreshed().version
        overview.history = workspace.log.history()
        overview.projects = workspace.projects()
        queue = open_lessons(workspace)
        overview.lessons, overview.problems = _recurrences_first(queue.lessons), queue.problems
        overview.findings, overview.held_back = all_findings(workspace), queue.held_back
        overview.conversations = {each.name: each.conversations for each in scanned_projects(workspace)}
        overview.catalog = workspace.catalog()
        overview.verified = verifications(workspace)
        overview.problems += overview.catalog.duplicates_in_words
        overview.problems += workspace.config().unknown_settings()
        if lost := lost_steps(workspace):
            overview.lost = describe_lost(workspace, lost)
            overview.problems.append(overview.lost)
    except Refusal as refusal:
        overview.problems.append(str(refusal))
    waiting = [decision for decision in list(workspace.log.uncommitted.values()) if decision.commit_note]
    if waiting:
        overview.problems.append(f"Saved but not committed ({len(waiting)}): {waiting[-1].commit_note}")
    return overview
