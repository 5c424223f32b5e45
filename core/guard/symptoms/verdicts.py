"""What the transcripts say of each class's latest measure."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cached_property
from typing import Literal

from lessonloop.catalog.dates import moment_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.symptoms import symptom_id, valid_symptoms
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.history import Placed, placed_measures
from lessonloop.core.guard.symptoms.evidence import Conversation, Evidence
from lessonloop.core.guard.symptoms.rates import Needed, Rate, Verdict, compare, rate_of, where_it_happens
from lessonloop.core.store.pauses import Pause
from lessonloop.core.store.workspace import Workspace

Lack = Literal["symptom", "history", "measure"]


@dataclass
class Observed:
    verdict: Verdict = "unobserved"
    before: Rate = field(default_factory=Rate)
    """With no measure, all of the history."""
    after: Rate = field(default_factory=Rate)
    needed: Needed | None = None
    lacks: Lack | None = None
    """Why it is `unobserved`."""
    measure: Placed | None = None
    since: float = 0
    """The moment from which on work counts as after the measure."""
    conversations: list[Conversation] = field(default_factory=list)
    """Those that the rates are of."""
    pauses: list[Pause] = field(default_factory=list)
    """From the day of the measure on."""

    @property
    def after_pauses(self) -> dict[str, int]:
        outcomes = Counter(pause.outcome for pause in self.pauses)
        return {name: outcomes[name] for name in ("changed", "repeated", "dropped")}

    @property
    def repeats(self) -> dict[str, int]:
        """How the repeated calls ended."""
        endings = Counter(pause.ended or "unknown" for pause in self.pauses if pause.outcome == "repeated")
        return {name: endings[name] for name in ("fine", "failed", "refused", "unknown")}

    @property
    def affected_since(self) -> list[Conversation]:
        """By their last occurrence, the oldest first."""
        later = (each for each in self.conversations if each.hits and each.hits[-1].at > self.since)
        return sorted(later, key=lambda each: each.hits[-1].at) if self.measure else []


class Observer:
    """Reads what was counted once, for any number of classes."""

    def __init__(self, workspace: Workspace, evidence: Evidence | None = None) -> None:
        self._workspace = workspace
        self.evidence = evidence or Evidence.read(workspace)

    def of(self, error_class: ErrorClass, measures: Sequence[Placed]) -> Observed:
        """`measures` are the class's own, oldest first."""
        symptoms = valid_symptoms(error_class)
        conversations = where_it_happens(self.evidence.conversations(set(map(symptom_id, symptoms))))
        observed = Observed(measure=measures[-1] if measures else None, conversations=conversations)
        first_day = measures[-1].day if measures else date.min
        observed.pauses = [each for each in self._pauses_of(error_class) if each.time.date() >= first_day]
        if not (symptoms and conversations):
            observed.lacks = "history" if symptoms else "symptom"
        elif not observed.measure:
            observed.lacks, observed.before = "measure", rate_of(conversations)
        else:
            observed.since = self._moment_of(error_class, observed.measure)
            comparison = compare(conversations, observed.since)
            observed.verdict, observed.before, observed.after, observed.needed = comparison
        return observed

    def _moment_of(self, error_class: ErrorClass, placed: Placed) -> float:
        """When it was recorded, if that was here and on its own day. Otherwise the end of that day."""
        recorded = self._recorded.get((error_class.id, placed.day))
        # The log's times are cut to the second.
        return recorded.timestamp() + 1 if recorded else datetime.combine(placed.day, time.max).timestamp()

    @cached_property
    def _recorded(self) -> dict[tuple[str, date], datetime]:
        moments: dict[tuple[str, date], datetime] = {}
        for decision in self._workspace.log.refreshed().standing():
            day, at = decision.details.get("measure", {}).get("date"), moment_of(decision.at)
            if day and at and str(at.date()) == day:
                moments |= {(identifier, at.date()): at for identifier in decision.classes[:1]}
        return moments

    def _pauses_of(self, error_class: ErrorClass) -> Iterable[Pause]:
        for identifier in (error_class.id, *self._merged_into.get(error_class.id, ())):
            yield from self.evidence.pauses.get(identifier, ())

    @cached_property
    def _merged_into(self) -> dict[str, list[str]]:
        """A class that was merged into another asked under its own number."""
        merged: dict[str, list[str]] = {}
        for each in self._workspace.catalog().classes:
            if each.heir:
                merged.setdefault(each.heir, []).append(each.id)
        return merged


def observed(workspace: Workspace, error_class: ErrorClass) -> Observed:
    """For one class. For many, keep one `Observer`."""
    measures = placed_measures(error_class, Dates(workspace, workspace.catalog()))
    return Observer(workspace).of(error_class, measures)
