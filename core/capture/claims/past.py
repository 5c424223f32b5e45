"""The audit of past transcripts."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.home import Places
from lessonloop.core.base.storage import file_name
from lessonloop.core.capture.claims.activity import Activity
from lessonloop.core.capture.claims.audit import audit
from lessonloop.core.capture.claims.checks import NamedChecks, named_checks
from lessonloop.core.capture.claims.extraction import claims_in
from lessonloop.core.capture.claims.model import CONTRADICTED, UNVERIFIED, JudgedClaim
from lessonloop.core.capture.claims.reacting import live_mark, record
from lessonloop.core.capture.ledger import read_ledger
from lessonloop.core.clients.past.reading import PastConversations
from lessonloop.core.clients.records import Answer, ToolResult
from lessonloop.core.store.workspace import Project, Workspace


class Audited(NamedTuple):
    judged: JudgedClaim
    project: Project
    file: Path


@dataclass
class Report:
    audited: list[Audited]
    transcripts: int
    problems: list[str]
    recorded: int = 0


def claims_judged_in(
    history: PastConversations, checks_at: Callable[[str], NamedChecks] = lambda folder: {}
) -> Iterator[tuple[JudgedClaim, str, Path]]:
    """Each with the folder and the file in which it was claimed. A subagent answers for its own calls."""
    for transcript, records in groupby(history, key=lambda pair: pair[0]):
        activities, asked = dict[str, Activity](), set[str]()
        for _, each in records:
            if each.agent not in activities:
                activities[each.agent] = Activity(checks_at(each.cwd))
            activity = activities[each.agent]
            activity.is_whole &= not transcript.lines.skipped
            activity.feed(each)
            if each.agent and "" in activities:
                activities[""].feed_from_subagent(each)
            said = each.call.report if isinstance(each, ToolResult) else ""
            if said := each.text if isinstance(each, Answer) else said:
                judged = audit(claims_in(said), activity, None, each.conversation, each.agent, each.at)
                # As in the hook: once in a conversation, and not beside an accusation.
                may_ask = each.agent not in asked and all(item.verdict != CONTRADICTED for item in judged)
                for item in judged:
                    if may_ask and item.needs_question:
                        asked.add(each.agent)
                    shown = item if may_ask else item._replace(needs_question=False)
                    yield shown, each.cwd, Path(transcript.address)


def audit_transcripts(
    workspace: Workspace, files: Sequence[Path] = (), project: str | None = None, dry_run: bool = False
) -> Report:
    """With no `files`, the user's own transcripts. With `project`, only what was claimed there."""

    @cache
    def project_of(folder: str) -> Project:
        found = workspace.project_at(Path(folder.replace("\0", ""))) if folder else None
        return found or workspace.unregistered

    history = PastConversations(files)
    found = claims_judged_in(history, lambda at: named_checks(workspace.config(), project_of(at).name))
    audited = (Audited(item, project_of(folder), path) for item, folder, path in found)
    chosen = [each for each in audited if project in (None, each.project.name)]
    report = Report(chosen, len(history.skipped_lines), history.problems)
    if not dry_run:
        _record_all(workspace, report)
    return report


def _record_all(workspace: Workspace, report: Report) -> None:
    conversations = Places(str(workspace.home)).conversations
    known = cache(_claims_on_file)
    for item, project, _ in report.audited:
        # A claim's id may change with the rules that find it, so its words are compared too.
        on_file, words = known(project), (item.session, item.kind, item.claim)
        if on_file[words] and item.verdict != UNVERIFIED:
            on_file[words] -= 1
        elif not os.path.exists(os.path.join(conversations, file_name(item.session), live_mark(item))):
            try:
                report.recorded += record(workspace, project, item)
            except Refusal as refusal:
                if str(refusal) not in report.problems:
                    report.problems.append(str(refusal))


def _claims_on_file(project: Project) -> Counter[tuple[str, str, str]]:
    ledger = read_ledger(project)
    return Counter((entry.session, entry.kind, entry.claim) for entry in ledger.wins + ledger.dissonances)
