"""How often a mistake happened before and after a moment, and what that says of a measure taken then."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from math import ceil
from typing import Literal, NamedTuple

from lessonloop.core.guard.backtest.report import share
from lessonloop.core.guard.symptoms.evidence import Conversation

Verdict = Literal["recurred", "held", "too_early", "unobserved"]

EXPECTED = 3
"""At the old rate, the work since must have shown the mistake in so many conversations, on so many days."""
_EXPECTED_IF_RARE = {1: 19, 2: 7}
"""By the days on which it was seen. So few give a poor rate; these leave luck a chance of 1 in 20."""


@dataclass
class Rate:
    """One side of a measure."""

    conversations: int = 0
    affected: int = 0
    occurrences: int = 0
    calls: int = 0
    """Those that it cost, as `seconds` and `interventions` are."""
    seconds: int = 0
    interventions: int = 0
    days: set[date] = field(default_factory=set)
    affected_days: set[date] = field(default_factory=set)

    @property
    def share(self) -> float | None:
        return share(self.affected, self.conversations)

    def to_json(self) -> dict[str, int]:
        return {"conversations": self.conversations, "affected": self.affected}


class Needed(NamedTuple):
    """About how much more work, with no occurrence, would make it `held`."""

    conversations: int
    days: int


class Comparison(NamedTuple):
    verdict: Verdict
    before: Rate
    after: Rate
    needed: Needed | None = None
    """For `too_early`, if the mistake was ever seen."""


def where_it_happens(conversations: Sequence[Conversation]) -> list[Conversation]:
    """Work in a project that never had the mistake says nothing about it."""
    projects = {each.project for each in conversations if each.hits}
    return [each for each in conversations if each.project in projects or not projects]


def rate_of(conversations: Iterable[Conversation], start: float = 0, end: float = float("inf")) -> Rate:
    """Of the work after `start`, up to `end`. A conversation that spans a moment counts on both sides."""
    rate = Rate()
    for each in conversations:
        hits = [hit for hit in each.hits if start < hit.at <= end]
        times = [at for at in each.times if start < at <= end] + [hit.at for hit in hits]
        rate.conversations += bool(times)
        rate.days.update(map(date.fromtimestamp, times))
        rate.affected += bool(hits)
        for hit in hits:
            rate.occurrences += 1
            rate.calls += hit.calls
            rate.seconds += hit.seconds
            rate.interventions += hit.person
            rate.affected_days.add(date.fromtimestamp(hit.at))
    return rate


def compare(conversations: Sequence[Conversation], moment: float) -> Comparison:
    """Mistakes come in bursts, so `held` needs enough days of work as well as enough conversations."""
    before, after = rate_of(conversations, end=moment), rate_of(conversations, start=moment)
    if after.affected:
        return Comparison("recurred", before, after)
    if not before.affected:
        return Comparison("too_early" if conversations else "unobserved", before, after)
    enough = _EXPECTED_IF_RARE.get(len(before.affected_days), EXPECTED)
    in_conversations, on_days = _expected(conversations, moment)
    needed = Needed(
        _more(enough - in_conversations, before.affected / before.conversations),
        _more(enough - on_days, len(before.affected_days) / len(before.days)),
    )
    return (
        Comparison("too_early", before, after, needed) if any(needed) else Comparison("held", before, after)
    )


def _expected(conversations: Sequence[Conversation], moment: float) -> tuple[float, float]:
    """The affected conversations and days that the work since would have had, at each project's old rate."""
    by_project = defaultdict(list)
    for each in conversations:
        by_project[each.project].append(each)
    in_conversations = on_days = 0.0
    for own in by_project.values():
        before, after = rate_of(own, end=moment), rate_of(own, start=moment)
        if before.affected:
            in_conversations += after.conversations * before.affected / before.conversations
            on_days += len(after.days) * len(before.affected_days) / len(before.days)
    return in_conversations, on_days


def _more(missing: float, rate: float) -> int:
    return max(0, ceil(round(missing / rate, 6)))
