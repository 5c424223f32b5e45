"""What `arm` prints."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from lessonloop.catalog.drafting.measures import MeasureDraft
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.wording import counted
from lessonloop.core.guard.arming.offers import Offer, symptoms_for
from lessonloop.core.guard.arming.queue import needs_of
from lessonloop.core.guard.arming.wording import (
    cautions_about,
    dropped_in_words,
    keys_in_words,
    measure_in_words,
    symptom_in_words,
)
from lessonloop.core.guard.backtest.report import TriggerResult
from lessonloop.core.guard.backtest.wording import rate_sentence


@dataclass(frozen=True)
class Entry:
    error_class: ErrorClass
    offers: list[Offer]
    shown: Offer | None
    measures: MeasureDraft | None


def as_json(entry: Entry, results: Sequence[TriggerResult], seen_tools: Collection[str]) -> dict[str, object]:
    error_class, shown = entry.error_class, entry.shown
    figures = ("fired", "spoke", "interrupted", "rate", "noisy", "samples")
    return {
        "id": error_class.id,
        "title": error_class.title,
        "incidents": len(error_class.incidents),
        "needs": needs_of(error_class),
        "sources": [each.source for each in entry.offers if each.triggers],
        "source": shown.source if shown else None,
        "signature": shown.prose if shown else None,
        "triggers": shown.triggers if shown else [],
        "cautions": [cautions_about(each, seen_tools) for each in shown.triggers] if shown else [],
        "symptoms": symptoms_for(error_class, shown, shown.triggers, results) if shown else [],
        "dropped": [{"text": each.text, "widens": each.widens} for each in shown.dropped] if shown else [],
        "backtest": [{name: getattr(result, name) for name in figures} for result in results] or None,
        "measures": [
            dict.fromkeys(("date", "after", "external"))
            | {key: str(value) for key, value in each.table().items()}
            for each in (entry.measures.measures if entry.measures else [])
        ],
        "notes": [note for draft in (shown, entry.measures) if draft for note in draft.notes],
    }


def as_lines(entry: Entry, results: Sequence[TriggerResult], seen_tools: Collection[str]) -> Iterator[str]:
    error_class, shown = entry.error_class, entry.shown
    count = len(error_class.incidents)
    yield f"{error_class.id}  {error_class.title}  ({counted(count, 'incident')})"
    if shown:
        yield f"  Signature: {shown.prose}"
        for number, trigger in enumerate(shown.triggers, 1):
            heading, keys = keys_in_words(trigger)
            yield f"  Trigger {number}: {heading}"
            yield from (f"      {key} {value}" for key, value in keys)
            yield from (f"      {each}" for each in cautions_about(trigger, seen_tools))
            yield from (
                f"      It {rate_sentence(each)}." for each in results[number - 1 : number] if each.among_tool
            )
        for symptom in symptoms_for(error_class, shown, shown.triggers, results):
            yield f"  {symptom_in_words(symptom)}"
        if not shown.triggers:
            yield "  No trigger can be drafted from it."
        yield from (f"  {dropped_in_words(each)}: {each.text}" for each in shown.dropped if shown.triggers)
        yield from (f"  Note: {note}" for note in shown.notes)
        others = (each.source for each in entry.offers if each is not shown and each.triggers)
        yield from (f"  Another draft: --from {source}" for source in others)
    if entry.measures:
        yield f"  Current measure: {entry.measures.prose}"
        for number, measure in enumerate(entry.measures.measures, 1):
            yield f"  Measure {number}: {measure_in_words(measure)}"
        yield from (f"  Note: {note}" for note in entry.measures.notes)
    yield ""
