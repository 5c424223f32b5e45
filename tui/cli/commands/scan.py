import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.capture.scan.run import Progress, Scan, ScanReport
from lessonloop.core.store.scanned import opened
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.prompts import print_unsent
from lessonloop.tui.cli.scan import print_no_history, print_report, problem_lines, progress_line

_MOST_WORKERS = 4
_WHAT_IS_SENT = "What you typed to your agents is sent, with secrets masked."


@click.command("scan")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--all", "everything", is_flag=True, help="Show every finding, trashed ones too, and every problem."
)
@click.option("--advise", is_flag=True, help="Also have the advisor group your corrections by their cause.")
@click.option(
    "--dry-run", is_flag=True, help="Store nothing. With --advise, print the prompts and send nothing."
)
@common_options
def command(call: Invocation, paths: tuple[Path, ...], everything: bool, advise: bool, dry_run: bool) -> None:
    """Find the mistakes that your agents keep making.

    Reads every agent's own transcripts, with no model and no network. Each PATH, a transcript or a folder
    of them, is read instead, as the history of the current project or of --project.
    """
    workspace = Workspace()
    with opened(workspace, dry_run=dry_run) as store, _progress_shown() as show:
        scan = Scan(workspace, store, show, dry_run=dry_run, workers=min(_MOST_WORKERS, _cores()))
        report = _advised(call, scan, paths) if advise else scan.of(paths, call.project)
    if report is None:
        return
    call.warn(*problem_lines(report.problems, everything or call.as_json))
    decided = workspace.log.refreshed().sorted
    buckets = {each.id: decided[each.id].action for each in report.findings if each.id in decided}
    if call.as_json:
        call.report([each.to_json() | {"sorted": buckets.get(each.id)} for each in report.findings], [])
    elif not report.projects:
        print_no_history(were_paths_given=bool(paths) or call.project is not None)
    else:
        print_report(report, buckets, everything=everything, dry_run=dry_run)
    if report.faulty_advice:
        raise Refusal(" ".join(dict.fromkeys(report.faulty_advice)))


def _cores() -> int:
    """A container may be allowed fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def _progress_shown() -> Iterator[Callable[[Progress], None]]:
    shown = ""

    def show(progress: Progress) -> None:
        nonlocal shown
        if sys.stderr.isatty() and (line := progress_line(progress)) != shown:
            click.echo("\r" + line.ljust(len(shown)), err=True, nl=False)
            shown = line

    try:
        yield show
    except KeyboardInterrupt:
        raise Refusal("Stopped. The next scan goes on from here.") from None
    finally:
        if shown:
            click.echo("\r" + " " * len(shown + "^C") + "\r", err=True, nl=False)


def _advised(call: Invocation, scan: Scan, paths: tuple[Path, ...]) -> ScanReport | None:
    """None after a dry run, which prints the prompts."""
    from lessonloop.core.advisor.advisor import require_advisor
    from lessonloop.core.capture.scan.corrections.advice import CauseSearch
    from lessonloop.core.capture.scan.results import ungrouped_remarks

    advisor = require_advisor(scan.workspace)
    report = scan.of(paths, call.project)
    search = CauseSearch(scan.store, advisor, ungrouped_remarks(scan.store, report.findings, report.projects))
    if scan.dry_run:
        print_unsent(call, advisor, list(search.prompts()))
        return None
    if search.total:
        call.warn(f"Asking {advisor.name}. {_WHAT_IS_SENT} {advisor.destination}")
    for _ in search.steps():
        call.warn(f"{search.done:,} of {search.total:,} remarks asked about")
    report = scan.of(paths, call.project)
    report.faulty_advice = search.problems
    if search.note:
        call.warn(search.note)
    return report
