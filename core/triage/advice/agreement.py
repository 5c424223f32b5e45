"""How often the first suggestion was the class that the operator chose, for words and for advice."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.decision_details import Suggested
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.advice.book import read_book
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.suggestions import Suggester, first_by_words_then, matches_for

_MOST_IN_HINDSIGHT = 500


class Tally(NamedTuple):
    chosen: int = 0
    decisions: int = 0

    @property
    def rate(self) -> float | None:
        return self.chosen / self.decisions if self.decisions else None

    def __str__(self) -> str:
        return f"{self.chosen:,} of {self.decisions:,} ({self.rate:.0%})" if self.decisions else "none yet"


@dataclass(frozen=True)
class Agreement:
    words: Tally
    advice: Tally
    words_when_advised: Tally
    """On the same decisions as `advice`, and so the one to compare it with."""

    def as_json(self) -> dict[str, object]:
        return {name: {**tally._asdict(), "rate": tally.rate} for name, tally in vars(self).items()}

    def __str__(self) -> str:
        differs = self.advice.decisions and self.words_when_advised != self.words
        same = f"; words on those lessons {self.words_when_advised}" if differs else ""
        return f"First suggestion chosen: words {self.words}, advice {self.advice}{same}."


def with_suggested(
    workspace: Workspace, suggester: Suggester | None, lessons: Sequence[Lesson], sorting: Sorting
) -> Sorting:
    """A class decision, with what words and advice put first. Call it before the decision teaches them.

    With no `suggester` at hand, `agreement` works out later what words would have put first.
    """
    if sorting.bucket != "class" or not lessons:
        return sorting
    first: Suggested = {"founded": sorting.new_class is not None}
    # A statistic must never stand in a decision's way.
    with suppress(Refusal):
        if suggester is None:
            first["unranked"] = True
        for match in matches_for(workspace, suggester, lessons)[:1] if suggester else ():
            first["words"] = match.error_class.id
        if advice := read_book(workspace).on_all([lesson.text for lesson in lessons]):
            first["advice"] = next(iter(advice.classes), None)
            first["bucket"] = advice.bucket
    return replace(sorting, details={**sorting.details, "suggested": first})


def agreement(workspace: Workspace) -> Agreement:
    """Over the class decisions that stand. Advice for a new class is chosen when one is founded."""
    words, advice, words_when_advised = [], [], []
    standing = workspace.log.standing()
    unranked = [each for each in standing if each.details.get("suggested", {}).get("unranked")]
    in_hindsight = first_by_words_then(workspace, unranked[-_MOST_IN_HINDSIGHT:])
    for decision in standing:
        first = decision.details.get("suggested")
        if first is None:
            continue
        suggested = first.get("words") or in_hindsight.get(decision.number)
        by_words = [suggested in decision.classes] if suggested else []
        words += by_words
        if "advice" in first:
            for_new = first["advice"] is None and first.get("bucket") == "class"
            advice.append(bool(first.get("founded")) if for_new else first["advice"] in decision.classes)
            words_when_advised += by_words
    return Agreement(*(Tally(sum(each), len(each)) for each in (words, advice, words_when_advised)))
