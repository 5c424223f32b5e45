from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.capture.claims.checks import KEYS, NamedChecks, named_checks
from lessonloop.core.capture.claims.model import CONFIRMED, CONTRADICTED, UNVERIFIED
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.ledger import condense, dismiss, ledger
from lessonloop.tui.cli.parameters import files_argument, one_of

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

    Reads your own transcripts, of every client, or each FILE: a transcript with its subagents, or a
    folder. Lists the claims that are contradicted, and those that the hook would ask about.
    Confirmed and contradicted claims go to the ledgers, and contradicted ones to the inbox, each
    only once. Exits with 1 if a claim is contradicted.
    """
    from lessonloop.core.capture.claims.past import audit_transcripts

    report = audit_transcripts(call.workspace, files, call.project, dry_run)
    call.warn(*report.problems)
    rows = [
        {
            **{name: getattr(judged, name) for name in ("kind", "claim", "verdict", "evidence", "session")},
            "question": judged.needs_question,
            "agent": judged.agent or "main",
            "at": judged.at or None,
            "project": project.name,
            "file": str(file),
        }
        for judged, project, file in report.audited
    ]
    call.report(rows, _lines(report, show_all, dry_run))
    if count := sum(each.judged.verdict == CONTRADICTED for each in report.audited):
        raise Refusal(f"Contradicted claims: {count:,}.")


def _lines(report: "Report", show_all: bool, dry_run: bool) -> Iterator[str]:
    if not report.transcripts:
        yield "No transcripts were found. Name a file or a folder that holds them."
        return
    shown_file = None
    for judged, project, file in report.audited:
        if show_all or judged.verdict == CONTRADICTED or judged.needs_question:
            if file != shown_file:
                yield f"{project.name}: {file}"
                shown_file = file
            verdict = "question" if judged.needs_question else judged.verdict
            yield f"  {verdict:<12}  {judged.kind:<7}  {judged.at[:10]:<10}  “{judged.claim}”"
            yield f"    {judged.evidence['summary']}"
    tally = Counter(each.judged.verdict for each in report.audited)
    counts = ", ".join(f"{tally[verdict]:,} {verdict}" for verdict in (CONFIRMED, CONTRADICTED, UNVERIFIED))
    written = "Nothing was written." if dry_run else f"New in the ledgers: {report.recorded:,}."
    if asked := sum(each.judged.needs_question for each in report.audited):
        counts += f" ({asked:,} of them with a question)"
    yield f"Transcripts: {report.transcripts:,}. Claims: {counts}. {written}"


@command.command()
@click.option("--accept", is_flag=True, help="Name the checks that the last scan proposed.")
@click.option(
    "--name",
    "given",
    type=(one_of(KEYS), str),
    metavar="KIND COMMAND",
    multiple=True,
    help=f"Name a command yourself. KIND is one of {', '.join(KEYS)}. Repeatable.",
)
@common_options
def checks(call: Invocation, accept: bool, given: tuple[tuple[str, str], ...]) -> None:
    """Show or name a project's checks and its full test suite.

    The audit knows most runs by what they print. Name a check that prints nothing. Once the full
    suite is named, "all tests pass" after only a part of it gets a question. They are kept in
    config.toml, under [claims.PROJECT].
    """
    from lessonloop.core.capture.claims.proposing import name_checks, proposed_checks
    from lessonloop.core.store.projects import project_to_write

    workspace = call.workspace
    if accept or given:
        projects = [project_to_write(workspace, call.project)]
        chosen = proposed_checks(workspace, projects[0].name) if accept else {}
        chosen |= {key: [command for kind, command in given if kind == key] for key, _ in given}
        if not chosen:
            raise Refusal(
                f"Nothing is proposed for {projects[0].name}. Run `lessonloop scan`, or use --name."
            )
        name_checks(workspace, projects[0].name, chosen)
    else:
        projects = workspace.projects(call.project) if call.project else workspace.registered()
    names = [project.name for project in projects]
    found = [
        (name, named_checks(workspace.config(), name), proposed_checks(workspace, name)) for name in names
    ]
    rows = [{"project": name, "named": named, "proposed": proposed} for name, named, proposed in found]
    call.report(rows, _check_lines(found))


def _check_lines(found: list[tuple[str, NamedChecks, NamedChecks]]) -> Iterator[str]:
    for project, named, proposed in found:
        yield f"{project}:" if named or proposed else f"{project}: no checks are named or proposed."
        for state, commands in (("named", named), ("proposed", proposed)):
            yield from (f"  {state:<8}  {key:<10}  {each}" for key in commands for each in commands[key])
        if proposed:
            yield f"  To name these: lessonloop claims checks --accept --project {project}"
    if not found:
        yield "No project is registered. Run `lessonloop init` in one."
