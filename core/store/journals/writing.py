"""The entries that we write into journals."""

from collections.abc import Sequence
from datetime import date

from lessonloop.catalog.keys import Key
from lessonloop.catalog.language import Language
from lessonloop.catalog.manifestations import ROLE_WORDS, Role
from lessonloop.catalog.markdown import as_text, as_title
from lessonloop.core.store.inbox.lesson import headline
from lessonloop.core.store.journals.openings import leading_key

TITLES: dict[str, dict[Language, str]] = {
    "W": {"en": "# Work incidents", "ru": "# Журнал рабочих инцидентов"},
    "P": {"en": "# Project incidents", "ru": "# Журнал проектных инцидентов"},
}
_LABELS: dict[Language, tuple[str, str, str, str]] = {
    "en": ("Date", "Class", "Joined as", "Lesson"),
    "ru": ("Дата", "Класс", "Учтён как", "Урок"),
}


def entry(
    key: Key,
    day: date | None,
    text: str,
    classes: Sequence[str],
    role: Role,
    language: Language,
    title: str = "",
) -> str:
    title = as_title(title or headline(text).removeprefix(f"{key} — "), 120)
    joined_as = "" if role == "incident" else ROLE_WORDS[role][language]
    values = (str(day or ""), ", ".join(classes), joined_as, as_text(text, leading_key, "  "))
    lines = (
        f"- **{label}**: {value}" for label, value in zip(_LABELS[language], values, strict=True) if value
    )
    return "\n".join([f"### {key.label} — {title}", *lines])
