"""One class in time: its dated incidents and measures, and so its recurrences."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import NamedTuple

from lessonloop.catalog.keys import Key
from lessonloop.catalog.measures import Measure, measures_of
from lessonloop.catalog.model import STATUSES, ErrorClass
from lessonloop.catalog.moves import rank_of
from lessonloop.core.classes.dates import Dates


class Incident(NamedTuple):
    day: date
    keys: tuple[Key, ...]

    @property
    def key(self) -> Key:
        return self.keys[0]


class Placed(NamedTuple):
    day: date
    measure: Measure
    is_exact: bool = True
    """If not, only the order is known, and `day` is the latest on which it can have been taken."""
    followed_by: frozenset[str] = frozenset()
    """The folded keys of the incidents that are known to be later, even if they are of the same day."""

    @property
    def when(self) -> str:
        return str(self.day) if self.is_exact else f"{self.day} or earlier"

    def precedes(self, incident: Incident) -> bool:
        """An incident on the day of the measure is most often its cause, so it counts only if known to."""
        return incident.day > self.day or (
            incident.day == self.day and incident.key.folded in self.followed_by
        )

    def __str__(self) -> str:
        return f"{self.when} ({self.measure.label})"


@dataclass(frozen=True)
class History:
    error_class: ErrorClass
    incidents: list[Incident]
    """The dated ones, oldest first."""
    undated: list[Key]
    measures: list[Placed]
    """Those that can be placed in time, oldest first; on one day, weakest first."""

    @cached_property
    def recurrences(self) -> list[Incident]:
        return [each for each in self.incidents if self.measures and self.measures[0].precedes(each)]

    @property
    def gaps(self) -> list[int]:
        """Days along the first measure and the recurrences after it."""
        days = [each.day for each in self.measures[:1] if each.is_exact] + [
            each.day for each in self.recurrences
        ]
        return [(later - earlier).days for earlier, later in pairwise(days)]

    @property
    def mtbr_days(self) -> float | None:
        return sum(self.gaps) / len(self.gaps) if self.gaps else None

    def in_force(self, incident: Incident) -> Placed | None:
        """The latest measure from before it."""
        return next((each for each in reversed(self.measures) if each.precedes(incident)), None)

    def is_answered(self, incident: Incident) -> bool:
        """Whether a measure that protects was taken since. One more note is too weak."""
        return any(not each.precedes(incident) and each.measure.status != "OPEN" for each in self.measures)

    @property
    def unanswered(self) -> Incident | None:
        """The latest recurrence, while nothing has been done about it."""
        return next((last for last in self.recurrences[-1:] if not self.is_answered(last)), None)

    @property
    def failed(self) -> Placed | None:
        """The measure that the unanswered recurrence got past: the best of those taken before it."""
        last = self.unanswered
        return self.best_before(last) if last else None

    def best_before(self, incident: Incident) -> Placed | None:
        earlier = (each for each in reversed(self.measures) if each.precedes(incident))
        # A wide hook that a narrow elimination was added to still covers the rest, and it is what failed.
        return max(
            earlier,
            key=lambda each: (
                each.measure.is_strong and each.measure.scope == "class",
                rank_of(each.measure),
            ),
            default=None,
        )

    @property
    def status(self) -> str:
        """By the best of the measures that no incident has followed."""
        last = self.incidents[-1:]
        standing = (each.measure.status for each in self.measures if not any(map(each.precedes, last)))
        return max(standing, key=STATUSES.index, default="OPEN")

    def until(self, day: date) -> "History":
        incidents = [each for each in self.incidents if each.day <= day]
        measures = [each for each in self.measures if each.day <= day]
        return History(self.error_class, incidents, self.undated, measures)


def history_of(error_class: ErrorClass, dates: Dates, project: str | None = None) -> History:
    """With `project`, only its incidents count."""
    dated, undated = [], []
    for entry in dates.events(error_class):
        if project and entry.key.project.casefold() != project.casefold():
            continue
        if day := dates.of(entry):
            dated.append(Incident(day, entry.keys))
        else:
            undated.append(entry.key)
    dated.sort(key=lambda each: each.day)
    return History(error_class, dated, undated, placed_measures(error_class, dates))


def placed_measures(error_class: ErrorClass, dates: Dates) -> list[Placed]:
    placed = []
    for measure in measures_of(error_class):
        exact = dates.of_measure(measure, error_class)
        if day := exact or dates.of_key(measure.before, error_class):
            placed.append(Placed(day, measure, exact is not None, _listed_from(error_class, measure.before)))
    return sorted(placed, key=lambda each: (each.day, not each.measure.before, rank_of(each.measure)))


def _listed_from(error_class: ErrorClass, first: Key | None) -> frozenset[str]:
    if first is None:
        return frozenset()
    later = dropwhile(lambda entry: not any(map(first.same_as, entry.keys)), error_class.incidents)
    return frozenset(key.folded for entry in later for key in entry.keys)
