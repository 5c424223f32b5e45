"""Drafts replayed over past conversations, together with the triggers that the catalog has."""

from collections.abc import Iterable, Mapping

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import Protection, protection_of
from lessonloop.catalog.triggers.editing import with_only
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.core.guard.backtest.report import NOISY_RATE, Report, TriggerResult

_ENOUGH_TO_JUDGE = 50


def classes_to_replay(catalog: Catalog, drafts: Mapping[str, list[Trigger]]) -> list[ErrorClass]:
    """The armed classes as they would be. A class in `drafts` has only those triggers."""
    drafted = [with_only(catalog.get(name), each) for name, each in drafts.items() if each]
    armed = [each for each in catalog.classes if protection_of(each) is Protection.ARMED]
    return [each for each in armed if not drafts.get(each.id)] + drafted


def results_of(report: Report, class_id: str) -> list[TriggerResult]:
    return [result for result in report.triggers if result.class_id == class_id]


def require_quiet(results: Iterable[TriggerResult], numbers: Iterable[int]) -> None:
    """Rule 8. A handful of past calls proves nothing either way."""
    for result, number in zip(results, numbers, strict=False):
        if result.noisy and result.among >= _ENOUGH_TO_JUDGE:
            raise Refusal(
                f"Trigger {number} fires {result.rate:.0%} of the time, over the limit of {NOISY_RATE:.0%}. "
                "Narrow it, or leave it out."
            )
