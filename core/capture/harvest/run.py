"""One harvest: new entries into the inboxes, then the pending notices."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import readable
from lessonloop.catalog.wording import counted
from lessonloop.core.base.files import read_bytes
from lessonloop.core.capture.harvest.accounts import Account, Trace, read_accounts, unaccounted
from lessonloop.core.capture.harvest.cursors import (
    Cursor,
    checksum,
    read_cursors,
    save_cursors,
    stored_traces,
)
from lessonloop.core.spread.doctrine.notices import write_owed_notices
from lessonloop.core.store.journals import Entry, Missed, as_lesson
from lessonloop.core.store.journals.reading import load_journals, read_journals
from lessonloop.core.store.workspace import CATALOG_LIMIT, Project, Workspace


@dataclass
class Harvest:
    brought: list[Entry] = field(default_factory=list)
    notices: list[Path] = field(default_factory=list)
    missed: list[Missed] = field(default_factory=list)
    """With `ambiguous`, all that stands, also in journals that were not read again."""
    ambiguous: dict[str, str] = field(default_factory=dict)
    news: list[str] = field(default_factory=list)
    """Those of the two that no earlier harvest has named."""
    problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        counts = (
            (len(self.brought), "entry brought into the inbox", "entries brought into the inbox"),
            (len(self.notices), "notice written", "notices written"),
        )
        said = [counted(count, one, many) for count, one, many in counts if count]
        return ", ".join(said) or "nothing new"


def harvest(workspace: Workspace, only: str | None = None, *, rescan: bool = False) -> Harvest:
    """`rescan` reads every journal whatever the cursors say, and names again all that it misses."""
    result = Harvest()
    if projects := workspace.projects(only):
        # Under the lock, no decision is between its journal entry and its record, and no other harvest runs.
        with workspace.locked():
            _Harvester(workspace, result, rescan).run(projects)
    try:
        result.notices = write_owed_notices(workspace, force=rescan)
    except Refusal as refusal:
        result.problems.append(str(refusal))
    return result


class _Harvester:
    def __init__(self, workspace: Workspace, result: Harvest, rescan: bool) -> None:
        self.workspace = workspace
        self.result = result
        self.rescan = rescan
        self.cursors = read_cursors(workspace)
        catalog = read_bytes(workspace.catalog_path, CATALOG_LIMIT) or b""
        self.sources = f"{checksum([catalog])} {workspace.log.refreshed().version}"

    @cached_property
    def accounts(self) -> dict[str, Account]:
        return read_accounts(self.workspace)

    def run(self, projects: list[Project]) -> None:
        before = dict(self.cursors)
        for project in projects:
            try:
                cursor = self._advanced(project, self.cursors.get(project.name, Cursor()))
            except Refusal as refusal:
                # A catalog that cannot be read stops every project in the same words.
                if str(refusal) not in self.result.problems:
                    self.result.problems.append(str(refusal))
            else:
                self.cursors[project.name] = cursor
                self.result.missed += cursor.missed
                self.result.ambiguous |= cursor.ambiguous
        if self.cursors != before:
            save_cursors(self.workspace, self.cursors)

    def _advanced(self, project: Project, cursor: Cursor) -> Cursor:
        files, problems = load_journals(project)
        journals = checksum(piece for file in files for piece in (os.fsencode(file.path), file.data or b""))
        is_same = journals == cursor.journals and not (problems or self.rescan)
        if is_same and cursor.sources == self.sources:
            return cursor
        account = self.accounts[project.name.casefold()]
        claims = checksum(
            f"{label}{sorted(dates)}".encode() for label, dates in sorted(account.claimed.items())
        )
        if is_same and cursor.claims == claims:
            return replace(cursor, sources=self.sources)

        reading = read_journals(project, files, problems)
        self.result.problems += reading.problems
        traces = self._bring(project, reading.entries, account, cursor.traces)
        ambiguous = reading.ambiguities()
        named = Cursor() if self.rescan else cursor
        known = {each.key for each in named.missed}
        self.result.news += [str(each) for each in reading.missed if each.key not in known]
        self.result.news += [words for key, words in ambiguous.items() if key not in named.ambiguous]
        # With no checksum, a journal that cannot be read is tried, and reported, every time.
        journals = "" if reading.problems else journals
        return Cursor(journals, self.sources, claims, stored_traces(traces), reading.missed, ambiguous)

    def _bring(
        self, project: Project, entries: list[Entry], account: Account, traces: set[Trace]
    ) -> set[Trace]:
        """Gives the traces of all that the inbox has held."""
        if not entries:
            return traces
        readable(entries[0].key)
        inbox = self.workspace.inbox(project)
        traces = traces.union(filter(None, map(Trace.of_lesson, inbox.read().lessons.values())))
        fresh = unaccounted(entries, account, traces)
        inbox.append(map(as_lesson, fresh))
        self.result.brought += fresh
        return traces.union(map(Trace.of_entry, fresh))
