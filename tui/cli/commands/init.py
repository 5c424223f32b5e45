from pathlib import Path

import click

from lessonloop.core.projects import register
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.command("init")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--name", help="Letters, digits, `.`, `_` and `-`. Default: the folder's name, made unique.")
@common_options
def command(call: Invocation, folder: Path, name: str | None) -> None:
    """Register a folder as a project."""
    project = register(call.workspace, folder, name)
    inbox = call.workspace.inbox(project).path
    call.report(
        {"name": project.name, "folder": str(project.folder), "inbox": str(inbox)},
        [f"{project.name} is registered. Its inbox is {inbox}"],
    )
