"""`claims condense`, `claims ledger` and `claims dismiss`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import one_of

if TYPE_CHECKING:
    from lessonloop.core.capture.ledger import Entry


@click.command()
@common_options
def condense(call: Invocation) -> None:
    """Group the last week's contradicted claims. One that repeats becomes an inbox lesson."""
    from lessonloop.core.capture.ledger.condense import condense as condense_ledgers

    digest = condense_ledgers(call.workspace, call.project)
    call.report(digest.as_json(), digest.lines())
    if digest.problems:
        raise Refusal("\n".join(digest.problems))


@click.command()
@click.option("--verdict", type=one_of(("confirmed", "contradicted", "false-alarm")), help="Only these.")
@click.option("--agent", default="", metavar="NAME", help="Only this agent's: `main`, or a subagent's id.")
@click.option("--limit", metavar="N", type=click.IntRange(0), default=50, help="List at most N. Default: 50.")
@click.option("--all", "show_all", is_flag=True, help="List them all.")
@common_options
def ledger(call: Invocation, verdict: str | None, agent: str, limit: int, show_all: bool) -> None:
    """List recorded claims with their evidence, the latest first."""
    from lessonloop.core.capture.ledger.browsing import Browser, Filter

    browser = Browser(call.workspace)
    listing = browser.listing(Filter(call.project or "", agent, (verdict or "").replace("-", " ")))
    call.warn(*listing.remarks)
    shown = listing.entries[: None if show_all else limit]
    if len(shown) < len(listing.entries):
        call.warn(f"The latest {len(shown):,} of {len(listing.entries):,}. `--all` lists all.")
    rows = [_described(entry) for entry in shown]
    call.report(rows, _lines(rows))


@click.command()
@click.argument("entry_id", metavar="ID")
@click.option("--undo", is_flag=True, help="Take the mark back.")
@common_options
def dismiss(call: Invocation, entry_id: str, undo: bool) -> None:
    """Mark a contradicted claim as a false alarm. ID is from `claims ledger`; its start is enough."""
    from lessonloop.core.capture.ledger import mark_false_alarm
    from lessonloop.core.capture.ledger.browsing import find_entry

    entry = find_entry(call.workspace, entry_id, call.project)
    if entry.is_win or entry.false_alarm == undo:
        mark_false_alarm(call.workspace.project(entry.project), entry, not undo)
    row = _described(entry._replace(false_alarm=not undo))
    call.report(row, _lines([row]))


def _described(entry: "Entry") -> dict[str, str | None]:
    from lessonloop.core.capture.ledger.patterns import quoted

    return {
        "id": entry.id,
        "project": entry.project,
        "at": entry.at.isoformat() if entry.at else None,
        "agent": entry.agent,
        "kind": entry.kind,
        "verdict": entry.verdict.replace(" ", "-"),
        "claim": quoted(entry.claim, 2000),
        "summary": quoted(entry.gist, 2000),
    }


def _lines(rows: list[dict[str, str | None]]) -> Iterator[str]:
    for row in rows:
        yield "{id}  {day:<10}  {verdict:<12}  {project}  {agent}".format(**row, day=(row["at"] or "")[:10])
        yield from ("  “{claim}”".format(**row), "  {summary}".format(**row))
    if not rows:
        yield "No such claims are recorded. The hook adds them, and so does `lessonloop claims audit`."
