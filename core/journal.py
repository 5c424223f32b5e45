"""A project's incident journals, and the numbers that they give out."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from lessonloop.catalog.keys import NUMBER, Key, find_keys, kind_of
from lessonloop.catalog.language import Language
from lessonloop.catalog.manifestations import Role
from lessonloop.catalog.markdown import as_text, as_title, scan
from lessonloop.core.files import TextFile
from lessonloop.core.inbox.lesson import parts_of
from lessonloop.core.workspace import Project, Workspace

JOURNALS = {"W": "audit/work-incidents.md", "P": "audit/project-incidents.md"}
TITLES: dict[str, dict[Language, str]] = {
    "W": {"en": "# Work incidents", "ru": "# Журнал рабочих инцидентов"},
    "P": {"en": "# Project incidents", "ru": "# Журнал проектных инцидентов"},
}
_LABELS: dict[Language, tuple[str, str, str, str]] = {
    "en": ("Date", "Class", "Joined as", "Lesson"),
    "ru": ("Дата", "Класс", "Учтён как", "Урок"),
}
# A number that opens a line, after any marks: a heading in any style, a table row, our comment.
_OPENING_NUMBER = re.compile(rf"[^\w\n]{{0,12}}(?:(\w[\w.-]*):)?{NUMBER}")
_NUMBER_IN_HEADING = re.compile(rf"#{{1,6}}\s.{{0,60}}?(?<![\w:])(){NUMBER}")


def journal_paths(project: Project) -> list[Path]:
    """Ours, and any others that people keep beside them."""
    return sorted(path for path in project.folder.glob("audit/*.md") if "incidents" in path.name.lower())


def _numbers(project: Project) -> Iterator[tuple[Key, bool]]:
    """Each number that the journals have taken, and whether only a comment holds it."""
    for path in journal_paths(project):
        for line in scan(TextFile.read(path).text):
            is_comment = line.text.startswith("<!--")
            found = _OPENING_NUMBER.match(line.text) or _NUMBER_IN_HEADING.match(line.text)
            # An indented line is some entry's own text, and a fenced one is a template.
            if not found or line.text.startswith("  ") or (line.literal and not is_comment):
                continue
            if (found[1] or project.name).casefold() == project.name.casefold():
                yield Key(project.name, kind_of(found[2]), int(found[3])), is_comment


def recorded_keys(project: Project) -> set[Key]:
    return {key for key, is_comment in _numbers(project) if not is_comment}


def highest_number(workspace: Workspace, project: Project, kind: str) -> int:
    """The highest in the journals, the catalog and the decision log: a number is never reused."""
    logged = find_keys(" ".join(key for decision in workspace.log.history() for key in decision.keys))
    taken = [*(key for key, _ in _numbers(project)), *find_keys(workspace.catalog().text), *logged]
    ours = (key for key in taken if key.kind == kind and key.project.casefold() == project.name.casefold())
    return max((key.number for key in ours), default=0)


def entry(key: Key, day: date, text: str, classes: Sequence[str], role: Role, language: Language) -> str:
    parts = parts_of(text)
    title = as_title(parts.got if parts else text.partition("\n")[0], 90)
    values = (day.isoformat(), ", ".join(classes), "" if role == "incident" else role, as_text(text, "  "))
    lines = (
        f"- **{label}**: {value}" for label, value in zip(_LABELS[language], values, strict=True) if value
    )
    return "\n".join([f"### {key.label} — {title}", *lines])
