"""The audit of past transcripts."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.home import Places
from lessonloop.core.base.storage import file_name
from lessonloop.core.capture.claims.audit import audit
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.language.extraction import claims_in
from lessonloop.core.capture.claims.model import Finding
from lessonloop.core.capture.claims.recording import live_mark, record
from lessonloop.core.clients.past.reading import PastConversations
from lessonloop.core.clients.records import Answer, Record, ToolResult
from lessonloop.core.store.workspace import Project, Workspace


class Audited(NamedTuple):
    finding: Finding
    project: Project
    file: Path


@dataclass
class Report:
    audited: list[Audited] = field(default_factory=list)
    transcripts: int = 0
    recorded: int = 0
    problems: list[str] = field(default_factory=list)


def findings_in(history: PastConversations) -> Iterator[tuple[Finding, str, Path]]:
    """Each with the folder and the file in which it was claimed. Every agent answers for its own calls."""
    for transcript, records in groupby(history, key=itemgetter(0)):
        activities: dict[str, Activity] = defaultdict(Activity)
        for _, each in records:
            activity = activities[each.agent]
            activity.is_whole &= not transcript.lines.skipped
            activity.feed(each)
            if claims := claims_in(_said(each)):
                for finding in audit(claims, activity, None, each.conversation, each.agent, each.at):
                    yield finding, each.cwd, Path(transcript.lines.path)


def _said(record: Record) -> str:
    if isinstance(record, ToolResult):
        return record.call.report
    return record.text if isinstance(record, Answer) else ""


def audit_transcripts(
    workspace: Workspace, files: Sequence[Path] = (), project: str | None = None, dry_run: bool = False
) -> Report:
    """With no `files`, the user's own transcripts. With `project`, only what was claimed there."""

    @cache
    def project_of(folder: str) -> Project:
        found = workspace.project_at(Path(folder.replace("\0", ""))) if folder else None
        return found or workspace.unregistered

    history = PastConversations(files)
    audited = (Audited(finding, project_of(folder), path) for finding, folder, path in findings_in(history))
    report = Report([each for each in audited if project in (None, each.project.name)])
    report.transcripts = len(history.skipped_lines)
    report.problems = history.problems + [
        f"{path}: lines that could not be read: {count:,}."
        for path, count in history.skipped_lines.items()
        if count
    ]
    if not dry_run:
        _record_all(workspace, report)
    return report


def _record_all(workspace: Workspace, report: Report) -> None:
    conversations = Places(str(workspace.home)).conversations
    for finding, project, _ in report.audited:
        if not os.path.exists(live_mark(os.path.join(conversations, file_name(finding.session)), finding)):
            try:
                report.recorded += record(workspace, project, finding)
            except Refusal as refusal:
                if str(refusal) not in report.problems:
                    report.problems.append(str(refusal))
