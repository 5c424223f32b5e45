import click

from lessonloop.core.clients import NAMES
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import one_of


@click.command("stats")
@click.option("--client", type=one_of(NAMES), help="Observe only this client's conversations.")
@click.option("--markdown", is_flag=True, help="Print a page to show a team.")
@common_options
def command(call: Invocation, client: str | None, markdown: bool) -> None:
    """Show which mistakes stopped, and what needs attention.

    The verdicts are as of the last scan. With --project, only its incidents and conversations count.
    """
    from lessonloop.core.health.markdown import markdown_page
    from lessonloop.core.health.stats import read_stats
    from lessonloop.core.health.wording import caveats
    from lessonloop.tui.cli.stats import described, lines

    if markdown and call.as_json:
        raise click.UsageError("Give --markdown or --json, not both.")
    stats = read_stats(call.workspace, call.project, client)
    call.report(described(stats), markdown_page(stats).splitlines() if markdown else lines(stats))
    call.warn(*caveats(stats))
