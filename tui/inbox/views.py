"""How the Inbox draws its queue, and what is known about a lesson."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lessonloop.catalog.wording import counted
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.sitting import Sitting
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Spread, field, ink
from lessonloop.tui.widgets.lessons import ADVICE, KeyOf, gist

if TYPE_CHECKING:
    from lessonloop.core.triage.advice.opinion import Advice
    from lessonloop.core.triage.insight import Insight


def queue_row(lesson: Lesson, sitting: Sitting, name_width: int, tag: str = "") -> list[Block]:
    mark = (
        ("● ", "key")
        if lesson.id in sitting.marked
        else ("» " if lesson.id in sitting.skipped else "  ", "muted")
    )
    name = lesson.project if len(lesson.project) <= name_width else f"{lesson.project[: name_width - 1]}…"
    words = gist(lesson.text, "muted" if lesson.id in sitting.skipped else "")
    row = ink(mark, (f"{name:{name_width}}  ", project_tone(lesson.project)), words)
    return [Spread(row, ink((f"{ADVICE} {tag:8}", "muted" if tag == "trash" else "code"))) if tag else row]


def advice_tag(advice: "Advice") -> str:
    """In one word."""
    return next(iter(advice.classes), "new") if advice.bucket == "class" else advice.bucket


def insight_blocks(insight: "Insight", key: KeyOf) -> Iterator[Block]:
    if insight.seen:
        yield field("↺", ink("Seen before, and sorted as ", (insight.seen.summary, "strong")), 2, "warn")
    if insight.twins:
        twins = counted(len(insight.twins), "open lesson says", "open lessons say")
        yield field("≈", ink(f"{twins} the same; ", key("inbox.mark_twins"), " marks the group"), 2, "warn")
    if insight.platform:
        yield field(
            "◆", ink((f"“{insight.platform}” marks a platform fact: not for local", "muted")), 2, "muted"
        )
    if insight.cited:
        yield field("#", ink((f"Cites {insight.cited}, and will keep that key", "muted")), 2, "muted")
    if insight.book.is_outdated(insight.lesson.text):
        again = ink(("The classes have changed since the advice; ", "muted"), key("inbox.advise"))
        yield field(ADVICE, ink(again, (" asks again", "muted")), 2, "muted")


def what_next(sitting: Sitting, has_projects: bool, key: KeyOf) -> Iterator[Block]:
    """For an empty queue."""
    if sitting.left:
        yield ink("No open lesson fits the filter. ", key("inbox.clear"), " drops it.")
        return
    if not has_projects:
        yield ink(("No project is registered yet.", "strong"))
        yield BLANK
        yield field(key("app.projects")[0], "register a folder that agents work in", 3, "key")
        yield ink(("To look around first, quit and run ", "muted"), ("lessonloop demo", "code"))
        return
    tally = ", ".join(f"{count:,} {bucket}" for bucket, count in sitting.tally.most_common())
    yield ink(("✓ The inbox is clear.", "good"), f" This sitting: {tally}." if tally else "")
    yield BLANK
    yield field(key("inbox.add")[0], "add a lesson of your own", 3, "key")
    yield field(key("page.catalog")[0], "see which classes are still unprotected", 3, "key")
    yield field(key("page.history")[0], "look over the decisions and their commits", 3, "key")
    yield field(key("app.import")[0], "import lessons that you keep in other files", 3, "key")
    yield field(
        key("app.set_up")[0], "check that the hook is installed: it brings agents' lessons here", 3, "key"
    )
