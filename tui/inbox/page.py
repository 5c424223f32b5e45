"""The Inbox: the queue, the lesson under the cursor, and the classes it may join."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Protocol

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.store.finding_lessons import offer_more_findings
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.tui.actions.action import Action
from lessonloop.tui.classes.joining import USUAL, joining_caption, next_kind, next_role
from lessonloop.tui.inbox import views
from lessonloop.tui.inbox.buckets import Buckets
from lessonloop.tui.inbox.lookup import Lookup
from lessonloop.tui.inbox.queue import QueuePage
from lessonloop.tui.inbox.suggestions import Suggestions
from lessonloop.tui.widgets.ink import BLANK, Block, Piece, field, ink
from lessonloop.tui.widgets.lessons import lesson_blocks
from lessonloop.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from lessonloop.core.triage.insight import Insight

# By action: when room is short, the highest numbers leave the footer first.
_ALWAYS = {"app.undo": 2, "app.next_page": 4, "app.help": 1, "app.quit": 3}
_WITH_NO_LESSON = {"app.scan": 1, "inbox.add": 2, **_ALWAYS}
_WITH_A_FINDING = {
    "inbox.prevent": 1,
    "inbox.occurrences": 1,
    "inbox.trash": 1,
    **_ALWAYS,
}
_WITH_AN_OCCURRENCE = {"inbox.trash": 1, **_ALWAYS}
_WITH_A_LESSON = {
    "inbox.trash": 1,
    "inbox.choose_class": 1,
    "inbox.new_class": 1,
    "inbox.local": 1,
    "inbox.doctrine": 1,
    "inbox.edit": 4,
    "inbox.search": 5,
    **_ALWAYS,
}


def _footer_for(lesson: Lesson | None) -> dict[str, int]:
    if lesson is None:
        return _WITH_NO_LESSON
    if lesson.is_finding:
        return _WITH_A_FINDING
    return _WITH_AN_OCCURRENCE if lesson.is_occurrence else _WITH_A_LESSON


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
        self._kind_shown: object = ()

    def body(self) -> ComposeResult:
        yield self.queue
        with Vertical(id="side"):
            yield self.detail
            yield self.suggestions

    def on_unmount(self) -> None:
        if self.asking:
            self.asking.stop()

    def tag_of(self, lesson: Lesson) -> tuple[str, str]:
        if advice := self.lookup.book and self.lookup.book.on(lesson.text):
            return views.advice_tag(advice)
        finding = self.bench.overview.findings.get(lesson.id)
        return views.finding_tag(finding) if finding else ("", "")

    @property
    def activity(self) -> Piece:
        if self.asking:
            return self.asking.progress
        held_back = self.bench.overview.held_back
        return ink(self.key("inbox.more"), f" {held_back:,} more found") if held_back else ""

    @property
    def actions(self) -> list[Action]:
        """The footer has only what the lesson under the cursor calls for. Help lists the rest."""
        footer = _footer_for(self.sitting.current)
        if not self.bench.overview.history:
            footer = footer | {"app.undo": 0}
        actions = [
            each._replace(footer=footer.get(each.id, 0)) if each.scope != "search" else each
            for each in super().actions
        ]
        order = {identifier: place for place, identifier in enumerate(footer)}
        return sorted(actions, key=lambda each: order.get(each.id, len(order)))

    def show_lesson(self) -> None:
        lesson, overview = self.sitting.current, self.bench.overview
        kind = lesson and lesson.is_finding
        if (shown := (_footer_for(lesson), bool(overview.history))) != self._kind_shown:
            self._kind_shown = shown
            self.set_class(kind is not False, "evidence")
            self.query("#keys").refresh()
        if lesson is None:
            self._show_what_next()
            return
        marked = list(self.sitting.marked.values())
        self.lookup.ask_about(lesson, marked)
        insight, finding = self.lookup.insight, overview.findings.get(lesson.id)
        blocks = self._finding_blocks(finding, lesson) if finding else self._lesson_blocks(lesson, insight)
        known = views.insight_blocks(insight, self.key) if insight else ()
        self.detail.show([*blocks, *known], keep_place=bool(insight))
        if insight:
            self.suggestions.expects_advice = bool(self.asking or insight.book.advice)
            self.suggestions.offer(insight, self.key)
        else:
            self.suggestions.outdate()
        # A finding needs the room, and has next steps of its own.
        if insight or not finding:
            self._show_suggestions(not finding or self.suggestions.has_classes)
        elif not self.suggestions.is_about_a_finding:
            self._show_suggestions(False)
        joins = self.suggestions.has_classes or self.buckets.joining != USUAL
        self.suggestions.caption(
            ink("Classes", f" for the {len(marked):,} marked" if marked else " that match"),
            joining_caption(self.buckets.joining, self.key, "inbox") if joins else None,
        )

    def _show_suggestions(self, is_shown: bool) -> None:
        if self.suggestions.display != is_shown:
            self.suggestions.display = is_shown

    def _show_what_next(self) -> None:
        self._show_suggestions(False)
        if progress := self.bench.scan_progress:
            self.detail.caption(ink("Finding your agent's repeated mistakes"))
            self.detail.show(views.scan_blocks(progress, self.detail.room, self.key))
        else:
            self.detail.caption(ink("What next"))
            self.detail.show(views.what_next(self.sitting, self.bench.overview, self.key))

    def _lesson_blocks(self, lesson: Lesson, insight: "Insight | None") -> Iterator[Block]:
        best = insight.matches[0] if insight and insight.matches else None
        hits = best.words if best and best.suggestion.strength in ("strong", "fair") else ()
        source = [lesson.project, str(lesson.date or ""), lesson.detail("source")]
        title = "A mistake came back after its fix" if lesson.is_occurrence else "Lesson"
        self.detail.caption(ink(title), ink(" · ".join(filter(None, source))))
        yield from lesson_blocks(lesson.text, hits, roomy=self.detail.size.height > 9)
        if lesson.is_occurrence:
            yield BLANK
            # Its own class is always offered first.
            yield field(
                self.bench.keymap.nth_key("inbox.attach", 0), "record it, and choose a better fix", 3, "key"
            )

    def _finding_blocks(self, finding: Finding, lesson: Lesson) -> list[Block]:
        from lessonloop.tui.inbox.findings import finding_blocks, next_steps

        roomy = self.is_roomy and self.size.height >= 32
        self.detail.caption(ink("A repeated mistake"), ink(f"{lesson.project} · found in past conversations"))
        steps = next_steps(finding, self.key, roomy=roomy)
        return [
            *finding_blocks(finding, lesson, self.bench.overview, self.detail.room or 60, roomy=roomy),
            BLANK,
            *steps,
        ]

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    @property
    def _finding(self) -> Finding:
        if finding := self.bench.overview.findings.get(self._current.id):
            return finding
        raise Refusal(f"That key is for a mistake that the scan found. {self.key('app.scan')[0]} scans.")

    async def action_prevent(self) -> None:
        await self.bench.background.finished("overview")
        await self.buckets.prevent(self._current, self._finding)

    async def action_occurrences(self) -> None:
        from lessonloop.tui.inbox.occurrences import Occurrences

        await self.bench.background.finished("overview")
        await self.bench.push_screen(Occurrences(self._finding))

    def action_more(self) -> None:
        def offered(count: int) -> None:
            self.bench.say(("✓ ", "good"), f"{counted(count, 'more finding')}.")
            self.bench.reload()

        if not self.bench.overview.held_back:
            raise Refusal(f"No further finding waits. {self.key('app.scan')[0]} scans for new ones.")
        self.bench.background.write(partial(offer_more_findings, self.bench.workspace), offered)

    async def action_edit(self) -> None:
        from lessonloop.tui.inbox.add import ask_to_edit

        await ask_to_edit(self.bench, self._current)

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
