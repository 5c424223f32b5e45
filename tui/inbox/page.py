"""The Inbox: the queue, the lesson under the cursor, and the classes it may join."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical

from lessonloop.catalog.errors import Refusal
from lessonloop.core.inbox.lesson import Lesson
from lessonloop.core.inbox.sitting import Sitting
from lessonloop.tui.actions.action import Action
from lessonloop.tui.inbox import views
from lessonloop.tui.inbox.buckets import Buckets
from lessonloop.tui.inbox.joining import joining_caption, next_kind, next_role
from lessonloop.tui.inbox.suggestions import Suggestions
from lessonloop.tui.page import Page
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import Block, Spread, counted, ink
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from lessonloop.core.insight import Insight

# While a key is held down, lessons go by faster than anyone reads their suggestions.
MATCH_DELAY = 0.04


class InboxPage(Page):
    NAME = "inbox"
    SCOPES = ("inbox", "list", "detail")

    def __init__(self) -> None:
        super().__init__()
        self.queue: Rows[Lesson] = Rows(
            self._row, self._moved, look_of=self._look, id="list", classes="framed"
        )
        self.detail = Pane(id="detail", classes="framed")
        self.suggestions = Suggestions(lambda index: self.bench.keymap.nth_key("inbox.attach", index))
        self.buckets = Buckets(self.bench, self.redraw)
        self._insight: Insight | None = None
        self._asked: object = None
        self._searched: tuple[str, object] = ("", None)
        self._name_width = 0

    @property
    def sitting(self) -> Sitting:
        return self.bench.sitting

    def body(self) -> ComposeResult:
        yield self.queue
        with Vertical(id="side"):
            yield self.detail
            yield self.suggestions

    def _row(self, lesson: Lesson) -> list[Block]:
        return views.queue_row(lesson, self.sitting, self._name_width)

    def _look(self, lesson: Lesson) -> object:
        return (
            lesson.id,
            lesson.id in self.sitting.marked,
            lesson.id in self.sitting.skipped,
            self._name_width,
        )

    def _moved(self) -> None:
        self.sitting.move_to(self.queue.cursor)
        self._show_lesson()

    def redraw(self) -> None:
        sitting = self.sitting
        self._name_width = min(14, max((len(each.name) for each in self.bench.overview.projects), default=0))
        self.queue.show(sitting.shown, sitting.cursor)
        count = f" · {len(sitting.shown):,} of {sitting.left:,}" * sitting.is_filtered
        marked = f"{len(sitting.marked):,} marked" * bool(sitting.marked)
        self.queue.caption(ink(sitting.project or "All projects", count), ink((marked, "key")))
        self.query_one("#tabs").refresh()
        self._show_lesson()
        self.searched()

    def _show_lesson(self) -> None:
        lesson, overview = self.sitting.current, self.bench.overview
        if self.suggestions.display != (lesson is not None):
            self.suggestions.display = lesson is not None
        if lesson is None:
            self.detail.caption(ink("What next"))
            self.detail.show(views.what_next(self.sitting, bool(overview.projects), self.key))
            return
        marked = list(self.sitting.marked.values())
        self._ask_about(lesson, marked)
        insight = self.insight
        hits = insight.matches[0].suggestion.words if insight and insight.matches else ()
        source = [str(lesson.date or ""), lesson.detail("source")]
        self.detail.caption(ink("Lesson"), ink(" · ".join(filter(None, [lesson.project, *source]))))
        blocks = list(views.lesson_blocks(lesson.text, hits, roomy=self.detail.size.height > 9))
        self.detail.show(
            [*blocks, *(views.insight_blocks(insight, self.key) if insight else ())], keep_place=bool(insight)
        )
        if insight:
            no_class = ink(
                ("The catalog has no classes yet. ", "muted"), self.key("inbox.new_class"), " founds one."
            )
            self.suggestions.offer(insight.matches, [no_class])
        else:
            self.suggestions.outdate()
        self.suggestions.caption(
            ink("Classes", f" for the {len(marked):,} marked" * bool(marked)),
            joining_caption(self.buckets.joining, self.key, "inbox"),
        )

    def _ask_about(self, lesson: Lesson, marked: list[Lesson]) -> None:
        overview, background = self.bench.overview, self.bench.background
        if overview.fingerprint is None:
            return  # The catalog has not been read yet.
        asked = (lesson.id, marked, overview.catalog, self.sitting.left)
        is_behind = self.insight is not None and self.insight.log_version < overview.log_version
        if asked != self._asked or is_behind:
            self._asked = asked
            background.read(
                "insight", partial(self._find_out, lesson, marked), self._learned, delay=MATCH_DELAY
            )

    def _find_out(self, lesson: Lesson, marked: list[Lesson]) -> "Insight":
        from lessonloop.core.insight import insight_into

        return insight_into(self.bench.workspace, self.bench.suggester, lesson, marked, self.sitting.open[:])

    def _learned(self, insight: "Insight") -> None:
        self._insight = insight
        self._show_lesson()

    @property
    def insight(self) -> "Insight | None":
        """None until it is there for the very lessons that a key would act on."""
        known, current = self._insight, self.sitting.current
        if known and current and known.lesson.id == current.id:
            return known if [each.id for each in known.marked] == list(self.sitting.marked) else None
        return None

    async def _known(self) -> "Insight":
        """A key that needs the insight, and only such a key, waits for it."""
        for lane in ("overview", "insight"):
            if self.insight is None and self._current:
                await self.bench.background.finished(lane)
        if self.insight is None:
            raise Refusal("The suggestions are not ready yet.")
        return self.insight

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

            found = matching(query, lessons, lambda lesson: f"{lesson.text} {lesson.project}")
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

    def action_trash(self) -> None:
        self.buckets.trash(self._targets)

    async def action_local(self) -> None:
        await self.buckets.local(self._targets)

    async def action_attach(self, index: int) -> None:
        await self._known()
        if index >= len(self.suggestions.offered):
            raise Refusal(
                f"No class is offered under that key. {self.key('inbox.choose_class')[0]} lists them all."
            )
        self.buckets.attach(self._targets, self.suggestions.offered[index].error_class.id)

    async def action_choose_class(self) -> None:
        await self.buckets.choose_class(self._targets)

    async def action_new_class(self) -> None:
        await self.buckets.new_class(self._targets)

    async def action_doctrine(self) -> None:
        await self.buckets.doctrine(self._targets)

    def action_role(self) -> None:
        self.buckets.joining = next_role(self.buckets.joining)
        self.redraw()

    def action_kind(self) -> None:
        self.buckets.joining = next_kind(self.buckets.joining)
        self.redraw()

    async def action_second_class(self) -> None:
        from lessonloop.tui.classes.picker import ask_second_class

        await self.bench.background.written()
        standing = [each for each in self.bench.workspace.log.history() if each.can_be_undone and each.keys]
        if not standing:
            raise Refusal("No lesson has been attached to a class yet.")
        await ask_second_class(self.bench, standing[-1])

    def action_skip(self) -> None:
        self.bench.say((f"» {counted(len(self._targets), 'lesson')} moved to the end", "muted"))
        self.sitting.skip()
        self.redraw()

    def action_mark(self) -> None:
        self.sitting.toggle([self._current])
        self.sitting.move_to(self.sitting.cursor + 1)
        self.redraw()

    async def action_mark_twins(self) -> None:
        insight = await self._known()
        if not insight.twins:
            raise Refusal("No other open lesson says the same.")
        self.sitting.toggle([insight.lesson, *insight.twins])
        self.redraw()

    def action_mark_all(self) -> None:
        self.sitting.toggle(self.sitting.shown)
        self.redraw()

    async def action_add(self) -> None:
        from lessonloop.tui.inbox.add import ask_for_lesson

        await ask_for_lesson(self.bench)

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

        names = [everything, *(project.name for project in self.bench.overview.projects)]
        await self.app.push_screen(Picker("Show lessons of", names, draw, str), chosen)

    async def action_clear(self) -> None:
        if self.sitting.marked:
            self.sitting.marked.clear()
        elif self.query_text:
            await self.action_clear_search()
        else:
            self.sitting.show_project(None)
        self.redraw()
