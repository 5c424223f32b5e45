import click

from lessonloop.core.store.open_lessons import add_lesson
from lessonloop.core.store.projects import project_to_write
from lessonloop.tui.cli.invocation import Invocation, common_options, read_input


@click.command("add")
@click.argument("text")
@common_options
def command(call: Invocation, text: str) -> None:
    """Append a lesson to the project's inbox.

    With `-` for TEXT, it is read from standard input. Put `--` before a TEXT that starts with a dash.
    """
    project = project_to_write(call.workspace, call.project)
    lesson = add_lesson(call.workspace, project, read_input() if text == "-" else text)
    call.report(
        [{"id": lesson.id, "project": lesson.project, "text": lesson.text}],
        [f"Added {lesson.id} to {project.name}."],
    )
