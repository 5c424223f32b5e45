"""Rule 10: the share of classes that recur after a measure, and the figures around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key
from lessonloop.catalog.measures import CELLS, Cell, measures_of
from lessonloop.core.classes.dates import Dates
from lessonloop.core.classes.history import History, history_of
from lessonloop.core.guard.backtest.report import share
from lessonloop.core.guard.symptoms.evidence import Evidence
from lessonloop.core.guard.symptoms.verdicts import Observed, Observer
from lessonloop.core.health.activity import Activity, read_activity
from lessonloop.core.health.attention import Concern, concerns_of
from lessonloop.core.health.delays import Delays, delays_of
from lessonloop.core.store.workspace import Workspace


class Share(NamedTuple):
    measured: int
    recurred: int

    @property
    def rate(self) -> float | None:
        return share(self.recurred, self.measured)


@dataclass(frozen=True)
class Stats:
    project: str | None
    histories: list[History]
    delays: Delays
    activity: Activity
    concerns: list[Concern]
    ambiguous: dict[Key, list[str]]
    """Keys that fit more than one journal entry, with the places of those entries."""
    problems: list[str]
    observed: dict[str, Observed]
    """By class, what the transcripts show."""
    client: str | None = None
    clients: Sequence[str] = ()
    """Those whose conversations have been counted."""
    yearless: Sequence[str] = ()
    """The projects whose journals leave an incident undated by giving no year."""

    @cached_property
    def overall(self) -> Share:
        measured = [each for each in self.histories if each.measures]
        return Share(len(measured), sum(bool(each.recurrences) for each in measured))

    def among(self, strength: str = "", scope: str = "") -> Share:
        """The classes that have had such a measure, and those that recurred while it was their latest."""
        cells = {cell for cell in CELLS if strength in ("", cell[0]) and scope in ("", cell[1])}
        outcomes = [[failed for cell, failed in each if cell in cells] for each in self._outcomes]
        return Share(sum(map(bool, outcomes)), sum(map(any, outcomes)))

    @cached_property
    def _outcomes(self) -> list[list[tuple[Cell, bool]]]:
        return [list(_outcomes(each)) for each in self.histories]

    @property
    def gaps(self) -> list[int]:
        return [gap for each in self.histories for gap in each.gaps]

    @property
    def mtbr_days(self) -> float | None:
        return fmean(gaps) if (gaps := self.gaps) else None

    @property
    def undated(self) -> list[Key]:
        return list({key.folded: key for each in self.histories for key in each.undated}.values())

    @property
    def unplaced(self) -> list[str]:
        """The classes that claim a measure, but have none that can be placed in time."""
        classes = (each.error_class for each in self.histories if not each.measures)
        return [each.id for each in classes if measures_of(each) or each.status.startswith("COVERED")]


def _outcomes(history: History) -> Iterator[tuple[Cell, bool]]:
    last_days = [(placed.day, each) for each in history.recurrences if (placed := history.in_force(each))]
    for placed in history.measures:
        yield placed.measure.cell, any(day == placed.day and placed.precedes(each) for day, each in last_days)


def read_stats(workspace: Workspace, project: str | None = None, client: str | None = None) -> Stats:
    """With `project`: the classes that cite it, and only its incidents. A merged class counts in its heir.

    With `client`, only its conversations and firings count. A filed incident has no client.
    """
    catalog = workspace.catalog()
    dates = Dates(workspace, catalog)
    classes = (each for each in catalog.classes if not (each.heir and catalog.find(each.heir)))
    histories = [history_of(each, dates, project) for each in classes if not project or each.cites(project)]
    activity = read_activity(workspace, client)
    delays = delays_of(workspace, histories, dates)
    ambiguous = {key: [f"{each.file}:{each.line}" for each in fits] for key, fits in dates.ambiguous.items()}
    problems = dates.problems + catalog.duplicates_in_words
    try:
        evidence = Evidence.read(workspace, project, client)
    except Refusal as refusal:
        evidence = Evidence(())
        problems.append(str(refusal))
    observer = Observer(workspace, evidence)
    observed = {
        each.error_class.id: observer.of(each.error_class, each.measures) for each in reversed(histories)
    }
    concerns = concerns_of(workspace, histories, activity, observed, evidence.pauses)
    return Stats(
        project,
        histories,
        delays,
        activity,
        concerns,
        ambiguous,
        problems,
        observed,
        client,
        evidence.clients,
        sorted(dates.yearless),
    )
