from collections.abc import Iterator

import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.guard.checks import listing
from lessonloop.core.guard.checks.listing import Check
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import classes_argument


@click.group("checks")
@common_options
def command(call: Invocation) -> None:
    """List, trust and run your own scripts that act as triggers."""


def _describe(check: Check) -> dict[str, object]:
    return {
        "id": check.owner.id,
        "trigger": check.index + 1,
        "project": check.project or None,
        "on": check.trigger["on"],
        "check": check.trigger["check"],
        "program": check.program.argv[0] if check.program else None,
        "scripts": check.program.scripts if check.program else {},
        "state": check.state,
    }


def _lines(checks: list[Check]) -> Iterator[str]:
    for same in listing.alike(checks):
        yield f"{same[0].owner.id}  trigger {same[0].index + 1}  {same[0].state}"
        yield from (f"  {label:8} {text}" for label, text in listing.facts_of(same))


def _chosen(call: Invocation, ids: tuple[str, ...]) -> list[Check]:
    checks = listing.checks_in(call.workspace, ids, call.project)
    if ids and not checks:
        raise Refusal(f"{', '.join(ids)} has no valid check{f' in {call.project}' if call.project else ''}.")
    return checks


@command.command("list")
@classes_argument
@common_options
def list_(call: Invocation, ids: tuple[str, ...]) -> None:
    """Show each check's command and scripts, and where it is trusted. Nothing is run."""
    checks = _chosen(call, ids)
    call.report(list(map(_describe, checks)), _lines(checks) if checks else ["No class has a check."])


@command.command()
@classes_argument
@click.option("--revoke", is_flag=True, help="Take the trust back.")
@click.option("--yes", is_flag=True, help="Do not ask, even in a terminal.")
@common_options
def trust(call: Invocation, ids: tuple[str, ...], revoke: bool, yes: bool) -> None:
    """Let the checks of these classes, or of all, run on this machine.

    Trust covers the exact command and the contents of its scripts, and ends when either changes.
    In a terminal it shows them and asks first. Exits with 1 if a check's program or script is missing.
    """
    checks = _chosen(call, ids)
    waiting = [check for check in checks if check.waits]
    if revoke:
        listing.distrust_checks(call.workspace, checks)
    elif waiting:
        if call.may_ask and not yes:
            call.warn(*_lines(waiting))
            if not click.confirm("Let these run on this machine, with your rights?", err=True):
                raise Refusal("Nothing was trusted.")
        listing.trust_checks(call.workspace, waiting)
    after = _chosen(call, ids)
    call.report(list(map(_describe, after)), _lines(after) if after else ["No class has a check."])
    if missing := [check for check in after if check.state == "missing" and not revoke]:
        raise Refusal(" ".join(dict.fromkeys(f"The check of {c.owner.id} {c.why_idle}." for c in missing)))


@command.command()
@classes_argument
@common_options
def run(call: Invocation, ids: tuple[str, ...]) -> None:
    """Run the trusted checks now, in each of their projects.

    They get nothing on standard input.
    A check that turns red becomes one lesson. Exits with 1 if any is red, crashed or could not run.
    """
    from lessonloop.core.guard.checks.scheduled import run_checks

    results = run_checks(call.workspace, _chosen(call, ids))
    call.report(
        [
            _describe(each.check)
            | {"ok": each.ok, "state": each.state, "output": each.output, "problem": each.problem or None}
            for each in results
        ],
        map(str, results) if results else ["No class has a check."],
    )
    if bad := dict.fromkeys(f"{each.check.owner.id} ({each.state})" for each in results if not each.ok):
        waits = any(each.check.waits for each in results)
        raise Refusal(f"Not green: {', '.join(bad)}.{' See `lessonloop checks trust`.' if waits else ''}")
