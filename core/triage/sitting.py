"""One sitting at the inbox: what is shown, marked and skipped, and how far the operator has come."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lessonloop.core.store.inbox.lesson import Lesson


class Sitting:
    def __init__(self, project: str | None = None) -> None:
        self.project = project
        self.open: list[Lesson] = []
        """Whatever the filters are."""
        self.shown: list[Lesson] = []
        self.cursor = 0
        self.marked: dict[str, Lesson] = {}
        self.skipped: dict[str, None] = {}
        self._on_disk: Sequence[Lesson] = ()
        self._found: list[str] | None = None
        self._buckets: dict[str, str] = {}
        self._leaving: dict[str, int | None] = {}
        """Lessons that were sorted but may still be read as open, with the log version that settles it."""

    @property
    def current(self) -> Lesson | None:
        return self.shown[self.cursor] if self.shown else None

    @property
    def targets(self) -> list[Lesson]:
        """What a bucket's key acts on: the marked lessons, or else the one under the cursor."""
        return list(self.marked.values()) or self.shown[self.cursor : self.cursor + 1]

    @property
    def left(self) -> int:
        return len(self.open)

    @property
    def tally(self) -> Counter[str]:
        return Counter(self._buckets.values())

    @property
    def is_filtered(self) -> bool:
        return self.project is not None or self._found is not None

    def load(self, lessons: Sequence[Lesson], log_version: int) -> None:
        """Takes in what is open on disk. The cursor stays on its lesson."""
        self._on_disk = lessons
        still_open = {lesson.id for lesson in lessons if lesson.id in self._buckets}
        self._leaving = {
            each: settled
            for each, settled in self._leaving.items()
            if each in still_open and (settled is None or settled > log_version)
        }
        for undone in still_open - self._leaving.keys():
            del self._buckets[undone]
        self._reopen()

    def _reopen(self) -> None:
        lessons = [each for each in self._on_disk if each.id not in self._leaving]
        if lessons != self.open:
            self.open = lessons
            self._arrange()

    def show_project(self, project: str | None) -> None:
        self.project = project
        self._arrange()

    def show_found(self, ids: list[str] | None) -> None:
        """Only the lessons that a search found, in its order; None for all."""
        self._found = ids
        self._arrange()

    def _arrange(self) -> None:
        ahead = self.shown[self.cursor :]
        lessons = {each.id: each for each in self.open if self.project in (None, each.project)}
        if self._found is not None:
            lessons = {each: lessons[each] for each in self._found if each in lessons}
        # A key must never act on a marked lesson that is out of sight.
        self.marked = {each: lessons[each] for each in self.marked if each in lessons}
        last = [lessons.pop(each) for each in self.skipped if each in lessons]
        self.shown = [*lessons.values(), *last]
        places = {lesson.id: place for place, lesson in enumerate(self.shown)}
        self.move_to(next((places[each.id] for each in ahead if each.id in places), self.cursor))

    def move_to(self, place: int) -> None:
        self.cursor = max(0, min(place, len(self.shown) - 1))

    def select(self, lesson_id: str) -> None:
        self.move_to(
            next((place for place, each in enumerate(self.shown) if each.id == lesson_id), self.cursor)
        )

    def toggle(self, lessons: Iterable[Lesson]) -> None:
        """Marks those of `lessons` that are shown; if all are marked already, unmarks them."""
        in_sight = {lesson.id for lesson in self.shown}
        wanted = {lesson.id: lesson for lesson in lessons if lesson.id in in_sight}
        if wanted.keys() <= self.marked.keys():
            self.marked = {each: lesson for each, lesson in self.marked.items() if each not in wanted}
        else:
            self.marked |= wanted

    def skip(self) -> None:
        """Sends the targets to the end of the queue, for this sitting."""
        lessons = self.targets
        self._remove(lessons)
        for lesson in lessons:
            self.skipped.pop(lesson.id, None)
            self.skipped[lesson.id] = None
        self.shown += lessons

    def take(self, lessons: Sequence[Lesson], bucket: str) -> None:
        """Takes lessons off the queue at once, while their decision is still being written."""
        for lesson in lessons:
            self._leaving[lesson.id] = None
            self._buckets[lesson.id] = bucket
        if len(lessons) == 1 and lessons[0] in self.open:
            self.open.remove(lessons[0])
        else:
            self.open = [each for each in self.open if each.id not in self._leaving]
        self._remove(lessons)

    def _remove(self, lessons: Sequence[Lesson]) -> None:
        gone = {lesson.id for lesson in lessons}
        self.marked = {each: lesson for each, lesson in self.marked.items() if each not in gone}
        if list(lessons) == [self.current]:
            del self.shown[self.cursor]
        else:
            self.cursor -= sum(lesson.id in gone for lesson in self.shown[: self.cursor])
            self.shown = [lesson for lesson in self.shown if lesson.id not in gone]
        self.move_to(self.cursor)

    def written(self, lessons: Sequence[Lesson], log_version: int) -> None:
        self._leaving |= {lesson.id: log_version for lesson in lessons if lesson.id in self._leaving}

    def put_back(self, lessons: Sequence[Lesson]) -> None:
        """For lessons whose decision was refused."""
        for lesson in lessons:
            self._leaving.pop(lesson.id, None)
            self._buckets.pop(lesson.id, None)
        self._reopen()
