"""When an incident happened: by its journal, else by the date beside its key. It is never guessed."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import Key
from lessonloop.catalog.manifestations import Manifestation, events_among
from lessonloop.catalog.measures import Measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.store.workspace import Project, Workspace

if TYPE_CHECKING:
    from lessonloop.core.store.journals import Entry


class Dates:
    """Reads a project's journals once, when one of its keys is first asked about."""

    def __init__(self, workspace: Workspace, catalog: Catalog) -> None:
        self._workspace = workspace
        self._catalog = catalog
        self._journals: dict[str, dict[str, list[Entry]]] = {}
        self._mentioned: dict[str, Container[tuple[str, int]]] = {}
        self.ambiguous: dict[Key, list[Entry]] = {}
        """The keys asked about that fit more than one journal entry."""
        self.problems: list[str] = []
        self.yearless: set[str] = set()
        """The projects with an entry, among those asked about, whose date lacks only its year."""

    def of(self, entry: Manifestation) -> date | None:
        """One event in two journals has the earlier of their dates."""
        journalled = [day for key in entry.keys if (day := self._journalled(key))]
        return min(journalled) if journalled else entry.date or self._beside(entry.keys)

    def of_measure(self, measure: Measure, owner: ErrorClass) -> date | None:
        return measure.date or self.of_key(measure.after, owner)

    def of_key(self, key: Key | None, owner: ErrorClass) -> date | None:
        if key is None:
            return None
        listed = (
            each for each in (*owner.incidents, *owner.manifestations) if any(map(key.same_as, each.keys))
        )
        entry = next(listed, None)
        return self.of(entry) if entry else self._journalled(key) or self._beside((key,))

    def events(self, error_class: ErrorClass) -> list[Manifestation]:
        """The class's incidents, with those joined that a journal heads as one: `P-021+W-024`."""
        return events_among(list(map(self._with_linked_keys, error_class.incidents)))

    def _with_linked_keys(self, listed: Manifestation) -> Manifestation:
        entries = self._fitting(listed.key)
        if len(entries) != 1 or not entries[0].also:
            return listed
        linked = (key for key in (entries[0].key, *entries[0].also) if not any(map(key.same_as, listed.keys)))
        return replace(listed, keys=(*listed.keys, *linked))

    def _fitting(self, key: Key) -> "list[Entry]":
        name = key.project.casefold()
        if name not in self._journals and not self._may_be_journalled(name, key):
            return []
        return self._entries(name).get(key.folded, [])

    def _may_be_journalled(self, name: str, key: Key) -> bool:
        """Reading large journals is slow, and a key that is only now being given stands in none."""
        from lessonloop.core.store.journals.numbers import mentioned_numbers

        if name in self._projects and name not in self._mentioned:
            with suppress(Refusal):
                self._projects[name].require_folder()
                self._mentioned[name] = mentioned_numbers(self._projects[name])
        return name not in self._mentioned or (key.kind, key.number) in self._mentioned[name]

    def _journalled(self, key: Key) -> date | None:
        entries = self._fitting(key)
        if len(entries) > 1:
            self.ambiguous[key._replace(project=entries[0].key.project)] = entries
        self.yearless.update(entry.key.project for entry in entries if entry.yearless)
        days = {entry.date for entry in entries}
        return days.pop() if len(days) == 1 else None

    def _beside(self, keys: tuple[Key, ...]) -> date | None:
        """What other classes write beside the same key, if they agree."""
        days = {day for key in keys for day in self._written.get(key.folded, ())}
        return days.pop() if len(days) == 1 else None

    @cached_property
    def _written(self) -> dict[str, set[date]]:
        written: dict[str, set[date]] = {}
        for entry in (entry for each in self._catalog.classes for entry in each.incidents):
            if entry.date:
                for key in entry.keys:
                    written.setdefault(key.folded, set()).add(entry.date)
        return written

    @cached_property
    def _projects(self) -> dict[str, Project]:
        return {project.name.casefold(): project for project in self._workspace.projects()}

    def _entries(self, name: str) -> "dict[str, list[Entry]]":
        if name not in self._journals:
            found = self._read(self._projects[name]) if name in self._projects else {}
            self._journals[name] = {key.folded: entries for key, entries in found.items()}
        return self._journals[name]

    def _read(self, project: Project) -> "dict[Key, list[Entry]]":
        from lessonloop.core.store.journals import read_entries

        try:
            project.require_folder()
            reading = read_entries(project)
        except Refusal as refusal:
            self.problems.append(str(refusal))
            return {}
        self.problems += reading.problems
        return reading.by_key()
