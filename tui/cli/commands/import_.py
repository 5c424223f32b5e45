from pathlib import Path

import click

from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.wording import counted
from lessonloop.core.store.projects import project_to_write
from lessonloop.tui.cli.invocation import Invocation, common_options
from lessonloop.tui.cli.parameters import PATH


@click.command("import")
@click.argument("path", type=PATH)
@click.option(
    "--dry-run", is_flag=True, help="List what would be added and all that is skipped. Write nothing."
)
@common_options
def command(call: Invocation, path: Path, dry_run: bool) -> None:
    """Put the lessons of a file or folder in the project's inbox.

    Reads Markdown of any layout, incident journals, `.learnings/`, Claude Code's auto memory and
    claude-reflect's queue. A second import adds only what is new.
    """
    from lessonloop.core.capture.importing.batch import carry_out, preview
    from lessonloop.core.capture.importing.wording import skips

    workspace = call.workspace
    needs_none = dry_run and call.project is None
    project = workspace.project_at(Path.cwd()) if needs_none else project_to_write(workspace, call.project)
    batch = preview(workspace, project, path)
    ids = [None] * len(batch.lessons) if dry_run else [each.id for each in carry_out(workspace, batch)]
    for reason, places in skips(batch, every=dry_run):
        call.warn(reason, *(f"  {place}" for place in places))
    rows = [
        {
            "id": identifier,
            "project": project.name if project else None,
            "text": lesson.text,
            "date": lesson.day.isoformat() if lesson.day else None,
            "file": str(file),
            "line": lesson.line,
        }
        for identifier, (file, lesson) in zip(ids, batch.lessons, strict=True)
    ]
    openings = (lesson.text.partition("\n\n")[0].replace("\n", " · ") for _, lesson in batch.lessons)
    listed = (
        f"{row['date'] or '':10}  {shorten(text, 100)}" for row, text in zip(rows, openings, strict=True)
    )
    many = f"{counted(len(rows), 'lesson')}{f' to {project.name}' if project else ''}"
    if not rows:
        call.report(rows, [f"No new lessons in {path}."])
    else:
        call.report(rows, [*listed, f"Would add {many}."] if dry_run else [f"Added {many}."])
