"""The open lessons of all projects. The decision log, not the tick, says what was sorted."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.inbox.lesson import Lesson, stamp, tidy
from lessonloop.core.store.workspace import Project, Workspace

SHORTEST_ID = 4


@dataclass
class Queue:
    lessons: list[Lesson] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What could not be read. It never hides the rest."""


def open_in(workspace: Workspace, project: Project, among: Iterable[str] | None = None) -> list[Lesson]:
    log = workspace.log.refreshed()
    unticked = workspace.inbox(project).unticked(log.reopened, among)
    return [lesson for lesson in unticked if lesson.id not in log.sorted]


def open_lessons(workspace: Workspace, only: str | None = None) -> Queue:
    queue = Queue()
    workspace.log.refreshed()
    for project in workspace.projects(only):
        try:
            queue.lessons += open_in(workspace, project)
            queue.problems += workspace.inbox(project).problems()
        except Refusal as refusal:
            queue.problems.append(str(refusal))
    return queue


def find_lesson(workspace: Workspace, typed_id: str, only: str | None = None) -> Lesson:
    """An open lesson by its id, or by a start of it that fits no other."""
    wanted = typed_id.strip().lower()
    queue = open_lessons(workspace, only)
    found = [
        lesson for lesson in queue.lessons if len(wanted) >= SHORTEST_ID and lesson.id.startswith(wanted)
    ]
    if len(found) > 1:
        raise Refusal(f"{typed_id} fits {len(found)} lessons. Give more of the id.")
    if found:
        return found[0]
    require_unsorted(workspace, wanted)
    raise Refusal(
        " ".join([f"No open lesson has the id {typed_id}. See `lessonloop inbox`.", *queue.problems])
    )


def require_unsorted(workspace: Workspace, lesson_id: str) -> None:
    if decision := workspace.log.refreshed().sorted.get(lesson_id):
        raise Refusal(f"That lesson is already sorted: {decision.summary}.")


def require_open(workspace: Workspace, lessons: list[Lesson]) -> None:
    for name in {lesson.project for lesson in lessons}:
        wanted = [lesson.id for lesson in lessons if lesson.project == name]
        for gone in set(wanted) - {
            lesson.id for lesson in open_in(workspace, workspace.project(name), wanted)
        }:
            require_unsorted(workspace, gone)
            raise Refusal(f"That lesson was edited, ticked or removed in the inbox of {name} meanwhile.")


def add_lesson(workspace: Workspace, project: Project, text: str) -> Lesson:
    inbox, stamped = workspace.inbox(project), stamp("operator")
    inbox.append([(text, stamped)])
    ours = (lesson for lesson in reversed(inbox.read().lessons.values()) if lesson.stamp == stamped)
    added = next((lesson for lesson in ours if lesson.text.split() == tidy(text).split()), None)
    return added or Lesson("", project.name, tidy(text), stamped)
