"""Finding out about the lesson under the cursor, off the key's thread."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.tui.bench import Bench

if TYPE_CHECKING:
    from lessonloop.core.triage.advice.book import Book
    from lessonloop.core.triage.insight import Insight

# The lesson is drawn first. While a key is held down, lessons go by faster than anyone reads suggestions.
MATCH_DELAY, KEY_REPEAT = 0.01, 0.05


class Lookup:
    def __init__(
        self, bench: Bench, learned: Callable[[], object], book_changed: Callable[[], object]
    ) -> None:
        self._bench = bench
        self._on_learned = learned
        self._on_book_changed = book_changed
        self._insight: Insight | None = None
        self._asked: object = None
        self._asked_at = 0.0
        self.book: Book | None = None
        """The advice on all lessons, as last read."""

    @property
    def insight(self) -> "Insight | None":
        """None until it is there for the very lessons that a key would act on."""
        known, sitting = self._insight, self._bench.sitting
        if known and sitting.current and known.lesson.id == sitting.current.id:
            return known if [each.id for each in known.marked] == list(sitting.marked) else None
        return None

    def ask_about(self, lesson: Lesson, marked: list[Lesson]) -> None:
        overview = self._bench.overview
        if overview.fingerprint is None:
            return  # The catalog has not been read yet.
        asked = (lesson.id, marked, overview.catalog, self._bench.sitting.left)
        is_behind = self.insight is not None and self.insight.log_version < overview.log_version
        if asked != self._asked or is_behind:
            delay = KEY_REPEAT if time.monotonic() - self._asked_at < KEY_REPEAT else MATCH_DELAY
            self._asked, self._asked_at = asked, time.monotonic()
            self._bench.background.read(
                "insight", partial(self._find_out, lesson, marked), self._learned, delay=delay
            )

    def ask_again(self) -> None:
        """At the next drawing. What is known stays in sight until then."""
        self._asked = None

    def _find_out(self, lesson: Lesson, marked: list[Lesson]) -> "Insight":
        from lessonloop.core.triage.insight import insight_into

        bench = self._bench
        return insight_into(bench.workspace, bench.suggester, lesson, marked, bench.sitting.open[:])

    def _learned(self, insight: "Insight") -> None:
        self._insight = insight
        book = insight.book if insight.book.advice else None
        if book is not self.book:
            self.book = book
            self._on_book_changed()
        self._on_learned()
