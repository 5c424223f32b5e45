"""After a class has moved to another number, its journal entries and local lessons have to name that one."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.reconcile import renumbered
from lessonloop.core.base.files import TextFile
from lessonloop.core.spread.doctrine.rules import local_shelves, rules_in
from lessonloop.core.store.journals import read_entries
from lessonloop.core.store.workspace import Workspace


def renumber_in_projects(workspace: Workspace, before: Catalog, new_ids: Mapping[str, str]) -> None:
    """The catalog says which class an incident is in, so a file that cannot be written is left."""
    if new_ids:
        _in_journals(workspace, before, new_ids)
        _in_local_lessons(workspace, new_ids)


def _in_local_lessons(workspace: Workspace, new_ids: Mapping[str, str]) -> None:
    for place in (shelf.place for shelf in local_shelves(workspace)):
        with suppress(Refusal):
            file = TextFile.read(workspace.path(place.project, place.file))
            text = file.text
            for rule in reversed(rules_in(place, text)):
                if new_ids.keys() & rule.classes:
                    end = rule.start + len(rule.source)
                    text = text[: rule.start] + renumbered(rule.source, new_ids) + text[end:]
            file.save(text)


def _in_journals(workspace: Workspace, before: Catalog, new_ids: Mapping[str, str]) -> None:
    listed = [key for old in new_ids for entry in before.get(old).manifestations for key in entry.keys]
    for project in {workspace.find_project(key.project) for key in listed}:
        entries = read_entries(project).entries if project else []
        moved = [entry for entry in entries if any(map(entry.key.same_as, listed))]
        for path in {entry.file for entry in moved}:
            owners = {entry.line: entry in moved for entry in entries if entry.file == path}
            with suppress(Refusal):
                file = TextFile.read(path)
                file.save("\n".join(_renumbered_lines(file.text, owners, new_ids)))


def _renumbered_lines(text: str, is_moved: Mapping[int, bool], new_ids: Mapping[str, str]) -> Iterator[str]:
    """`is_moved` is by the line on which each entry starts."""
    inside = False
    for number, line in enumerate(text.split("\n"), 1):
        inside = is_moved.get(number, inside)
        yield renumbered(line, new_ids) if inside else line
