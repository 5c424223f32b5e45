import click

from lessonloop.tui.cli.invocation import Invocation, common_options


@click.command("stats")
@common_options
def command(call: Invocation) -> None:
    """Show whether measures hold, and what needs attention.

    With --project, only its incidents count.
    """
    from lessonloop.core.health.stats import read_stats
    from lessonloop.core.health.wording import caveats
    from lessonloop.tui.cli.stats import described, lines

    stats = read_stats(call.workspace, call.project)
    call.report(described(stats), lines(stats))
    call.warn(*caveats(stats))
