"""The keys that start and stop a consultation, and its progress."""

import asyncio
from functools import partial

from rich.text import Text

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.advisor.advisor import Advisor, Choice, chosen, configure, configured_advisor
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.advice.agreement import agreement
from lessonloop.core.triage.advice.consultation import Consultation, unadvised
from lessonloop.tui.dialogs.dialog import Question
from lessonloop.tui.inbox.advice.setup import AdvisorForm, what_leaves
from lessonloop.tui.inbox.page import InboxPage
from lessonloop.tui.widgets.ink import ink, meter
from lessonloop.tui.widgets.lessons import ADVICE

UNASKED_LIMIT = 100
"""More lessons than this cost real time or money, so one stray key does not send them."""
_MARK = (f"{ADVICE} ", "code")


class Asking:
    def __init__(self, page: InboxPage, advisor: Advisor, lessons: list[Lesson]) -> None:
        self._page, self._bench = page, page.bench
        self._consultation = Consultation(self._bench.workspace, advisor, lessons, self._bench.suggester)

    def start(self) -> None:
        self._page.asking = self
        advisor = self._consultation.advisor
        self._bench.say(_MARK, f"Asking {advisor.name}. ", (advisor.destination, "muted"))
        self._stepped(has_more=True)

    def stop(self) -> None:
        self._consultation.cancelled.set()

    @property
    def progress(self) -> Text:
        done, total = self._consultation.done, self._consultation.total
        return ink(
            (f"{ADVICE} asking ", "code"),
            meter(done / max(1, total), 10, "code"),
            f" {done:,} of {total:,}  ",
            self._page.key("inbox.advise"),
            " stops",
        )

    def _stepped(self, has_more: bool) -> None:
        if has_more:
            self._bench.background.read("advice", self._consultation.step, self._stepped, self._failed)
        else:
            self._page.asking = None
            self._report()
        self._page.lookup.ask_again()
        self._bench.redraw()

    def _failed(self, error: Exception) -> None:
        self._stepped(has_more=False)
        self._bench.complain(error)

    def _report(self) -> None:
        consultation = self._consultation
        if consultation.note:
            self._bench.notify(consultation.note, severity="warning", markup=False, timeout=8)
        if consultation.problems:
            self._bench.complain(Refusal(consultation.shortfall))
            return
        stopped = "Stopped. " if consultation.cancelled.is_set() else ""
        got = f"{stopped}Advice on {counted(consultation.advised, 'lesson')}. "
        review = ink(self._page.key("inbox.review_trash"), (" reviews those advised as trash.", "muted"))
        self._bench.say(_MARK, got, review if consultation.advised else "")


async def _wanted(page: InboxPage) -> list[Lesson]:
    """The marked lessons, even if advised before; else the unadvised in sight, from the cursor on."""
    sitting = page.sitting
    if sitting.marked:
        return sitting.targets
    in_order = sitting.shown[sitting.cursor :] + sitting.shown[: sitting.cursor]
    return await asyncio.to_thread(unadvised, page.bench.workspace, in_order)


async def advise(page: InboxPage) -> None:
    if page.asking:
        page.asking.stop()
        return
    if not page.sitting.shown:
        raise Refusal("There is no open lesson here.")
    lessons = await _wanted(page)
    if not lessons:
        page.bench.say(_MARK, "Every lesson here has advice. Mark some to ask about them again.")
        return
    advisor = await asyncio.to_thread(configured_advisor, page.bench.workspace)
    if advisor is None:
        await choose_advisor(page, lessons)
        return
    asking = Asking(page, advisor, lessons)
    if len(lessons) > UNASKED_LIMIT:
        fewer = ink(("To send fewer, filter the list or mark some.", "muted"))
        question = Question("Ask the advisor?", [*what_leaves(advisor, len(lessons)), fewer], "sending")
        await page.app.push_screen(question, lambda answer: asking.start() if answer else None)
    else:
        asking.start()


async def open_settings(page: InboxPage) -> None:
    await choose_advisor(page, [])


async def choose_advisor(page: InboxPage, lessons: list[Lesson]) -> None:
    """Once one is chosen, it is asked about `lessons`."""
    bench = page.bench

    def stored(advisor: Advisor | None) -> None:
        if page.asking:
            page.asking.stop()
        if advisor is None:
            bench.say(("✓ ", "good"), "The advisor is off.")
        elif lessons and not page.asking:
            Asking(page, advisor, lessons).start()
        else:
            bench.say(
                ("✓ ", "good"), f"The advisor is {advisor.name}. ", page.key("inbox.advise"), " asks it."
            )

    def answered(choice: Choice | None) -> None:
        if choice:
            bench.background.write(partial(configure, bench.workspace, choice), stored)

    now, agreed = await asyncio.to_thread(lambda: (chosen(bench.workspace), agreement(bench.workspace)))
    await bench.push_screen(AdvisorForm(now, agreed, len(lessons)), answered)
