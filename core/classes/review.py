"""All that the operator needs to answer a class's recurrence."""

from dataclasses import dataclass

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.measures import Cell
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.moves import remaining_moves
from lessonloop.core.classes.asking import Asking, asking_of, lesson_of
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.history import Incident, Placed, history_of
from lessonloop.core.classes.measures import allowed_cells
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace


class NothingToAnswer(Refusal):
    """The class has had no recurrence since its last measure."""


@dataclass(frozen=True)
class Review:
    error_class: ErrorClass
    incident: Incident
    failed: Placed
    lesson: Lesson | None
    asking: Asking
    moves: dict[str, list[Cell]]

    @property
    def may_have_missed(self) -> bool:
        """Whether there is a conversation in which to look for a call that a trigger missed."""
        in_conversation = bool(self.lesson and self.lesson.detail("session"))
        return in_conversation and self.asking.verdict in ("missed", "unknown")


def review_of(workspace: Workspace, typed_id: str) -> Review:
    catalog = workspace.catalog()
    error_class = catalog.get(typed_id)
    history = history_of(error_class, Dates(workspace, catalog))
    incident, failed = history.unanswered, history.failed
    if error_class.status == "RETIRED" or not (incident and failed):
        raise NothingToAnswer(f"{error_class.id} has no recurrence that waits for an answer.")
    lesson = lesson_of(workspace, incident.keys)
    moves = {
        name: allowed_cells(error_class, cells) for name, cells in remaining_moves(failed.measure).items()
    }
    return Review(error_class, incident, failed, lesson, asking_of(workspace, error_class, lesson), moves)
