"""The lessons advised as trash, in one list: look them over, and drop them in one decision."""

import asyncio
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.advice.agreement import Agreement, agreement
from lessonloop.core.triage.advice.trash import ACCEPTED, Candidate, advised_as_trash
from lessonloop.tui.dialogs.dialog import Dialog
from lessonloop.tui.inbox.page import InboxPage
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import Block, Spread, field, ink, prose
from lessonloop.tui.widgets.lessons import ADVICE, gist, lesson_blocks
from lessonloop.tui.widgets.pane import Pane
from lessonloop.tui.widgets.rows import Rows


class Group(NamedTuple):
    title: str
    about: str
    members: list[Candidate]


class TrashReview(Dialog[list[Lesson]]):
    SCOPES = ("review", "list", "detail", "dialog")
    SIZE = "large"

    def __init__(self, candidates: list[Candidate], agreed: Agreement, is_filtered: bool) -> None:
        super().__init__(f"Advised as trash{', among the lessons shown' if is_filtered else ''}")
        self._agreed = agreed
        self._candidates = candidates
        self.ticked = {each.lesson.id for each in candidates if not each.platform}
        # Platform facts come first, or a long list would hide them.
        self._groups = [
            Group(
                "Platform facts",
                "A fact about a platform or a shared tool concerns every project. These stay unless ticked.",
                [each for each in candidates if each.platform],
            ),
            Group(
                "Likely trash",
                "These go to the trash unless you untick them. One undo brings them all back.",
                [each for each in candidates if not each.platform],
            ),
        ]
        self.rows: Rows[Group | Candidate] = Rows(self._row, self._show, id="list", classes="framed")
        self.detail = Pane(id="detail", classes="framed")

    def body(self) -> ComposeResult:
        with Container(id="columns"):
            yield self.rows
            yield self.detail
        yield Pane([ink((str(self._agreed), "muted"))], id="agreement")

    def on_mount(self) -> None:
        rows: list[Group | Candidate] = []
        for group in self._groups:
            rows += [group, *group.members] if group.members else []
        self.rows.show(rows, 1)
        self._show()

    def _row(self, row: Group | Candidate) -> list[Block]:
        if isinstance(row, Group):
            going = sum(each.lesson.id in self.ticked for each in row.members)
            return [ink((row.title, "strong"), (f" · {going:,} of {len(row.members):,} ticked", "muted"))]
        lesson, is_ticked = row.lesson, row.lesson.id in self.ticked
        box = ("[x] ", "key") if is_ticked else ("[ ] ", "muted")
        words = ink(box, (f"{lesson.project}  ", project_tone(lesson.project)), gist(lesson.text))
        return [Spread(words, ink((f"◆ {row.platform}" if row.platform else "", "warn")))]

    def _show(self) -> None:
        row, going = self.rows.current, len(self.ticked)
        accept = ink(
            self.key("review.accept"), f" trashes {going:,}, keeps {len(self._candidates) - going:,}"
        )
        self.rows.caption(ink(counted(len(self._candidates), "lesson")), accept)
        if isinstance(row, Group):
            self.detail.caption(ink(row.title))
            self.detail.show([ink(row.about), ink(self.key("review.tick"), " here ticks them all, or none.")])
        elif row:
            self.detail.caption(ink("Lesson"), ink(row.lesson.project))
            reason = field(f"{ADVICE} Advice", prose(row.reason), tone="code")
            self.detail.show(
                [reason, *lesson_blocks(row.lesson.text, [row.platform] if row.platform else ())]
            )

    def action_tick(self) -> None:
        row = self.rows.current
        assert row is not None
        ids = {each.lesson.id for each in (row.members if isinstance(row, Group) else [row])}
        self.ticked = self.ticked - ids if ids <= self.ticked else self.ticked | ids
        self.rows.show(self.rows.items, self.rows.cursor + isinstance(row, Candidate))
        self._show()

    def action_accept(self) -> None:
        if not self.ticked:
            raise Refusal(f"No lesson is ticked. {self.key('review.tick')[0]} ticks one.")
        self.dismiss([each.lesson for each in self._candidates if each.lesson.id in self.ticked])


async def review_trash(page: InboxPage) -> None:
    workspace, shown = page.bench.workspace, page.sitting.shown[:]
    candidates, agreed = await asyncio.to_thread(
        lambda: (advised_as_trash(workspace, shown), agreement(workspace))
    )
    if not candidates:
        raise Refusal(f"No lesson here is advised as trash. {page.key('inbox.advise')[0]} asks for advice.")

    def accepted(lessons: list[Lesson] | None) -> None:
        still_open = {lesson.id for lesson in page.sitting.open}
        if lessons := [lesson for lesson in lessons or () if lesson.id in still_open]:
            page.buckets.send(lessons, ACCEPTED)

    await page.app.push_screen(TrashReview(candidates, agreed, page.sitting.is_filtered), accepted)
