"""Which starter class is about the same cause as a class of the user's."""

from functools import cache

from lessonloop.catalog.drafting.signature import draft_signature
from lessonloop.catalog.language import Language
from lessonloop.catalog.matching.ranking import Profile, Ranker
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.starter.classes import starter_classes
from lessonloop.catalog.triggers.schema import Trigger
from lessonloop.catalog.triggers.tools import ToolNames

_ALIKE = 0.17
_SOMEWHAT_ALIKE = 0.07
# Few causes call for these conditions, so sharing one counts for much.
_TELLING_KEYS = {"after_block", "unless_read", "removes"}


@cache
def _ranker(language: Language) -> Ranker:
    return Ranker(
        Profile(name, each.title, each.statement, (each.value("signature"), each.question))
        for name, each in starter_classes(language).items()
    )


def fitting_starter(error_class: ErrorClass, tools: ToolNames) -> str | None:
    """The lasting name of the closest starter class, if one is close."""
    fields = (error_class.value(name) for name in ("title", "title", "statement", "question", "signature"))
    ranked = _ranker(error_class.language).rank(" ".join(fields), 3)
    if ranked[0].score >= _ALIKE:
        return ranked[0].id
    starters = starter_classes(error_class.language)
    telling = {
        each.id: _telling(triggers_of(starters[each.id])) for each in ranked if each.score >= _SOMEWHAT_ALIKE
    }
    own = _telling(draft_signature(error_class, tools).triggers) if any(telling.values()) else set()
    return next((name for name, keys in telling.items() if keys & own), None)


def _telling(triggers: list[Trigger]) -> set[str]:
    return {key for trigger in triggers for key in trigger} & _TELLING_KEYS
