"""The audit of past transcripts."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import explained
from lessonloop.core.base.places import Places
from lessonloop.core.base.storage import file_name
from lessonloop.core.capture.claims.audit import audit
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.language.extraction import claims_in
from lessonloop.core.capture.claims.model import Finding
from lessonloop.core.capture.claims.recording import live_mark, record
from lessonloop.core.clients.claude.protocol import HANDBACK
from lessonloop.core.clients.claude.transcripts import Transcript
from lessonloop.core.clients.past.records import Answer, Record, ToolResult
from lessonloop.core.guard.backtest.sources import source_files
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


def findings_in(transcript: Transcript) -> Iterator[tuple[Finding, str]]:
    """Each with the folder in which it was claimed. Every agent answers for its own calls."""
    activities: dict[str, Activity] = defaultdict(Activity)
    for each in transcript:
        activity = activities[each.agent]
        activity.is_whole &= not transcript.lines.skipped
        activity.feed(each)
        if claims := claims_in(_said(each)):
            for finding in audit(claims, activity, None, each.conversation, each.agent, each.at):
                yield finding, each.cwd


def _said(record: Record) -> str:
    if isinstance(record, ToolResult) and record.call.event.tool == HANDBACK:
        return str(record.call.event.input.get("message", ""))
    return record.text if isinstance(record, Answer) else ""


def audit_transcripts(
    workspace: Workspace, files: Sequence[Path] = (), project: str | None = None, dry_run: bool = False
) -> Report:
    """With no `files`, the user's own transcripts. With `project`, only what was claimed there."""

    @cache
    def project_of(folder: str) -> Project:
        found = workspace.project_at(Path(folder.replace("\0", ""))) if folder else None
        return found or workspace.unregistered

    report, named = Report(), {Path(os.path.abspath(path)) for path in files}
    for path in source_files(files):
        try:
            found = _read(path, path in named, report)
        except Refusal as refusal:
            if path in named:
                raise
            report.problems.append(str(refusal))
            continue
        audited = (Audited(finding, project_of(folder), path) for finding, folder in found)
        report.audited += [each for each in audited if project in (None, each.project.name)]
    if not dry_run:
        _record_all(workspace, report)
    return report


def _read(path: Path, is_named: bool, report: Report) -> list[tuple[Finding, str]]:
    transcript = Transcript(path)
    with explained("read", path):
        if is_named and path.stat().st_size and next(iter(Transcript(path)), None) is None:
            raise Refusal(f"{path} holds no conversation. Give a Claude Code transcript: UTF-8 JSON Lines.")
        found = list(findings_in(transcript))
    report.transcripts += 1
    if transcript.lines.skipped:
        report.problems.append(f"{path}: lines that could not be read: {transcript.lines.skipped:,}.")
    return found


def _record_all(workspace: Workspace, report: Report) -> None:
    conversations = Places(str(workspace.home)).conversations
    for finding, project, _ in report.audited:
        if not os.path.exists(live_mark(os.path.join(conversations, file_name(finding.session)), finding)):
            try:
                report.recorded += record(workspace, project, finding)
            except Refusal as refusal:
                report.problems += [str(refusal)] * (str(refusal) not in report.problems)
