"""The entries that we write into journals."""

from collections.abc import Sequence
from datetime import date

from lessonloop.catalog.keys import Key
from lessonloop.catalog.language import Language
from lessonloop.catalog.manifestations import ROLE_WORDS, Role
from lessonloop.catalog.markdown import HEADING, as_text, as_title
from lessonloop.core.store.inbox.lesson import headline
from lessonloop.core.store.journals.openings import leading_key

TITLES: dict[str, dict[Language, str]] = {
    "W": {"en": "# Work incidents", "ru": "# Журнал рабочих инцидентов"},
    "P": {"en": "# Project incidents", "ru": "# Журнал проектных инцидентов"},
}
_USUAL_DEPTH = 3
_LABELS: dict[Language, tuple[str, str, str, str]] = {
    "en": ("Date", "Class", "Joined as", "Lesson"),
    "ru": ("Дата", "Класс", "Учтён как", "Урок"),
}


def depth_in(journal: str) -> int:
    """That of its last entry's heading. A deeper heading would read as a part of that entry."""
    headings = (HEADING.match(line) for line in reversed(journal.split("\n")) if line.startswith("##"))
    return next((len(each[1]) for each in headings if each and leading_key(each[2] or "")), _USUAL_DEPTH)


def entry(
    key: Key,
    day: date | None,
    text: str,
    classes: Sequence[str],
    role: Role,
    language: Language,
    title: str = "",
    depth: int = _USUAL_DEPTH,
) -> str:
    title = as_title(title or headline(text).removeprefix(f"{key} — "), 120)
    joined_as = "" if role == "incident" else ROLE_WORDS[role][language]
    values = (str(day or ""), ", ".join(classes), joined_as, as_text(text, leading_key, "  "))
    lines = (
        f"- **{label}**: {value}" for label, value in zip(_LABELS[language], values, strict=True) if value
    )
    return "\n".join([f"{'#' * depth} {key.label} — {title}", *lines])
