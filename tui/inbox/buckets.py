"""From a bucket's key to its decision, by way of whatever dialog that bucket needs."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from lessonloop.catalog.model import UNNUMBERED, ErrorClass
from lessonloop.core.store.decision_log import Decision
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.choice import Sorting, Way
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
            if sorting.new_class and (finding := bench.overview.findings.get(lessons[0].id)):
                from lessonloop.tui.inbox.afterwards import Afterwards

                Afterwards(bench, decision.classes[0], sorting, finding).begin()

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

        await self._bench.push_screen(ClassPicker(lessons[0], self.joining, len(lessons)), chosen)

    async def new_class(self, lessons: list[Lesson], typed: ErrorClass | None = None) -> None:
        from lessonloop.core.triage.advice.book import read_book
        from lessonloop.core.triage.founding import draft_from
        from lessonloop.tui.classes.editor import ClassEditor

        joining, self.joining = self.joining, replace(self.joining, classes=())

        async def saved(draft: ErrorClass | None) -> None:
            if draft:
                again = partial(self.new_class, lessons, draft)
                await self._offer_correction(lessons, replace(joining, new_class=draft), again)

        start = typed or draft_from(self._bench.workspace, lessons[0])
        book = await asyncio.to_thread(read_book, self._bench.workspace)
        advised = (
            None if typed or lessons[0].is_finding else book.new_class_for(lesson.text for lesson in lessons)
        )
        editor = ClassEditor(advised.over(start) if advised else start, lessons, unsaved=typed is not None)
        if advised:
            editor.heading += f"  {ADVICE} title, statement and question are advice"
        await self._bench.push_screen(editor, saved)

    async def _offer_correction(
        self, lessons: list[Lesson], sorting: Sorting, again: Callable[[], Awaitable[None]]
    ) -> None:
        """Once the finding is sorted, its faulty instruction would be out of sight for good."""
        from lessonloop.core.triage.prevention import ways_for

        def answered(chosen: Sorting | None) -> None:
            self.send(lessons, replace(sorting, correction=chosen.correction if chosen else None), again)

        finding = self._bench.overview.findings.get(lessons[0].id)
        if finding and "instruction" in ways_for(self._bench.workspace, finding):
            from lessonloop.tui.inbox.prevent import PreventForm

            form = PreventForm(finding, lessons[0], ["instruction"], sorting.new_class)
            await self._bench.push_screen(form, answered)
        else:
            answered(None)

    async def prevent(self, lesson: Lesson, finding: Finding, typed: dict[Way, str] | None = None) -> None:
        from lessonloop.core.triage.prevention import advised_way, ways_for
        from lessonloop.tui.inbox.prevent import PreventForm

        def answered(sorting: Sorting | None) -> None:
            if sorting:
                texts = (
                    {form.way: form.texts[form.way].value} if form.is_dirty and form.way in form.texts else {}
                )
                self.send([lesson], sorting, partial(self.prevent, lesson, finding, texts) if texts else None)

        workspace = self._bench.workspace
        ways = ways_for(workspace, finding) or [advised_way(workspace, finding)]
        form = PreventForm(finding, lesson, ways, typed=typed)
        await self._bench.push_screen(form, answered)

    async def doctrine(self, lessons: list[Lesson], typed: Sorting | None = None) -> None:
        from lessonloop.core.triage.seen_projects import register_seen, with_known_projects
        from lessonloop.tui.doctrine.form import DoctrineForm

        def saved(sorting: Sorting | None) -> None:
            if sorting:
                self.send(lessons, sorting, partial(self.doctrine, lessons, sorting))

        workspace, finding = self._bench.workspace, self._bench.overview.findings.get(lessons[0].id)
        start = typed or replace(self.joining, bucket="doctrine")
        if finding and not typed:
            # The dialog previews the journal's entry and the notices, and both need their projects.
            register_seen(workspace, finding.projects)
            start = replace(
                start, to=tuple(each for each in finding.projects[1:] if workspace.find_project(each))
            )
        await self._bench.push_screen(
            DoctrineForm(with_known_projects(workspace, lessons), start, unsaved=typed is not None), saved
        )
