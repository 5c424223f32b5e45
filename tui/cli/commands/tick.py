import click

from lessonloop.catalog.errors import Refusal
from lessonloop.core.upkeep.record import read_outcomes
from lessonloop.core.workspace import Workspace
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.command("tick")
@click.option(
    "--force",
    is_flag=True,
    help="Also do what is not due: read every journal, verify every trigger, run the digest.",
)
@common_options
def command(call: Invocation, force: bool) -> None:
    """Run all upkeep that is due: harvest, trigger verification, pending commits, the digest and checks.

    It covers every project. Exits with 1 if a task fails; the others still run.
    """
    from lessonloop.core.upkeep.tick import Busy, tick

    workspace = Workspace()
    try:
        ran = tick(workspace, force=force)
    except Busy as busy:
        call.warn(str(busy))
        call.report([], [])
        return
    outcomes = read_outcomes(workspace) | ran
    data = [
        {
            "task": name,
            "ran": name in ran,
            "ok": not each.problems,
            **each._asdict(),
            "at": each.at.isoformat(),
        }
        for name, each in outcomes.items()
    ]
    lines = (
        line
        for name, each in outcomes.items()
        for line in (
            [
                f"{name:8} {'FAILED, ' * bool(each.problems)}{each.summary}",
                *(f"{'':8} {note}" for note in each.notes),
            ]
            if name in ran
            else [f"{name:8} not due; last run {each.at:%Y-%m-%d %H:%M}"]
        )
    )
    call.report(data, lines)
    if problems := [f"{name}: {problem}" for name, each in ran.items() for problem in each.problems]:
        raise Refusal("\n".join(problems))
