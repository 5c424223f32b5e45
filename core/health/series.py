"""A mistake over time, as the columns of a plot. Days with no work are left out: they prove nothing."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from math import ceil, inf
from typing import NamedTuple

from lessonloop.core.guard.symptoms.evidence import Conversation
from lessonloop.core.guard.symptoms.verdicts import Observed
from lessonloop.core.health.bars import CLEAN, bar

MEASURE = "◆"
LEGEND = f"By days of work: ▂▆ conversations with the mistake, {CLEAN} none, {MEASURE} the fix."


class Series(NamedTuple):
    """For each column, the conversations that had the mistake."""

    before: list[int]
    after: list[int] | None
    """None with no measure."""

    @property
    def most(self) -> int:
        return max(self.before + (self.after or []), default=0)

    def __str__(self) -> str:
        sides = [self.before] if self.after is None else [self.before, self.after]
        return MEASURE.join("".join(bar(each, self.most) for each in side) for side in sides)


def series_of(observed: Observed, width: int) -> Series:
    """At most `width` columns with the measure's own. Both sides have the same number of days in each."""
    if not observed.measure:
        days = _days(observed.conversations, 0, inf)
        return Series(_columns(days, ceil(len(days) / max(1, width))), None)
    before = _days(observed.conversations, 0, observed.since)
    after = _days(observed.conversations, observed.since, inf)
    size = ceil((len(before) + len(after)) / max(1, width - 2))
    return Series(_columns(before[::-1], size)[::-1], _columns(after, size))


def _days(conversations: Sequence[Conversation], start: float, end: float) -> list[set[str]]:
    """For each day of work, in order, the conversations that had the mistake."""
    days: dict[date, set[str]] = defaultdict(set)
    for each in conversations:
        for at in each.times:
            if start < at <= end:
                days.setdefault(date.fromtimestamp(at), set())
        for hit in each.hits:
            if start < hit.at <= end:
                days[date.fromtimestamp(hit.at)].add(each.id)
    return [days[day] for day in sorted(days)]


def _columns(days: list[set[str]], size: int) -> list[int]:
    return [len(set[str]().union(*days[at : at + size])) for at in range(0, len(days), max(1, size))]
