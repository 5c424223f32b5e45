"""The drafts on offer for a class's triggers: from its prose, from a starter class, from the advisor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from lessonloop.catalog.drafting.coverage import Dropped
from lessonloop.catalog.drafting.origin import conditions_digest, is_signature_edited
from lessonloop.catalog.drafting.signature import draft_signature
from lessonloop.catalog.drafting.starters import fitting_starter
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.starter.classes import starter_classes
from lessonloop.catalog.symptoms import Symptom
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.core.clients import known_tools
from lessonloop.core.guard.backtest.report import TriggerResult
from lessonloop.core.guard.symptoms.proposing import propose_symptoms

Source = Literal["prose", "starter", "advisor"]


@dataclass(frozen=True)
class Offer:
    source: Source
    prose: str
    """The signature that the triggers stand for. The spans of `dropped` point into it."""
    triggers: list[Trigger]
    dropped: list[Dropped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    starter: str = ""


def prose_offer(error_class: ErrorClass) -> Offer:
    draft = draft_signature(error_class, known_tools())
    if not is_signature_edited(error_class):
        return Offer("prose", draft.prose, draft.triggers, draft.dropped, draft.notes)
    # What the edit did not touch keeps the mode and the examples that it was given.
    present = {conditions_digest(each): each for each in triggers_of(error_class)}
    triggers = [present.get(conditions_digest(each), each) for each in draft.triggers]
    note = (
        "The signature was edited after the class was armed. A new draft replaces the triggers that were "
        "drafted from the old one. Those that you wrote or changed stay."
    )
    return Offer("prose", draft.prose, triggers, draft.dropped, [note, *draft.notes])


def starter_offer(error_class: ErrorClass) -> Offer | None:
    if (name := fitting_starter(error_class, known_tools())) is None:
        return None
    starter = starter_classes(error_class.language)[name]
    note = (
        f'From the starter class "{starter.title}", which reads alike. It follows that signature, not yours.'
    )
    return Offer("starter", starter.value("signature"), triggers_of(starter), notes=[note], starter=name)


def symptoms_for(
    error_class: ErrorClass, offer: Offer, kept: list[Trigger], replayed: Sequence[TriggerResult]
) -> list[Symptom]:
    """A draft that is wider than the class's own signature would count calls that were no mistake."""
    is_exact = offer.source != "starter" and not any(each.widens for each in offer.dropped)
    return propose_symptoms(error_class, kept, replayed) if is_exact else []


def first_usable(offers: list[Offer]) -> Offer:
    """Advice never decides, so the advisor's draft is never the one taken by default."""
    return next((each for each in offers if each.triggers and each.source != "advisor"), offers[0])


def in_mode(triggers: Iterable[Trigger], mode: str) -> list[Trigger]:
    return [each | {"mode": mode} if each["on"] == "before_tool" else each for each in triggers]
