"""Doctrine: a file a topic in the references, a dated section a lesson."""

import re
from collections.abc import Sequence
from datetime import date

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language
from lessonloop.catalog.markdown import as_text, as_title
from lessonloop.core.inbox.lesson import parts_of
from lessonloop.core.workspace import Workspace

LABELS: dict[Language, tuple[str, str, str, str]] = {
    "en": ("Observation", "Rule", "Source", "Class"),
    "ru": ("Наблюдение", "Правило", "Источник", "Класс"),
}
_TOPIC = re.compile(r"\w[\w.+-]{0,79}")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def topics(workspace: Workspace) -> list[str]:
    files = workspace.references.glob("*.md")
    return sorted((path.stem for path in files if path != workspace.catalog_path), key=str.casefold)


def topic_named(workspace: Workspace, typed: str) -> str:
    """The existing topic of that name in any letter case, or a new name that is a safe file name anywhere."""
    name = re.sub(r"\.md$", "", typed.strip(), flags=re.IGNORECASE)
    new = "-".join(name.split())
    for topic in topics(workspace):
        if topic.casefold() in (name.casefold(), new.casefold()):
            return topic
    if not new:
        raise Refusal("Doctrine needs a topic.")
    if (
        not _TOPIC.fullmatch(new)
        or _WINDOWS_DEVICE.match(new)
        or new.casefold() == workspace.catalog_path.stem
    ):
        raise Refusal(f"{typed!r} cannot name a topic. Use up to 80 letters, digits, `.`, `_` and `-`.")
    return new


def proposed_rule(text: str) -> str:
    parts = parts_of(text)
    return parts.workaround if parts and parts.workaround else text


def section(
    day: date,
    observations: Sequence[str],
    rule: str,
    keys: Sequence[str],
    classes: Sequence[str],
    language: Language,
) -> str:
    observed, ruled, source, listed = LABELS[language]
    fields = [
        *((observed, text) for text in dict.fromkeys(observations)),
        (ruled, rule),
        (source, ", ".join(keys)),
    ]
    if classes:
        fields.append((listed, ", ".join(classes)))
    heading = f"## {day.isoformat()} — {as_title(rule.strip().partition(chr(10))[0], 90)}"
    return "\n\n".join([heading, *(f"**{label}.** {as_text(value)}" for label, value in fields)])
