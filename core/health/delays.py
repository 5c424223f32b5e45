"""How long an incident took to reach the shared layer: the catalog, or a doctrine topic."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from statistics import fmean, median

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.keys import find_keys
from lessonloop.catalog.markdown import HEADING, scan
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.history import History
from lessonloop.core.spread.doctrine.rules import topic_shelves
from lessonloop.core.store.workspace import Workspace


@dataclass(frozen=True)
class Delays:
    days: list[int]
    unknown: int

    @property
    def mean(self) -> float | None:
        return fmean(self.days) if self.days else None

    @property
    def median(self) -> float | None:
        return float(median(self.days)) if self.days else None


def delays_of(workspace: Workspace, histories: Iterable[History], dates: Dates) -> Delays:
    """An incident that stands in two classes counts once. One typed in by hand has no day of arrival."""
    arrived: dict[str, date] = {}
    for key, day in (*_decided(workspace), *_in_doctrine(workspace, dates.problems)):
        arrived[key] = min(day, arrived.get(key, day))
    delays: dict[str, int | None] = {}
    for history in histories:
        for undated in history.undated:
            delays.setdefault(undated.folded, None)
        for incident in history.incidents:
            names = [key.folded for key in incident.keys]
            days = ((arrived[name] - incident.day).days for name in names if name in arrived)
            delays[min(names)] = min((each for each in days if each >= 0), default=None)
    known = [each for each in delays.values() if each is not None]
    return Delays(known, len(delays) - len(known))


def _decided(workspace: Workspace) -> Iterator[tuple[str, date]]:
    for decision in workspace.log.standing():
        if decision.needs_commit and (day := find_date(decision.at)):
            yield from ((key.casefold(), day) for key in decision.keys)


def _in_doctrine(workspace: Workspace, problems: list[str]) -> Iterator[tuple[str, date]]:
    """The keys that dated sections cite."""
    for shelf in topic_shelves(workspace):
        if shelf.problem:
            problems.append(shelf.problem)
        day = None
        for line in scan(shelf.text):
            if not line.literal and (heading := HEADING.match(line.text)) and len(heading[1]) <= 2:
                day = find_date(line.text)
            if day and not line.literal:
                yield from ((key.folded, day) for key in find_keys(line.text))
