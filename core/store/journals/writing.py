"""The entries that we write into journals."""

from collections.abc import Sequence
from datetime import date

from lessonloop.catalog.keys import Key
from lessonloop.catalog.language import Language
from lessonloop.catalog.manifestations import Role
from lessonloop.catalog.markdown import as_text, as_title
from lessonloop.core.store.inbox.lesson import parts_of

TITLES: dict[str, dict[Language, str]] = {
    "W": {"en": "# Work incidents", "ru": "# Журнал рабочих инцидентов"},
    "P": {"en": "# Project incidents", "ru": "# Журнал проектных инцидентов"},
}
_LABELS: dict[Language, tuple[str, str, str, str]] = {
    "en": ("Date", "Class", "Joined as", "Lesson"),
    "ru": ("Дата", "Класс", "Учтён как", "Урок"),
}


def entry(
    key: Key, day: date | None, text: str, classes: Sequence[str], role: Role, language: Language
) -> str:
    parts = parts_of(text)
    title = as_title(parts.got if parts else text.partition("\n")[0].removeprefix(f"{key} — "), 90)
    values = (str(day or ""), ", ".join(classes), "" if role == "incident" else role, as_text(text, "  "))
    lines = (
        f"- **{label}**: {value}" for label, value in zip(_LABELS[language], values, strict=True) if value
    )
    return "\n".join([f"### {key.label} — {title}", *lines])
