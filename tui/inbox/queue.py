"""The Inbox's list: moving, filtering, marking and skipping. Nothing here sorts a lesson."""

from collections import Counter

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.sitting import Sitting
from lessonloop.tui.actions.action import Action
from lessonloop.tui.inbox import views
from lessonloop.tui.page import Page
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.canvas import lines_of
from lessonloop.tui.widgets.ink import Block, Piece, Spread, ink
from lessonloop.tui.widgets.rows import Rows


class QueuePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.queue: Rows[Lesson] = Rows(
            self._row, self._moved, look_of=self._look, id="list", classes="framed"
        )
        self._searched: tuple[str, object] = ("", None)
        self._name_width = 0

    def show_lesson(self) -> None:
        """Draws what stands beside the list."""
        raise NotImplementedError

    def tag_of(self, lesson: Lesson) -> tuple[str, str]:
        """For the end of the lesson's row, with its tone."""
        raise NotImplementedError

    @property
    def activity(self) -> Piece:
        """For the foot of the list."""
        raise NotImplementedError

    @property
    def sitting(self) -> Sitting:
        return self.bench.sitting

    def _row(self, lesson: Lesson) -> list[Block]:
        row, tag = views.queue_row(lesson, self.sitting, self._name_width), ink(self.tag_of(lesson))
        if self.queue.row_height == 1:
            return [Spread(ink(row.label, row.body), tag)]
        width = self.queue.drawing_room - tag.cell_len - 2
        first, *rest = lines_of(row._replace(most_lines=self.queue.row_height), width, self.app.console)
        return [Spread(first, tag), *rest]

    def _look(self, lesson: Lesson) -> object:
        return (
            lesson,
            lesson.id in self.sitting.marked,
            lesson.id in self.sitting.skipped,
            self._name_width,
            self.queue.row_height,
            self.tag_of(lesson),
        )

    def _moved(self) -> None:
        self.sitting.move_to(self.queue.cursor)
        self.show_lesson()

    def redraw(self) -> None:
        sitting = self.sitting
        # Beside the details the list is narrow and tall, so a row may take two lines.
        self.queue.row_height = 2 if self.is_roomy else 1
        overview = self.bench.overview
        names = {each.name for each in overview.projects} | {
            each.project for each in overview.findings.values()
        }
        # With one project its name tells nothing.
        self._name_width = min(14, max(map(len, names))) if len(names) > 1 else 0
        self.queue.show(sitting.shown, sitting.cursor)
        count = f" · {len(sitting.shown):,} of {sitting.left:,}" if sitting.is_filtered else ""
        marked = f"{len(sitting.marked):,} marked" if sitting.marked else ""
        foot = ink("  ").join(filter(None, [ink(self.activity), ink((marked, "key"))]))
        title = ink(sitting.project or "All projects", count)
        if (
            overview.findings
            and not sitting.is_filtered
            and any(each.is_finding for each in sitting.shown[:20])
        ):
            title = ink(title, (" · your agent's mistakes, the costliest first", "muted"))
        self.queue.caption(title, foot)
        self.query_one("#tabs").refresh()
        self.show_lesson()
        self.searched()

    @property
    def _current(self) -> Lesson:
        if self.sitting.current is None:
            raise Refusal("There is no open lesson here.")
        return self.sitting.current

    @property
    def _targets(self) -> list[Lesson]:
        return self.sitting.targets or [self._current]

    def searched(self) -> None:
        query, lessons = self.query_text, self.bench.overview.lessons
        asked = (query, self.bench.overview.fingerprint if query else None)
        if asked == self._searched:
            return
        is_new, self._searched = asked[0] != self._searched[0], asked

        def search() -> list[str] | None:
            from lessonloop.tui.dialogs.picker import matching

            found = matching(query, lessons, lambda lesson: f"{lesson.title} {lesson.text} {lesson.project}")
            return [lesson.id for lesson in found] if query else None

        def show(ids: list[str] | None) -> None:
            self.sitting.show_found(ids)
            if query and is_new:
                self.sitting.move_to(0)
            self.redraw()

        self.bench.background.read("search", search, show)

    async def perform(self, action: Action, key_index: int = 0) -> None:
        # A bucket's key must act on what the filter shows, not on what it is about to hide.
        if action.scope == "inbox":
            await self.bench.background.finished("search")
        await super().perform(action, key_index)

    def action_skip(self) -> None:
        self.bench.say((f"» {counted(len(self._targets), 'lesson')} moved to the end", "muted"))
        self.sitting.skip()
        self.redraw()

    def action_mark(self) -> None:
        self.sitting.toggle([self._current])
        self.sitting.move_to(self.sitting.cursor + 1)
        self.redraw()

    def action_mark_all(self) -> None:
        self.sitting.toggle(self.sitting.shown)
        self.redraw()

    async def action_project(self) -> None:
        from lessonloop.tui.dialogs.picker import Picker

        counts = Counter(lesson.project for lesson in self.sitting.open)
        everything = "All projects"

        def draw(name: str) -> list[Block]:
            tone, count = (
                ("strong", counts.total()) if name == everything else (project_tone(name), counts[name])
            )
            return [Spread(ink((name, tone)), ink((f"{count:,} open", "muted")))]

        def chosen(name: str | None) -> None:
            if name:
                self.sitting.show_project(None if name == everything else name)
                self.redraw()

        names = list(
            dict.fromkeys([everything, *(each.name for each in self.bench.overview.projects), *counts])
        )
        await self.app.push_screen(Picker("Show lessons of", names, draw, str), chosen)

    async def action_clear(self) -> None:
        if self.sitting.marked:
            self.sitting.marked.clear()
        elif self.query_text:
            await self.action_clear_search()
        else:
            self.sitting.show_project(None)
        self.redraw()
