"""The Inbox: the queue, the lesson under the cursor, and the classes it may join."""

from typing import TYPE_CHECKING, Protocol

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.tui.classes.joining import joining_caption, next_kind, next_role
from lessonloop.tui.inbox import views
from lessonloop.tui.inbox.buckets import Buckets
from lessonloop.tui.inbox.lookup import Lookup
from lessonloop.tui.inbox.queue import QueuePage
from lessonloop.tui.inbox.suggestions import Suggestions
from lessonloop.tui.widgets.ink import Piece, ink
from lessonloop.tui.widgets.lessons import lesson_blocks
from lessonloop.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from lessonloop.core.triage.insight import Insight


class Asking(Protocol):
    """A consultation of the advisor that is under way."""

    @property
    def progress(self) -> Text: ...

    def stop(self) -> None: ...


class InboxPage(QueuePage):
    NAME = "inbox"
    SCOPES = ("inbox", "list", "detail")

    def __init__(self) -> None:
        super().__init__()
        self.detail = Pane(id="detail", classes="framed")
        self.suggestions = Suggestions(lambda index: self.bench.keymap.nth_key("inbox.attach", index))
        self.buckets = Buckets(self.bench, self.redraw)
        self.lookup = Lookup(self.bench, self.show_lesson, self.queue.refresh)
        self.asking: Asking | None = None
        """The consultation that is under way."""

    def body(self) -> ComposeResult:
        yield self.queue
        with Vertical(id="side"):
            yield self.detail
            yield self.suggestions

    def on_unmount(self) -> None:
        if self.asking:
            self.asking.stop()

    def tag_of(self, lesson: Lesson) -> str:
        advice = self.lookup.book.on(lesson.text) if self.lookup.book else None
        return views.advice_tag(advice) if advice else ""

    @property
    def activity(self) -> Piece:
        return self.asking.progress if self.asking else ""

    def show_lesson(self) -> None:
        lesson, overview = self.sitting.current, self.bench.overview
        if self.suggestions.display != (lesson is not None):
            self.suggestions.display = lesson is not None
        if lesson is None:
            self.detail.caption(ink("What next"))
            self.detail.show(views.what_next(self.sitting, bool(overview.projects), self.key))
            return
        marked = list(self.sitting.marked.values())
        self.lookup.ask_about(lesson, marked)
        insight = self.lookup.insight
        hits = insight.matches[0].suggestion.words if insight and insight.matches else ()
        source = [str(lesson.date or ""), lesson.detail("source")]
        self.detail.caption(ink("Lesson"), ink(" · ".join(filter(None, [lesson.project, *source]))))
        blocks = list(lesson_blocks(lesson.text, hits, roomy=self.detail.size.height > 9))
        self.detail.show(
            [*blocks, *(views.insight_blocks(insight, self.key) if insight else ())], keep_place=bool(insight)
        )
        if insight:
            self.suggestions.expects_advice = bool(self.asking or insight.book.advice)
            self.suggestions.offer(insight, self.key)
        else:
            self.suggestions.outdate()
        self.suggestions.caption(
            ink("Classes", f" for the {len(marked):,} marked" if marked else " that match"),
            joining_caption(self.buckets.joining, self.key, "inbox"),
        )

    async def _known(self) -> "Insight":
        """A key that needs the insight, and only such a key, waits for it."""
        for lane in ("overview", "insight"):
            if self.lookup.insight is None and self._current:
                await self.bench.background.finished(lane)
        if self.lookup.insight is None:
            raise Refusal("The suggestions are not ready yet.")
        return self.lookup.insight

    def action_trash(self) -> None:
        self.buckets.trash(self._targets)

    async def action_local(self) -> None:
        from lessonloop.tui.inbox.local import sort_local

        await sort_local(self.bench, self.buckets, self._targets)

    async def action_attach(self, index: int) -> None:
        await self._known()
        if index not in self.suggestions.offered:
            raise Refusal(
                f"No class is offered under that key. {self.key('inbox.choose_class')[0]} lists them all."
            )
        self.buckets.attach(self._targets, self.suggestions.offered[index])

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
        standing = [each for each in self.bench.workspace.log.standing() if each.keys]
        if not standing:
            raise Refusal("No lesson has been attached to a class yet.")
        await ask_second_class(self.bench, standing[-1])

    async def action_mark_twins(self) -> None:
        insight = await self._known()
        if not insight.twins:
            raise Refusal("No other open lesson says the same.")
        self.sitting.toggle([insight.lesson, *insight.twins])
        self.redraw()

    async def action_add(self) -> None:
        from lessonloop.tui.inbox.add import ask_for_lesson

        await ask_for_lesson(self.bench)
