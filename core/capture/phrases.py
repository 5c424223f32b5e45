"""Sentences that are made before it is known in which language they will be read."""

from collections.abc import Callable

from lessonloop.catalog.language import Language
from lessonloop.core.capture.russian import RUSSIAN


class Phrase(str):
    """English text that carries its Russian twin. Any operation of `str` on it keeps only the English."""

    russian: str


def phrase(template: str, /, **values: object) -> Phrase:
    """`template` is a key of `RUSSIAN`. A value may be a phrase itself."""
    made = Phrase(template.format_map(values))
    russian = {name: in_language(value, "ru") for name, value in values.items()}
    made.russian = RUSSIAN[template].format_map(russian)
    return made


def reworded(text: str, change: Callable[[str], str]) -> Phrase:
    """With the same change made in both languages."""
    made = Phrase(change(text))
    made.russian = change(in_language(text, "ru"))
    return made


def in_language(text: object, language: Language) -> str:
    return text.russian if isinstance(text, Phrase) and language == "ru" else str(text)
