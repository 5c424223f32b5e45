"""`trigger backtest`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from lessonloop.catalog.document import Catalog
from lessonloop.core.guard.backtest.report import Report
from lessonloop.core.guard.backtest.run import backtest as run_backtest
from lessonloop.core.guard.backtest.wording import as_json, rate_sentence, summary_lines
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import classes_option, files_argument


@click.command("backtest")
@files_argument
@classes_option("Only this class.")
@common_options
def backtest(call: Invocation, files: tuple[Path, ...], classes: tuple[str, ...]) -> None:
    """Replay past calls through the triggers.

    It shows how often each would fire, and how those calls ended.

    Reads your own agents' transcripts, or each FILE: a transcript, JSON Lines of
    {"command": ...}, or a folder of either. Nothing is run and nothing is written.
    """
    catalog = call.workspace.catalog()
    chosen = list(dict.fromkeys(map(catalog.get, classes))) or catalog.classes
    with click.progressbar(
        length=100, label="Replaying", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        report = run_backtest(
            call.workspace,
            chosen,
            files,
            project=call.project,
            progress=lambda done, total: bar.update(100 * done // max(1, total) - bar.pos),
        )
    call.warn(*report.problems)
    call.report(as_json(report), _lines(report, catalog))


def _lines(report: Report, catalog: Catalog) -> Iterator[str]:
    titles = {known.id: known.title for known in catalog.classes}
    if not report.classes:
        yield "No class has a trigger yet. `lessonloop init --starter` adds some that do."
    for result in report.classes if report.conversations else []:
        yield f"{result.id}  {titles[result.id]}"
        for trigger in result.triggers:
            yield f"  {trigger.index + 1}. {trigger.mode} on {trigger.on}: {rate_sentence(trigger)}"
            yield from (f"       {sample}" for sample in trigger.samples)
        yield ""
    yield from summary_lines(report)
