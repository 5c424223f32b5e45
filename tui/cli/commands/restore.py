import click

from lessonloop.tui.cli.invocation import Invocation, home_options


@click.command("restore")
@click.argument("numbers", metavar="[NUMBER]...", type=click.IntRange(1), nargs=-1)
@click.option("--give-up", is_flag=True, help="Leave the files as they are, and stop reporting these.")
@home_options
def command(call: Invocation, numbers: tuple[int, ...], give_up: bool) -> None:
    """Write again the decisions that git took out of the files.

    A stash, a checkout or a rebase can remove a journal entry, a rule or a change to a class, or bring back
    one that you undid. `doctor` names those decisions. With no NUMBER, all are restored.
    """
    from lessonloop.core.store.decisions import lost
    from lessonloop.core.triage.restore import restore

    if give_up:
        done = lost.give_up(call.workspace, numbers)
        call.report({"given_up": done}, [f"No longer reported: {', '.join(map(str, done))}."])
    else:
        call.report_decision(restore(call.workspace, numbers))
