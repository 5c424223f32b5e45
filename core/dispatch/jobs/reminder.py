"""One line with each prompt: how many of the project's lessons wait to be sorted."""

from lessonloop.core.config import Setting
from lessonloop.core.dispatch.context import Context
from lessonloop.core.inbox.queue import open_in

REMINDER = Setting(
    "reminder", True, "With each prompt, tell the agent of unsorted lessons and of overdue or failed upkeep."
)


def run(context: Context) -> None:
    if not context.setting(REMINDER):
        return
    workspace, project = context.workspace, context.project
    if count := len(open_in(workspace, project)):
        waiting = "1 unsorted lesson" if count == 1 else f"{count} unsorted lessons"
        where = "unregistered folders" if project == workspace.unregistered else project.name
        context.answer.notes.append(
            f"lessonloop: {waiting} in the inbox of {where}; the operator sorts with `lessonloop`."
        )
