"""All projects' ledgers as one list to look through. A file is read again only when it has changed."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import fold
from lessonloop.core.base.files import stamp_of
from lessonloop.core.base.home import DISSONANCE, WINS
from lessonloop.core.capture.ledger.entries import Entry
from lessonloop.core.capture.ledger.reading import Ledger, read_ledger
from lessonloop.core.store.workspace import Project, Workspace


class Filter(NamedTuple):
    """An empty field lets all through."""

    project: str = ""
    agent: str = ""
    verdict: str = ""
    words: str = ""

    def fits(self, entry: Entry) -> bool:
        chosen = zip(self, (entry.project, entry.agent, entry.verdict), strict=False)
        if any(wanted and wanted != actual for wanted, actual in chosen):
            return False
        if not self.words:
            return True
        text = fold(
            " ".join((entry.claim, entry.gist, entry.command, entry.kind, entry.agent, entry.project))
        )
        return all(word in text for word in fold(self.words).split())


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    """Those that fit, the latest first."""
    total: int = 0
    tally: Counter[str] = field(default_factory=Counter)
    """Of those that fit, by verdict."""
    sources: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """Of all, by project, agent and verdict."""
    remarks: list[str] = field(default_factory=list)


class Browser:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._read: dict[Project, tuple[object, Ledger]] = {}
        self._listed: tuple[object, Listing] = (None, Listing())

    def listing(self, wanted: Filter) -> Listing:
        """The same object for as long as nothing changes."""
        versions = {project: _version(project) for project in self._workspace.projects()}
        if self._listed[0] != (versions, wanted):
            ledgers = [self._ledger(project, version) for project, version in versions.items()]
            entries = [entry for ledger in ledgers for entry in (*ledger.wins, *ledger.dissonances)]
            shown = [entry for entry in entries if wanted.fits(entry)]
            shown.sort(key=lambda entry: entry.at.timestamp() if entry.at else 0)
            listing = Listing(
                shown[::-1],
                len(entries),
                Counter(entry.verdict for entry in shown),
                Counter((entry.project, entry.agent, entry.verdict) for entry in entries),
                [remark for ledger in ledgers for remark in ledger.remarks],
            )
            self._listed = (versions, wanted), listing
        return self._listed[1]

    def _ledger(self, project: Project, version: object) -> Ledger:
        if project not in self._read or self._read[project][0] != version:
            self._read[project] = version, read_ledger(project)
        return self._read[project][1]


def find_entry(workspace: Workspace, entry_id: str, project: str | None = None) -> Entry:
    """The start of its id is enough."""
    entries = Browser(workspace).listing(Filter(project or "")).entries
    found = {(each.project, each.id): each for each in entries if entry_id and each.id.startswith(entry_id)}
    if len(found) != 1:
        cause = f"{len(found)} claims have an id that starts with" if found else "No claim has the id"
        raise Refusal(f"{cause} {entry_id}. `lessonloop claims ledger` lists them.")
    [entry] = found.values()
    return entry


def _version(project: Project) -> object:
    return [stamp_of(project.folder / name) for name in (WINS, DISSONANCE)]
