"""An incident journal's entries as lessons that keep their keys."""

import re
from pathlib import Path

from lessonloop.catalog.keys import find_keys
from lessonloop.core.capture.importing.reading import Candidate, Reading
from lessonloop.core.store.journals import Entry, as_lesson, parse_journal, read_entries
from lessonloop.core.store.journals.lessons import title_mark
from lessonloop.core.store.projects import free_name
from lessonloop.core.store.workspace import Project, Workspace

_NAMED_SO = re.compile(r"incident|инцидент", re.IGNORECASE)


def identity_of(label: str, title: str) -> str:
    """From the words of a stamp, so that an entry that was harvested is known too."""
    return f"{label} {title}"


def as_journal(workspace: Workspace, project: Project | None, text: str, plain: Reading) -> Reading | None:
    """None unless most of what `plain`, the same text read as any Markdown, holds are keyed entries."""
    path = plain.file
    owner = workspace.project_at(path.parent)
    name = owner.name if owner else project.name if project else _name_for(workspace, path)
    journal = parse_journal(text, name, path)
    if not journal.entries:
        return None
    taken = {line.strip() for entry in journal.entries for line in entry.text.split("\n")}
    starts, lines = {entry.line for entry in journal.entries}, text.split("\n")

    def is_outside(line: int) -> bool:
        return line not in starts and lines[line - 1].strip() not in taken

    others = [each for each in plain.lessons if is_outside(each.line)]
    if len(others) > len(journal.entries) and not _NAMED_SO.search(path.name):
        return None
    reading = Reading(path, skipped=[each for each in plain.skipped if is_outside(each.line)])
    # A dated entry that was never given a number is a lesson all the same.
    for other in others:
        if other.day:
            reading.lessons.append(other)
        else:
            reading.skip(other.line, "has no incident key and no date", other.text)
    for missed in journal.missed:
        if missed.why != "mention":
            reading.skip(missed.line, "has a number but is no entry", lines[missed.line - 1])
    _add_entries(workspace, project, owner, journal.entries, reading)
    reading.lessons.sort(key=lambda lesson: lesson.line)
    return reading


def _add_entries(
    workspace: Workspace,
    project: Project | None,
    owner: Project | None,
    entries: list[Entry],
    reading: Reading,
) -> None:
    placed = _placed_keys(workspace)
    held = {} if owner or not project else read_entries(project).by_key()

    def is_another_incident(entry: Entry) -> bool:
        titles = [each.title for each in held.get(entry.key, ())]
        return entry.title not in titles and (bool(titles) or entry.key.folded in placed)

    # A journal from elsewhere may count from 001 as this project does. Its keys then take its own name.
    clashes = owner is None and any(map(is_another_incident, entries))
    for entry in entries:
        if clashes:
            entry = entry._replace(key=entry.key._replace(project=_name_for(workspace, entry.file)))
        text, stamp = as_lesson(entry)
        if entry.key.folded in placed:
            reading.skip(entry.line, "already in a class, or sorted", text)
        else:
            is_ours = project is not None and entry.key.project == project.name
            identity = identity_of(entry.key.label, title_mark(entry.title))
            reading.lessons.append(
                Candidate(text, entry.line, entry.date, "", identity, stamp if is_ours else "")
            )


def _name_for(workspace: Workspace, journal: Path) -> str:
    folder = journal.resolve().parent
    return free_name(workspace, folder.parent if folder.name == "audit" else folder)


def _placed_keys(workspace: Workspace) -> set[str]:
    listed = (entry.key for known in workspace.catalog().classes for entry in known.manifestations)
    logged = " ".join(key for decision in workspace.log.standing() for key in decision.keys)
    return {key.folded for key in (*listed, *find_keys(logged))}
