"""Triggers whose pauses the agent always overrides, to no harm. Each costs a turn and prevents nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acting_triggers
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.core.guard.symptoms.verdicts import Observed
from lessonloop.core.store.pauses import Pause

FEWEST_PAUSES = 5
_NEARLY_ALWAYS = 0.95


class Override(NamedTuple):
    number: int
    """The trigger's place in its class, from 1."""
    trigger: str
    """Its fingerprint."""
    project: str
    """Empty for the folders that are no registered project."""
    pauses: int
    overridden: int

    @property
    def words(self) -> str:
        where = f"in {self.project}" if self.project else "outside your projects"
        pauses = f"{self.overridden:,} of {self.pauses:,} pauses"
        return f"trigger {self.number}: {pauses} {where} repeated, to no harm"


def overrides_of(error_class: ErrorClass, pauses: Iterable[Pause], observed: Observed) -> Iterator[Override]:
    """For the triggers as they are now: one that was changed since starts afresh."""
    groups: dict[tuple[str, str], list[Pause]] = defaultdict(list)
    for pause in pauses:
        groups[pause.trigger, pause.project].append(pause)
    if not groups:
        return
    places = {fingerprint(each): number for number, each in enumerate(acting_triggers(error_class), 1)}
    affected = {each.id for each in observed.conversations if each.hits}
    for (trigger, project), group in groups.items():
        overridden = [each for each in group if each.overridden]
        harmed = any(
            each.ended in ("failed", "refused") or each.conversation in affected for each in overridden
        )
        is_always = len(overridden) >= max(FEWEST_PAUSES, _NEARLY_ALWAYS * len(group))
        if trigger in places and is_always and not harmed:
            yield Override(places[trigger], trigger, project, len(group), len(overridden))
