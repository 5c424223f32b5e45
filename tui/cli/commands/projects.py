import click

from lessonloop.core.store.projects import forget
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.command("projects")
@click.option("--forget", "unwanted", metavar="NAME", help="Take a project off the list. Its files stay.")
@common_options
def command(call: Invocation, unwanted: str | None) -> None:
    """List the projects and their folders."""
    if unwanted is not None:
        forget(call.workspace, unwanted)
    projects = call.workspace.projects(call.project if unwanted is None else None)
    if not projects:
        call.warn("No project is registered. Run `lessonloop init` in a project's folder.")
    call.report(
        [
            {"name": each.name, "folder": str(each.folder), "missing": not each.folder.is_dir()}
            for each in projects
        ],
        (f"{each.name}  {each.folder}{'' if each.folder.is_dir() else '  (missing)'}" for each in projects),
    )
