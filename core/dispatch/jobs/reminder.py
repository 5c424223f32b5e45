"""One line with each prompt: how many lessons wait, and whether upkeep is overdue or has failed."""

from lessonloop.catalog.wording import counted
from lessonloop.core.session.context import Context
from lessonloop.core.session.job_settings import REMINDER
from lessonloop.core.store.open_lessons import waiting_in
from lessonloop.core.store.upkeep_record import standing


def run(context: Context) -> None:
    if not context.setting(REMINDER):
        return
    said = []
    for part in (_waiting, _upkeep):
        # An inbox that cannot be read is the likeliest cause of failed upkeep, and must not hide it.
        try:
            said += part(context)
        except Exception as error:
            context.fault("reminder", error)
    if said:
        context.answer.notes.append("lessonloop: " + " Also, ".join(said))


def _upkeep(context: Context) -> list[str]:
    words = standing(context.workspace).words
    return [f"{words}; the operator runs it with `lessonloop tick`."] if words else []


def _waiting(context: Context) -> list[str]:
    workspace, project = context.workspace, context.project
    if not (count := waiting_in(workspace, project).total):
        return []
    waiting = counted(count, "unsorted lesson")
    where = "unregistered folders" if project == workspace.unregistered else project.name
    return [f"{waiting} in the inbox of {where}; the operator sorts with `lessonloop`."]
