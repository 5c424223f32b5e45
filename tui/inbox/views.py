"""How the Inbox draws its queue, and what is known about a lesson."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.wording import counted
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.sitting import Sitting
from lessonloop.core.workbench.overview import Overview
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, field, ink, meter, prose
from lessonloop.tui.widgets.lessons import ADVICE, KeyOf, gist

if TYPE_CHECKING:
    from lessonloop.core.capture.scan.run import Progress
    from lessonloop.core.triage.advice.opinion import Advice
    from lessonloop.core.triage.insight import Insight


def queue_row(lesson: Lesson, sitting: Sitting, name_width: int) -> Hang:
    is_skipped = lesson.id in sitting.skipped
    # With no project's name before it, the dot shows where a row of two lines begins.
    plain = "  " if name_width else "· "
    mark = ("● ", "key") if lesson.id in sitting.marked else ("» " if is_skipped else plain, "muted")
    name = lesson.project if len(lesson.project) <= name_width else f"{lesson.project[: name_width - 1]}…"
    project = (f"{name:{name_width}}  " if name_width else "", project_tone(lesson.project))
    tone = "muted" if is_skipped else ""
    words = prose(one_line(lesson.title), tone) if lesson.title else gist(lesson.text, tone)
    return Hang(ink(mark, project), words)


def advice_tag(advice: "Advice") -> tuple[str, str]:
    word = next(iter(advice.classes), "new") if advice.bucket == "class" else advice.bucket
    return f"{ADVICE} {word:8}", "muted" if word == "trash" else "code"


def finding_tag(finding: Finding) -> tuple[str, str]:
    """In how many conversations it was seen."""
    if finding.no_longer_seen:
        return "none lately", "muted"
    return f"{finding.conversations:,} conv.", "bad"


def insight_blocks(insight: "Insight", key: KeyOf) -> Iterator[Block]:
    if insight.seen:
        yield field("↺", ink("Seen before, and sorted as ", (insight.seen.summary, "strong")), 2, "warn")
    if insight.twins:
        twins = counted(len(insight.twins), "open lesson says", "open lessons say")
        yield field("≈", ink(f"{twins} the same; ", key("inbox.mark_twins"), " marks the group"), 2, "warn")
    if insight.platform and not (insight.lesson.is_finding or insight.lesson.is_occurrence):
        yield field(
            "◆",
            ink((f"“{insight.platform}” marks a platform fact: not for one project alone", "muted")),
            2,
            "muted",
        )
    if insight.cited:
        yield field("#", ink((f"Cites {insight.cited}, and will keep that key", "muted")), 2, "muted")
    if insight.book.is_outdated(insight.lesson.text):
        again = ink(("The classes have changed since the advice; ", "muted"), key("inbox.advise"))
        yield field(ADVICE, ink(again, (" asks again", "muted")), 2, "muted")


def scan_blocks(progress: "Progress", width: int, key: KeyOf) -> Iterator[Block]:
    share = progress.done / progress.total if progress.total else 0
    doing = "Looking for what repeats …" if progress.is_mining else "Reading past conversations …"
    yield ink((doing, "strong"))
    yield ink(meter(share, max(10, min(60, width - 6)), "name"), (f" {share:.0%}", "muted"))
    yield BLANK
    if names := progress.projects:
        shown = ink(", ").join(ink((name, project_tone(name))) for name in names)
        yield Hang(ink((f"{counted(len(names), 'project')}: ", "muted")), shown, 4)
        yield BLANK
    yield ink(("You can go on working meanwhile. ", "muted"), key("app.scan"), (" stops the scan.", "muted"))


def what_next(sitting: Sitting, overview: Overview, key: KeyOf) -> Iterator[Block]:
    """For an empty queue."""

    def step(action: str, words: str) -> Block:
        return field(key(action)[0], words, 3, "key")

    if sitting.left:
        yield ink("No open lesson fits the filter. ", key("inbox.clear"), " drops it.")
        return
    if not (overview.projects or overview.is_scanned):
        yield ink(("No project is registered yet.", "strong"))
        yield BLANK
        yield step("app.scan", "find your agent's repeated mistakes in its past conversations")
        yield step("app.projects", "register a folder that agents work in")
        yield BLANK
        yield ink(("To look around first, quit and run ", "muted"), ("lessonloop demo", "code"))
        return
    tally = ", ".join(f"{count:,} {bucket}" for bucket, count in sitting.tally.most_common())
    if overview.is_scanned and not (overview.conversations or overview.history):
        yield ink(
            ("No past conversation was found.", "strong"), " Work with your agent, and then scan again."
        )
        yield ink(("To look around first, quit and run ", "muted"), ("lessonloop demo", "code"))
    else:
        yield ink(("✓ The inbox is clear.", "good"), f" This sitting: {tally}." if tally else "")
    yield BLANK
    if overview.held_back:
        yield step("inbox.more", f"bring in the next of {counted(overview.held_back, 'more finding')}")
    if overview.catalog.classes:
        yield step("page.health", "see whether the mistakes that you fixed have stopped")
    again = (
        "scan the newest conversations"
        if overview.is_scanned
        else "find repeated mistakes in past conversations"
    )
    yield step("app.scan", again)
    yield step("app.set_up", "install the hook, and add guards against common mistakes")
    yield step("inbox.add", "add a lesson of your own")
    yield step("app.import", "import lessons that you keep in other files")
    if overview.history:
        yield step("page.history", "look over your decisions, and undo any")
