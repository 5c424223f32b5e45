"""From a bucket's key to its decision, by way of whatever dialog that bucket needs."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from lessonloop.catalog.model import UNNUMBERED, ErrorClass
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.choice import Sorting
from lessonloop.tui.bench import Bench
from lessonloop.tui.classes.joining import USUAL
from lessonloop.tui.widgets.lessons import ADVICE


class Buckets:
    def __init__(self, bench: Bench, redraw: Callable[[], None]) -> None:
        self._bench = bench
        self._redraw = redraw
        self.joining = USUAL

    def send(
        self, lessons: list[Lesson], sorting: Sorting, again: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """The lessons leave the queue at once. If refused they return, and `again` gives typed text back."""
        bench, sitting = self._bench, self._bench.sitting

        def write() -> Decision:
            from lessonloop.core.triage.sorting import sort

            if sorting.bucket != "class":
                return sort(bench.workspace, lessons, sorting)
            from lessonloop.core.triage.advice.agreement import with_suggested

            return sort(
                bench.workspace, lessons, with_suggested(bench.workspace, bench.suggester, lessons, sorting)
            )

        def done(decision: Decision) -> None:
            sitting.written(lessons, bench.workspace.log.version)

        def failed(error: Exception) -> None:
            sitting.put_back(lessons)
            self._redraw()
            if again:
                bench.call_later(again)

        sitting.take(lessons, sorting.bucket)
        self.joining = USUAL
        self._redraw()
        bench.decide(write, done, failed)

    def trash(self, lessons: list[Lesson]) -> None:
        self.send(lessons, Sorting("trash"))

    def attach(self, lessons: list[Lesson], identifier: str) -> None:
        self.send(lessons, replace(self.joining, classes=(identifier,)))

    async def choose_class(self, lessons: list[Lesson]) -> None:
        from lessonloop.tui.classes.picker import ClassPicker

        async def chosen(sorting: Sorting | None) -> None:
            if sorting and UNNUMBERED in sorting.classes:
                self.joining = replace(
                    sorting, classes=tuple(each for each in sorting.classes if each != UNNUMBERED)
                )
                await self._bench.attempt(self.new_class(lessons))
            elif sorting:
                self.send(lessons, sorting)

        await self._bench.push_screen(ClassPicker(lessons[0].text, self.joining, len(lessons)), chosen)

    async def new_class(self, lessons: list[Lesson], typed: ErrorClass | None = None) -> None:
        from lessonloop.core.triage.advice.book import read_book
        from lessonloop.core.triage.founding import draft_from
        from lessonloop.tui.classes.editor import ClassEditor

        joining, self.joining = self.joining, replace(self.joining, classes=())

        def saved(draft: ErrorClass | None) -> None:
            if draft:
                self.send(lessons, replace(joining, new_class=draft), partial(self.new_class, lessons, draft))

        start = typed or draft_from(self._bench.workspace, lessons[0].text)
        book = await asyncio.to_thread(read_book, self._bench.workspace)
        advised = None if typed else book.new_class_for(lesson.text for lesson in lessons)
        editor = ClassEditor(advised.over(start) if advised else start, lessons, unsaved=typed is not None)
        if advised:
            editor.heading += f"  {ADVICE} title, statement and question are advice"
        await self._bench.push_screen(editor, saved)

    async def doctrine(self, lessons: list[Lesson], typed: Sorting | None = None) -> None:
        from lessonloop.tui.doctrine.form import DoctrineForm

        def saved(sorting: Sorting | None) -> None:
            if sorting:
                self.send(lessons, sorting, partial(self.doctrine, lessons, sorting))

        start = typed or replace(self.joining, bucket="doctrine")
        await self._bench.push_screen(DoctrineForm(lessons, start, unsaved=typed is not None), saved)
