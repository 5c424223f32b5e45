"""What the operator has made of one task's drafts, before answering."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lessonloop.catalog.drafting.measures import MeasureDraft, draft_measures
from lessonloop.catalog.measures import Measure
from lessonloop.catalog.symptoms import Symptom
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.core.guard.arming.advice import offers_for
from lessonloop.core.guard.arming.offers import Offer, first_usable, in_mode, symptoms_for
from lessonloop.core.guard.arming.queue import Task
from lessonloop.core.guard.backtest.report import TriggerResult
from lessonloop.core.store.workspace import Workspace


@dataclass
class Choices:
    task: Task
    cursor: int = 0
    left_out: set[int] = field(default_factory=set)
    is_edited: bool = False

    @property
    def size(self) -> int:
        raise NotImplementedError

    @property
    def numbers(self) -> list[int]:
        """Of the items that are kept, from 1."""
        return [index + 1 for index in range(self.size) if index not in self.left_out]

    def step(self, by: int) -> None:
        self.cursor = (self.cursor + by) % max(1, self.size)

    def toggle(self) -> None:
        self.left_out ^= {self.cursor} if self.size else set()


@dataclass
class TriggerChoices(Choices):
    offers: list[Offer] = field(default_factory=list)
    shown: int = 0

    @property
    def offer(self) -> Offer:
        return self.offers[self.shown]

    @property
    def size(self) -> int:
        return len(self.offer.triggers)

    @property
    def kept(self) -> list[Trigger]:
        return [self.offer.triggers[number - 1] for number in self.numbers]

    def symptoms(self, replayed: Sequence[TriggerResult]) -> list[Symptom]:
        return symptoms_for(self.task.error_class, self.offer, self.kept, replayed)

    def next_offer(self) -> None:
        self.shown, self.cursor, self.left_out = (self.shown + 1) % len(self.offers), 0, set()

    def add_offer(self, offer: Offer) -> None:
        """It takes the place of an earlier one from the same source."""
        if self.offer.source == offer.source:
            self.cursor, self.left_out = 0, set()
        self.offers = [each for each in self.offers if each.source != offer.source] + [offer]

    def put(self, trigger: Trigger) -> None:
        """In place of the trigger under the cursor, or as the first."""
        triggers = list(self.offer.triggers)
        triggers[self.cursor : self.cursor + 1] = [trigger]
        self.offers[self.shown] = replace(self.offer, triggers=triggers)
        self.left_out.discard(self.cursor)

    def switch_mode(self) -> None:
        trigger = self.offer.triggers[self.cursor]
        self.put(*in_mode([trigger], "pause" if trigger["mode"] == "ask" else "ask"))


@dataclass
class MeasureChoices(Choices):
    draft: MeasureDraft = field(default_factory=lambda: MeasureDraft(""))

    @property
    def size(self) -> int:
        return len(self.draft.measures)

    @property
    def kept(self) -> list[Measure]:
        return [self.draft.measures[number - 1] for number in self.numbers]

    def put(self, measure: Measure) -> None:
        self.draft.measures[self.cursor : self.cursor + 1] = [measure]
        self.left_out.discard(self.cursor)


def choices_for(workspace: Workspace, task: Task) -> TriggerChoices | MeasureChoices:
    if task.need == "measure":
        return MeasureChoices(task, draft=draft_measures(task.error_class))
    offers = offers_for(workspace, task.error_class)
    return TriggerChoices(task, offers=offers, shown=offers.index(first_usable(offers)))
