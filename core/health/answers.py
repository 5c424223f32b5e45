"""Which mistakes stopped and which go on, in words. Health, `stats` and its Markdown page say the same."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.wording import counted
from lessonloop.core.classes.history import Placed
from lessonloop.core.guard.symptoms.evidence import Conversation
from lessonloop.core.guard.symptoms.rates import Rate, Verdict, rate_of
from lessonloop.core.guard.symptoms.verdicts import Observed
from lessonloop.core.health.stats import Stats

LABELS = {"recurred": "goes on", "held": "stopped", "too_early": "too early", "unobserved": "no fix yet"}
"""By verdict, in the order shown. The other `unobserved` classes have nothing to show."""
_TALLIED: dict[Verdict, tuple[str, str]] = {
    "held": ("stopped", "stopped"),
    "recurred": ("goes on", "go on"),
    "too_early": ("is too early to tell", "are too early to tell"),
    "unobserved": ("has no fix yet", "have no fix yet"),
}
_FEWEST_TO_COMPARE = 10
_FIXES = {
    "note": "a note",
    "rule": "a written rule",
    "hook": "a question at the moment of risk",
    "elimination": "the cause was removed",
}
_REACH = {"narrow": ", in one place", "class": ", wherever it can happen"}


class Answer(NamedTuple):
    error_class: ErrorClass
    observed: Observed

    @property
    def label(self) -> str:
        return LABELS[self.observed.verdict]


def answers_of(stats: Stats) -> list[Answer]:
    """The classes in use whose symptom has been counted. Within a verdict, the most frequent is first."""
    classes = {each.error_class.id: each.error_class for each in reversed(stats.histories)}
    answers = (Answer(each, stats.observed[each.id]) for each in classes.values() if each.status != "RETIRED")
    return sorted(
        (each for each in answers if each.observed.conversations),
        key=lambda each: (
            list(LABELS).index(each.observed.verdict),
            -each.observed.after.affected,
            -each.observed.before.affected,
            each.error_class.id,
        ),
    )


def lead(stats: Stats) -> str:
    tally = Counter(each.observed.verdict for each in answers_of(stats))
    if not tally:
        return f"Whether mistakes stopped is not observed yet: {_why_nothing_is_observed(stats)}"
    parts: list[str] = []
    for verdict, (of_one, of_many) in _TALLIED.items():
        if count := tally[verdict]:
            subject = f"{count:,}" if parts else counted(count, "mistake")
            parts.append(f"{subject} {of_one if count == 1 else of_many}")
    return ", ".join(parts)


def _why_nothing_is_observed(stats: Stats) -> str:
    if all(each.lacks == "symptom" for each in stats.observed.values()):
        return "no class has a symptom"
    return "no such conversation has been scanned" if stats.project or stats.client else "it needs a scan"


def total_cost(stats: Stats) -> str:
    """Of the mistakes that have a measure. Empty if there are none."""
    measured = [each.observed for each in answers_of(stats) if each.observed.measure]
    if not any(each.before.occurrences or each.after.occurrences for each in measured):
        return ""
    before, after = _summed([each.before for each in measured]), _summed([each.after for each in measured])
    fixes = "fix" if len(measured) == 1 else "fixes"
    cost = f"Cost before the {fixes}: {cost_in_words(before)}."
    # With no work since, "nothing" would read as a success.
    has_work = any(each.after.conversations for each in measured)
    return f"{cost} Since: {cost_in_words(after)}." if has_work else cost


def fix_in_words(placed: Placed) -> str:
    """A measure's strength and scope, for a reader who does not know those terms."""
    return _FIXES.get(placed.measure.strength, "a change") + _REACH.get(placed.measure.scope, "")


def _summed(rates: list[Rate]) -> Rate:
    return Rate(
        occurrences=sum(each.occurrences for each in rates),
        calls=sum(each.calls for each in rates),
        seconds=sum(each.seconds for each in rates),
        interventions=sum(each.interventions for each in rates),
    )


def left_out(stats: Stats) -> str:
    """The classes in use that no verdict can speak for. Empty if there are none."""
    in_use = {each.error_class.id for each in stats.histories if each.error_class.status != "RETIRED"}
    lacks = Counter(str(stats.observed[identifier].lacks) for identifier in in_use)
    reasons = (("symptom", "with no symptom"), ("history", "not yet counted by a scan"))
    parts = [f"{counted(lacks[name], 'class', 'classes')} {words}" for name, words in reasons if lacks[name]]
    return f"Not observed: {', '.join(parts)}." if parts else ""


def rate_in_words(rate: Rate) -> str:
    if rate.share is None:
        return "no data"
    return f"{rate.affected:,} of {rate.conversations:,} ({rate.share:.0%})"


def time_in_words(seconds: int) -> str:
    if seconds < 90:
        return f"{seconds} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def cost_in_words(rate: Rate) -> str:
    parts = (
        counted(rate.calls, "call") if rate.calls else "",
        time_in_words(rate.seconds) if rate.seconds else "",
        counted(rate.interventions, "correction") if rate.interventions else "",
    )
    return ", ".join(filter(None, parts)) or (
        counted(rate.occurrences, "answer") if rate.occurrences else "nothing"
    )


def verdict_in_words(observed: Observed) -> str:
    before, after = observed.before, observed.after
    if observed.verdict == "recurred":
        where = f"{counted(after.occurrences, 'time')} in {counted(after.affected, 'conversation')}"
        return f"It happened again, {where}, last on {max(after.affected_days)}.{_trend(before, after)}"
    if observed.verdict == "held":
        work = f"{counted(after.conversations, 'conversation')} on {counted(len(after.days), 'day')}"
        expected = round(after.conversations * (before.share or 0))
        return f"Not once in {work}. At the old rate, about {expected:,} would have had it."
    if observed.verdict == "too_early":
        return _how_much_more(observed)
    if observed.lacks == "measure" and before.affected:
        return f"It was last seen on {max(before.affected_days)}, and no fix with a date is recorded."
    return {
        "symptom": "It has no symptom, so no transcript can show it.",
        "history": "No scan has counted its symptom yet.",
    }.get(observed.lacks or "", "It has never been seen, and no fix with a date is recorded.")


def _trend(before: Rate, after: Rate) -> str:
    if not (before.share and after.share) or after.conversations < _FEWEST_TO_COMPARE:
        return ""
    if after.share <= before.share / 2:
        return " It has become rarer."
    return " It is no rarer than before." if after.share >= before.share else ""


def _how_much_more(observed: Observed) -> str:
    if not (needed := observed.needed):
        return "It was never seen before the fix either, so there is no rate to compare with."
    conversations = max(needed)
    days = f" on {counted(needed.days, 'more day')}" if needed.days else ""
    since = "Not seen since the fix" if observed.after.conversations else "No conversation since the fix"
    return f"{since}. To call it stopped takes about {counted(conversations, 'more conversation')}{days}."


def pauses_in_words(observed: Observed) -> str:
    """Empty with no pause."""
    if not observed.pauses:
        return ""
    endings = ", ".join(
        f"{count:,} {name}" for name, count in observed.repeats.items() if count and name != "unknown"
    )
    after = observed.after_pauses
    repeated = f"repeated {after['repeated']:,}" + (f" ({endings})" if endings else "")
    return (
        f"Of {counted(len(observed.pauses), 'paused call')}, the agent changed {after['changed']:,}, "
        f"{repeated} and dropped {after['dropped']:,}."
    )


def split_by(observed: Observed, name_of: Callable[[Conversation], str]) -> Iterator[tuple[str, Rate, Rate]]:
    """The rates before and after, for each project or client."""
    moment = observed.since if observed.measure else float("inf")
    for name in sorted(set(map(name_of, observed.conversations))):
        own = [each for each in observed.conversations if name_of(each) == name]
        yield name, rate_of(own, end=moment), rate_of(own, start=moment)


def span_of(observed: Observed) -> tuple[date, date]:
    days = observed.before.days | observed.after.days
    return min(days), max(days)
