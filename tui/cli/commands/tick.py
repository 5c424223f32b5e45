import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.upkeep_record import Outcome, read_outcomes
from lessonloop.tui.cli.invocation import Invocation, home_options


@click.command("tick")
@click.option(
    "--force",
    is_flag=True,
    help="Also do what is not due: read every journal, verify every trigger, run the digest.",
)
@home_options
def command(call: Invocation, force: bool) -> None:
    """Run all upkeep that is due.

    That is harvest, trigger verification, pending commits, the digest and checks, in every project.
    Exits with 1 if a task fails; the others still run.
    """
    from lessonloop.core.upkeep.tick import Busy, tick

    workspace = call.open()
    try:
        ran = tick(workspace, force=force)
    except Busy as busy:
        call.warn(str(busy))
        call.report([], [])
        return
    outcomes = read_outcomes(workspace) | ran
    call.report(
        [_described(name, each, name in ran) for name, each in outcomes.items()],
        (line for name, each in outcomes.items() for line in _lines(name, each, name in ran)),
    )
    if problems := [f"{name}: {problem}" for name, each in ran.items() for problem in each.problems]:
        raise Refusal("\n".join(problems))


def _described(name: str, outcome: Outcome, ran: bool) -> dict[str, object]:
    return {
        "task": name,
        "ran": ran,
        "ok": not outcome.problems,
        **outcome._asdict(),
        "at": outcome.at.isoformat(),
    }


def _lines(name: str, outcome: Outcome, ran: bool) -> list[str]:
    if not ran:
        return [f"{name:8} not due; last run {outcome.at:%Y-%m-%d %H:%M}"]
    failed = "FAILED: " if outcome.problems else ""
    return [f"{name:8} {failed}{outcome.summary}", *(f"{'':8} {note}" for note in outcome.notes)]
