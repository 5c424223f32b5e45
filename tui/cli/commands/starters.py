from pathlib import Path

import click

from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import PATH


@click.command("starters")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--accept", is_flag=True, help="Add or update them. With no NAME, noisy new ones are left out.")
@click.option("--decline", is_flag=True, help="Keep your version, and do not offer its update again.")
@click.option(
    "--history",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="Try them on this, not on your transcripts. Repeatable.",
)
@common_options
def command(
    call: Invocation, names: tuple[str, ...], accept: bool, decline: bool, history: tuple[Path, ...]
) -> None:
    """Show the starter classes that can be added or updated.

    Each comes with how often it would have spoken in your past conversations, and an update with its diff.
    What you changed in a class is kept.
    """
    if accept and decline:
        raise click.UsageError("Give only one of --accept, --decline.")
    from lessonloop.tui.cli import starters

    starters.run(call, names, accept, decline, history)
