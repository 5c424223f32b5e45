from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.capture.claims.model import CONFIRMED, CONTRADICTED, UNVERIFIED
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.ledger import condense, dismiss, ledger
from lessonloop.tui.cli.parameters import files_argument

if TYPE_CHECKING:
    from lessonloop.core.capture.claims.past import Report


@click.group("claims", commands=[condense, dismiss, ledger])
@common_options
def command(call: Invocation) -> None:
    """Compare what agents claimed with what their tools returned."""


@command.command()
@files_argument
@click.option("--dry-run", is_flag=True, help="Write nothing.")
@click.option("--all", "show_all", is_flag=True, help="List confirmed and unverified claims too.")
@common_options
def audit(call: Invocation, files: tuple[Path, ...], dry_run: bool, show_all: bool) -> None:
    """Audit the claims in past conversations.

    Reads your own Claude Code transcripts, or each FILE: a transcript with its subagents, or a
    folder. Confirmed and contradicted claims go to the ledgers, and contradicted ones to the
    inbox, each only once. Exits with 1 if a claim is contradicted.
    """
    from lessonloop.core.capture.claims.past import audit_transcripts

    report = audit_transcripts(call.workspace, files, call.project, dry_run)
    call.warn(*report.problems)
    rows = [
        {
            **{name: getattr(finding, name) for name in ("kind", "claim", "verdict", "evidence", "session")},
            "agent": finding.agent or "main",
            "at": finding.at or None,
            "project": project.name,
            "file": str(file),
        }
        for finding, project, file in report.audited
    ]
    call.report(rows, _lines(report, show_all, dry_run))
    if count := sum(each.finding.verdict == CONTRADICTED for each in report.audited):
        raise Refusal(f"Contradicted claims: {count:,}.")


def _lines(report: "Report", show_all: bool, dry_run: bool) -> Iterator[str]:
    if not report.transcripts:
        yield "No transcripts were found. Name a file or a folder that holds them."
        return
    shown_file = None
    for finding, project, file in report.audited:
        if show_all or finding.verdict == CONTRADICTED:
            if file != shown_file:
                yield f"{project.name}: {file}"
                shown_file = file
            yield f"  {finding.verdict:<12}  {finding.kind:<7}  {finding.at[:10]:<10}  “{finding.claim}”"
            yield f"    {finding.evidence['summary']}"
    tally = Counter(each.finding.verdict for each in report.audited)
    counts = ", ".join(f"{tally[verdict]:,} {verdict}" for verdict in (CONFIRMED, CONTRADICTED, UNVERIFIED))
    written = "Nothing was written." if dry_run else f"New in the ledgers: {report.recorded:,}."
    yield f"Transcripts: {report.transcripts:,}. Claims: {counts}. {written}"
