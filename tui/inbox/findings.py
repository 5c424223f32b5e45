"""How the Inbox draws a finding: its evidence, and what can be done about it."""

from collections.abc import Iterator
from datetime import date

from lessonloop.catalog.markdown import one_line
from lessonloop.core.health.bars import CLEAN, bar
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.triage.evidence import (
    cost_in_words,
    counts_over_time,
    days_of,
    last_day_of,
    period_in_words,
    seen_in_words,
)
from lessonloop.core.workbench.overview import Overview
from lessonloop.tui.themes import project_tone
from lessonloop.tui.widgets.ink import BLANK, Block, Hang, Spread, field, ink, prose
from lessonloop.tui.widgets.lessons import KeyOf, lesson_blocks

_LABEL_WIDTH = 12
_MOST_COLUMNS = 36
_ROOMY_HEIGHT = 3
_LEAST_PEAK = 3
_LONGEST_FILE = 40
_ALIKE = 60


def finding_blocks(
    finding: Finding, lesson: Lesson, overview: Overview, width: int, *, roomy: bool
) -> Iterator[Block]:
    """The evidence comes first, so that a small terminal shows it."""
    gap, most_lines = ([BLANK], None) if roomy else ([], 2)
    if roomy:
        yield from (prose(lesson.headline, "strong"), BLANK)
    total = sum(overview.conversations.get(each, 0) for each in finding.projects)
    cost, last_day = cost_in_words(finding), last_day_of(overview.findings.values(), finding.project)
    seen = ink(
        (seen_in_words(finding, total), "strong"), (f" · {cost}" if cost and not roomy else "", "warn")
    )
    yield field("Seen", seen)
    if cost and roomy:
        yield field("Cost", ink((cost, "warn")))
    if period := period_in_words(finding):
        yield from gap
        yield from _plot(finding, period, last_day, width, roomy=roomy)
    if finding.no_longer_seen:
        yield field("", ink(("Later conversations no longer show it.", "good")))
    if finding.projects[1:]:
        yield field("Projects", ink(", ").join(ink((each, project_tone(each))) for each in finding.projects))
    yield from gap
    yield from lesson_blocks(lesson.text, roomy=roomy, most_lines=most_lines)
    if source := finding.source:
        place = ink(
            (f"{_short(source.file)}:{source.line}", "name"), "  ", prose(one_line(source.text), "muted")
        )
        yield field("Cause", place, tone="warn")._replace(most_lines=3 if roomy else 1)
        yield from gap
    if roomy:
        yield from _quotes(finding)


def _short(file: str) -> str:
    return file if len(file) <= _LONGEST_FILE else f"…{file[-_LONGEST_FILE:]}"


def _plot(finding: Finding, period: str, last_day: date, width: int, *, roomy: bool) -> Iterator[Block]:
    """The affected conversations over time. With room, it is several lines high and its bars stand apart."""
    room, gap = width - _LABEL_WIDTH - len(period) - 2, " " if roomy else ""
    counts = counts_over_time(days_of(finding), last_day, min(_MOST_COLUMNS, max(8, room // len(f"█{gap}"))))
    height = _ROOMY_HEIGHT if roomy else 1
    # A lone conversation must not look like a peak.
    top = max([*counts, _LEAST_PEAK])
    for level in reversed(range(height)):
        bars = (bar(count, top, level, height) for count in counts)
        line = ink(*((each + gap, "faint" if each == CLEAN else "bad") for each in bars))
        yield field("", line) if level else field("When", ink(line, "  "[len(gap) :], (period, "muted")))


def _quotes(finding: Finding) -> Iterator[Block]:
    for number, reason in enumerate(finding.reasons[:3] if finding.reasons[1:] else ()):
        yield field("" if number else "Reasons", f"“{one_line(reason)}”")._replace(most_lines=2)
    # Each is cut to one line, where calls that begin alike would look the same.
    examples = {each.text[:_ALIKE]: each for each in finding.examples[:3] if finding.kind != "correction"}
    for number, example in enumerate(examples.values()):
        label = (("" if number else "Examples").ljust(_LABEL_WIDTH), "muted")
        yield Hang(ink(label, ("✗ ", "bad")), ink((one_line(example.text), "code")), 1)
        if example.fix:
            yield Hang(ink(" " * _LABEL_WIDTH, ("✓ ", "good")), ink((one_line(example.fix), "code")), 1)


def next_steps(finding: Finding, key: KeyOf, *, roomy: bool) -> Iterator[Block]:
    if finding.source and finding.source.on_disk:
        remedy = f"correct that line of {_short(finding.source.file)}"
    elif finding.trigger:
        remedy = "pause the agent before such a call" + (
            ", with the fix" if "hint" in finding.trigger else ""
        )
    else:
        remedy = "give the agent a rule"
    yield Spread(ink(key("inbox.prevent"), ("  fix it: ", "strong"), remedy), ink())
    if finding.projects[1:]:
        words = f"make it doctrine, a rule for all projects: it was seen in {len(finding.projects)}"
        yield field(key("inbox.doctrine")[0], words, 3, "key")
    if roomy:
        yield field(key("inbox.occurrences")[0], "see the real calls around each occurrence", 3, "key")
        yield field(key("inbox.new_class")[0], "open its class: the catalog's entry for this cause", 3, "key")
        yield field(key("inbox.trash")[0], "trash it: it will not come back", 3, "key")
