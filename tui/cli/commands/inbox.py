import click

from lessonloop.catalog.markdown import one_line
from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.tui.cli.invocation import Invocation, common_options


@click.command("inbox")
@common_options
def command(call: Invocation) -> None:
    """List the open lessons."""
    queue = open_lessons(call.workspace, call.project)
    call.warn(*queue.problems)
    if not (queue.lessons or call.as_json):
        call.warn("No open lessons.")
    call.report(
        [
            {"id": each.id, "project": each.project, "text": each.text, "date": each.date and str(each.date)}
            for each in queue.lessons
        ],
        (f"{each.id}  {each.project}  {one_line(each.text)}" for each in queue.lessons),
    )
    if queue.problems and not queue.lessons:
        raise click.exceptions.Exit(1)
