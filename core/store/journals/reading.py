"""Finding a project's journals, and reading them together."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.home import INBOX
from lessonloop.core.store.journals.model import Entry, Reading
from lessonloop.core.store.journals.parse import parse_journal
from lessonloop.core.store.workspace import Project

PART_DEPTH = 2
"""How far below a project's folder one of its parts may keep an `audit` folder."""
_JOURNAL = re.compile(r"(?!.*(?:template|шаблон)).*(?:incident|инцидент).*\.md", re.IGNORECASE)
_NOT_PARTS = {"audit", "node_modules", "vendor", "venv", "build", "dist", "target", "tests", "fixtures"}


def journal_paths(project: Project) -> list[Path]:
    """Ours, and any others that people keep beside them."""
    paths = []
    for audit in _audit_folders(str(project.folder), PART_DEPTH):
        for folder, inner, names in os.walk(audit):
            inner[:] = [name for name in inner if name != "notices" and not name.startswith(".")]
            paths += [
                Path(folder, name)
                for name in names
                if not name.startswith((".", "~")) and _JOURNAL.fullmatch(f"{folder[len(audit) :]}/{name}")
            ]
    return sorted(paths)


def _audit_folders(folder: str, depth: int) -> Iterator[str]:
    yield os.path.join(folder, "audit")
    try:
        inner = [each for each in os.scandir(folder) if each.is_dir(follow_symlinks=False)] if depth else []
    except OSError:
        return
    for part in inner:
        if part.name.startswith(".") or part.name in _NOT_PARTS:
            continue
        # With an inbox or a repository of its own, it is another project.
        if not any(os.path.exists(os.path.join(part, own)) for own in (INBOX, ".git")):
            yield from _audit_folders(part.path, depth - 1)


def load_journals(project: Project) -> tuple[list[TextFile], list[str]]:
    """The journals' bytes, and why any could not be had."""
    files, problems = [], []
    try:
        project.require_folder()
    except Refusal as refusal:
        return [], [str(refusal)]
    for path in journal_paths(project):
        try:
            files.append(TextFile.read(path))
        except Refusal as refusal:
            problems.append(str(refusal))
    return files, problems


def read_entries(project: Project) -> Reading:
    """Every entry of every journal of the project. It never refuses: see `Reading.problems`."""
    return read_journals(project, *load_journals(project))


def read_journals(project: Project, files: Iterable[TextFile], problems: Iterable[str] = ()) -> Reading:
    whole = Reading(problems=list(problems))
    for file in files:
        try:
            reading = parse_journal(file.text, project.name, file.path)
        except Refusal as refusal:
            whole.problems.append(str(refusal))
        else:
            whole.entries += reading.entries
            whole.missed += reading.missed
    whole.entries = _without_copies(whole.entries)
    accounted = set(whole.by_key())
    accounted |= {key._replace(suffix="") for key in accounted}
    likeliest_last = sorted(whole.missed, key=lambda missed: missed.why != "mention")
    unaccounted = {missed.key: missed for missed in likeliest_last if missed.key not in accounted}
    whole.missed = [unaccounted[key] for key in sorted(unaccounted)]
    return whole


def _without_copies(entries: list[Entry]) -> list[Entry]:
    """An archive or an index repeats an entry's number and title. The fullest copy stands for all."""
    kept: dict[object, Entry] = {}
    for place, entry in enumerate(entries):
        name: object = (entry.key, entry.title.casefold())
        copy = kept.get(name)
        if copy and copy.date and entry.date and copy.date != entry.date:
            name, copy = place, None
        if copy is None or len(entry.text) > len(copy.text):
            kept[name] = entry
    return list(kept.values())
