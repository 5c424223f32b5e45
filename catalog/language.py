"""Which of our two languages a text is in, and what a class's fields are called in each."""

import re
from typing import Literal

Language = Literal["en", "ru"]

LABELS: dict[str, dict[Language, str]] = {
    "statement": {"en": "Statement", "ru": "Формулировка"},
    "manifestations": {"en": "Manifestations", "ru": "Проявления"},
    "signature": {"en": "Trigger-signature", "ru": "Trigger-signature"},
    "question": {"en": "Question", "ru": "Вопрос-инъекция"},
    "measure": {"en": "Current measure", "ru": "Текущая мера"},
    "status": {"en": "Status", "ru": "Статус"},
}
_WORD = r"[^\W\d_]{2,}"
_OTHER_LABELS = {
    "signature": ("Signature", "Сигнатура", "Триггер-сигнатура"),
    "question": ("Вопрос",),
}


def fold(text: str) -> str:
    return text.casefold().replace("ё", "е")


def _label_key(label: str) -> str:
    return " ".join(re.findall(r"\w+", fold(label)))


_FIELDS = {
    _label_key(label): field
    for field, labels in LABELS.items()
    for label in (*labels.values(), *_OTHER_LABELS.get(field, ()))
}


def field_named(label: str) -> str | None:
    return _FIELDS.get(_label_key(label))


def language_of(text: str, default: Language = "en") -> Language:
    """Russian technical prose is full of Latin names, so a third of the words is enough.

    Inline code is in no language, unless there is nothing else.
    """
    start = text[:4000]
    words = re.findall(_WORD, re.sub(r"`[^`\n]*`", " ", start)) or re.findall(_WORD, start)
    if not words:
        return default
    return "ru" if 3 * sum("а" <= word[0].lower() <= "ё" for word in words) >= len(words) else "en"
