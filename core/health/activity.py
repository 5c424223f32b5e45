"""How often each class's triggers fire, from the hook's log and its counts of calls."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from lessonloop.core.clients import client_named
from lessonloop.core.guard.backtest.report import NOISY_RATE, population_of
from lessonloop.core.store.firings import call_counts, log_start, read_firings
from lessonloop.core.store.workspace import Workspace

WINDOW_DAYS = 30
FEWEST_CALLS = 20
"""Among fewer, a rate says too little to call a trigger noisy."""
_COUNTED_AS = {"calls": "before_tool", "answers": "stop", "prompts": "prompt"}


@dataclass
class ClassFirings:
    """Of one class. All but `last` is about the window."""

    last: date | None = None
    by_day: Counter[date] = field(default_factory=Counter)
    by_population: Counter[str] = field(default_factory=Counter)
    by_trigger: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By fingerprint and population."""


@dataclass(frozen=True)
class Activity:
    since: date
    """The first day (UTC) of the window."""
    today: date
    among: dict[str, int]
    """The calls, answers and prompts that the hook saw in the window."""
    classes: dict[str, ClassFirings]

    def of(self, identifier: str) -> ClassFirings:
        return self.classes.get(identifier) or ClassFirings()

    def fired(self, identifier: str) -> int:
        return self.of(identifier).by_day.total()

    def rate(self, identifier: str) -> float | None:
        """Among calls, answers or prompts, whichever is the highest."""
        fired = self.of(identifier).by_population
        return max((min(1.0, fired[name] / seen) for name, seen in self.among.items() if seen), default=None)

    def noise(self, identifier: str, fingerprints: list[str]) -> tuple[float, str] | None:
        """Rule 8, for the triggers as they are now: one that was narrowed since starts afresh."""
        rates = (
            (min(1.0, fired / self.among[population]), population)
            for (trigger, population), fired in self.of(identifier).by_trigger.items()
            if trigger in fingerprints and self.among[population] >= FEWEST_CALLS
        )
        return max((each for each in rates if each[0] > NOISY_RATE), default=None)


def read_activity(workspace: Workspace, client: str | None = None) -> Activity:
    today = datetime.now(UTC).date()
    since = today - timedelta(WINDOW_DAYS - 1)
    if start := log_start(workspace):
        since = min(today, max(since, start.astimezone(UTC).date() + timedelta(1)))
    classes: dict[str, ClassFirings] = {}
    log = workspace.log.refreshed()
    for each in read_firings(workspace):
        if each.outcome == "timed_out" or client not in (None, each.client):
            continue
        day = each.time.astimezone(UTC).date()
        identifier = log.current_id(each.class_id, each.time)
        if identifier not in classes:
            classes[identifier] = ClassFirings()
        firing = classes[identifier]
        firing.last = max(day, firing.last or day)
        if day >= since:
            firing.by_day[day] += 1
            firing.by_population[population_of(each.on)] += 1
            firing.by_trigger[each.trigger, population_of(each.on)] += 1
    counts = call_counts(workspace, since, client_named(client) if client else None)
    return Activity(since, today, {name: counts.get(kind, 0) for name, kind in _COUNTED_AS.items()}, classes)
