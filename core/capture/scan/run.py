"""A scan from start to end: which transcripts are new, reading them, and making the findings anew.

With nothing new it only compares stamps, so whatever reads or mines is imported when it is needed.
"""

import gc
import os
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.base.files import stamp_of
from lessonloop.core.capture.scan.projects import ProjectNames, root_of
from lessonloop.core.clients.past.sources import own_sources, sources_at
from lessonloop.core.clients.transcript import Source, files_under
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.scanned import (
    ADVISED,
    Results,
    Scanned,
    ScannedProject,
    ScanStore,
    opened,
    stored_fact,
    stored_results,
)
from lessonloop.core.store.workspace import Workspace

_PLACES, _VERSIONS, _COMPARED = "places", "versions", "compared with measures"
_LANGUAGE = "language of the catalog"
_OWN = ""
"""Among the places that were scanned, it stands for the clients' own folders."""
_SAVE_SECONDS = 1.0
_OBJECTS_PER_COLLECTION = 500_000


class Progress(NamedTuple):
    done: int
    total: int
    """In bytes."""
    projects: tuple[str, ...] = ()
    """Those seen so far."""
    is_mining: bool = False


@dataclass
class ScanReport:
    findings: list[Finding] = field(default_factory=list)
    """Best first."""
    projects: list[ScannedProject] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What was passed over."""
    notes: dict[str, str] = field(default_factory=dict)
    """What else was noticed, by project."""
    faulty_advice: list[str] = field(default_factory=list)
    read: int = 0
    """How many transcripts were read this time."""
    new: int = 0
    """How many of the findings are new."""
    recurred: list[str] = field(default_factory=list)
    """The classes whose occurrences after a measure were sent to the inbox this time."""
    is_cancelled: bool = False

    @property
    def summary(self) -> str:
        if self.is_cancelled:
            return f"stopped after {counted(self.read, 'transcript')}"
        read = f"{counted(self.read, 'transcript')} read" if self.read else "nothing new to read"
        again = f"; {', '.join(self.recurred)} happened again" if self.recurred else ""
        return f"{read}; {counted(len(self.findings), 'finding')}, {self.new:,} new{again}"


class _Cancelled(Exception):
    pass


def scan(
    workspace: Workspace,
    paths: Sequence[Path] = (),
    *,
    project: str | None = None,
    dry_run: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> ScanReport:
    """With no `paths`, every client's own transcripts are read, and `project` narrows the report.

    `paths` are the history of one project: `project`, or that of the current folder. Once `cancelled` says
    so, the scan stops. What it has read is kept, and the next one goes on from there.
    """
    with opened(workspace, dry_run=dry_run) as store:
        return Scan(workspace, store, progress, cancelled, dry_run).of(paths, project)


def keep_current(
    workspace: Workspace,
    *,
    progress: Callable[[Progress], None] = lambda progress: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> ScanReport | None:
    """Scans again what the user has scanned. None if that is nothing: the first scan is theirs to start."""
    if not (places := stored_fact(workspace, _PLACES)):
        return None
    with opened(workspace) as store:
        present = {
            place: folder for place, folder in places.items() if place == _OWN or os.path.exists(place)
        }
        return Scan(workspace, store, progress, cancelled).run(present)


@dataclass
class Scan:
    workspace: Workspace
    store: ScanStore
    progress: Callable[[Progress], None] = lambda progress: None
    cancelled: Callable[[], bool] = lambda: False
    dry_run: bool = False
    workers: int = 1
    """How many processes may read at once. More than one only where no other thread is running."""

    def of(self, paths: Sequence[Path], project: str | None) -> ScanReport:
        if not paths:
            report = self.run({_OWN: ""})
            return report if project is None else _narrowed(report, self._named(project, report.projects)[0])
        folder = (
            os.getcwd()
            if project is None
            else self._named(project, stored_results(self.workspace).projects)[1]
        )
        known = self.workspace.project_at(Path(folder))
        folder = str(known.folder) if known else root_of(folder)
        report = self.run(dict.fromkeys(map(os.path.abspath, paths), folder))
        names = ProjectNames(self.workspace, self.store.transcripts().values())
        return _narrowed(report, names.name_of(folder, root_of(folder)))

    def _named(self, name: str, seen: Iterable[ScannedProject]) -> tuple[str, str]:
        """The name and folder of a project that is registered, or that a scan has seen."""
        for each in seen:
            if each.name.casefold() == name.casefold() and not self.workspace.find_project(name):
                return each.name, each.folder
        project = self.workspace.project(name)
        return project.name, str(project.folder)

    def run(self, places: Mapping[str, str]) -> ScanReport:
        """`places` has the folder of the project to which each given path belongs."""
        report = ScanReport()
        sources: dict[str, tuple[Source, str]] = {}
        for place in sorted(places, reverse=True):
            found = sources_at([Path(place)], report.problems) if place else own_sources(report.problems)
            sources |= {source.address: (source, places[place]) for source in found}
        self.store.set_fact(_PLACES, {**(self.store.fact(_PLACES) or {}), **places})
        earlier = stored_results(self.workspace)
        report.findings, report.projects = earlier.findings, earlier.projects
        with suppress(_Cancelled), _fewer_collections():
            report.is_cancelled = True
            known = self._bring_up_to_date(sources.values(), report)
            report.problems += [known[address].problem for address in sources if known[address].problem]
            self._compare_with_measures(known, sources, report)
            if self._basis(known, earlier.watched) != earlier.basis:
                self._find(known, earlier, report)
            report.is_cancelled = False
        return report

    def _compare_with_measures(
        self, known: Mapping[str, Scanned], at_hand: Container[str], report: ScanReport
    ) -> None:
        state = _checksum(
            stamp_of(self.workspace.catalog_path), sorted(each.stamp for each in known.values())
        )
        if self.dry_run or (state == self.store.fact(_COMPARED) and not report.read):
            return
        from lessonloop.catalog.symptoms import symptoms_by_id

        try:
            if symptoms := symptoms_by_id(self.workspace.catalog().classes):
                from lessonloop.core.guard.symptoms.announcing import announce_occurrences
                from lessonloop.core.guard.symptoms.inherited import inherit_counts

                inherit_counts(self.store, report.findings, symptoms, at_hand)
                report.recurred = announce_occurrences(self.workspace, self.store)
        except Refusal as refusal:
            report.problems.append(str(refusal))
        else:
            self.store.set_fact(_COMPARED, state)

    def _bring_up_to_date(
        self, sources: Iterable[tuple[Source, str]], report: ScanReport
    ) -> dict[str, Scanned]:
        known = self.store.transcripts()
        wanted, stored = self._wanted_versions(known), self.store.versions()
        due: list[tuple[Source, str, list[str]]] = []
        for source, folder in sources:
            last = known.get(source.address)
            if last is None or last.stamp != source.stamp or _has_moved(last, folder):
                due.append((source, folder, list(wanted)))
            elif last.conversation:
                stale = [name for name in wanted if stored.get((name, source.address)) != wanted[name]]
                if stale:
                    due.append((source, folder, stale))
        if due:
            self._read(due, known, report)
        return known

    def _wanted_versions(self, known: dict[str, Scanned]) -> dict[str, str]:
        """Of each part that is kept. They are worked out again only when what they depend on has changed."""
        stamps = _checksum(
            _own_code(), stamp_of(self.workspace.catalog_path), stamp_of(self.workspace.config_path)
        )
        remembered = self.store.fact(_VERSIONS)
        if remembered and remembered[0] == stamps:
            return dict(remembered[1])
        from lessonloop.core.capture.scan.collectors import parts_of

        self._follow_registrations(known)
        versions = {name: part.version for name, part in parts_of(self.workspace).items()}
        with suppress(Refusal):
            self.store.set_fact(_LANGUAGE, self.workspace.catalog().language())
        self.store.set_fact(_VERSIONS, [stamps, versions])
        return versions

    def _follow_registrations(self, known: dict[str, Scanned]) -> None:
        names, moved = ProjectNames(self.workspace, known.values()), []
        for each in known.values():
            if each.conversation and (name := names.name_of(each.folder, each.root)) != each.project:
                # With no stamp it is read again, since a symptom may look at the project.
                moved.append(each._replace(project=name, stamp=""))
        self.store.put([(each, {}) for each in moved])
        known.update({each.address: each for each in moved})

    def _read(
        self, due: list[tuple[Source, str, list[str]]], known: dict[str, Scanned], report: ScanReport
    ) -> None:
        from lessonloop.core.capture.scan.collectors import Job
        from lessonloop.core.capture.scan.workers import read_all

        jobs = [Job(source, parts, folder, known.get(source.address)) for source, folder, parts in due]
        total, done = sum(job.source.size for job in jobs), 0
        seen: dict[str, None] = {}

        def step(within: int) -> None:
            self._report(Progress(done + within, total, tuple(seen)))

        step(0)
        names = ProjectNames(self.workspace, known.values())
        unsaved, saved_at = [], time.monotonic()
        results = read_all(self.workspace, jobs, list(known.values()), self.workers, step)
        try:
            for job, (scanned, kept) in zip(jobs, results, strict=True):
                if kept:
                    # Two workers may each have given one name to another folder.
                    scanned = scanned._replace(project=names.name_of(scanned.folder, scanned.root))
                    report.read += 1
                    seen[scanned.project] = None
                known[scanned.address] = scanned
                unsaved.append((scanned, kept))
                if time.monotonic() - saved_at > _SAVE_SECONDS:
                    self.store.put(unsaved)
                    unsaved, saved_at = [], time.monotonic()
                done += job.source.size
                step(0)
        finally:
            results.close()
            self.store.put(unsaved)

    def _report(self, progress: Progress) -> None:
        if self.cancelled():
            raise _Cancelled
        self.progress(progress)

    def _basis(self, known: Mapping[str, Scanned], watched: Sequence[str]) -> str:
        guidance = [stamp_of(path) for path in watched]
        read = sorted(
            (each.address, each.stamp, each.project) for each in known.values() if each.conversation
        )
        config = stamp_of(self.workspace.config_path)
        return _checksum(
            _own_code(), config, read, guidance, self.store.fact(ADVISED), self.store.fact(_LANGUAGE)
        )

    def _find(self, known: Mapping[str, Scanned], earlier: Results, report: ScanReport) -> None:
        from lessonloop.core.capture.scan.results import find_all, instruction_files, proposed_checks

        projects = ProjectNames(self.workspace, known.values()).summarize(known.values())
        self._report(Progress(1, 1, tuple(project.name for project in projects), is_mining=True))
        files = instruction_files(projects)
        watched = {project.folder for project in files}
        watched |= {str(each) for paths in files.values() for path in paths for each in (path, path.parent)}
        basis = self._basis(known, sorted(watched))
        report.findings = find_all(self.store, files, earlier.findings, self.store.fact(_LANGUAGE) or "en")
        report.projects = projects
        report.new = len({each.id for each in report.findings} - {each.id for each in earlier.findings})
        report.notes = proposed_checks(self.workspace, self.store, save=not self.dry_run)
        self.store.save(Results(report.findings, projects, basis, tuple(sorted(watched))))


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """A scan makes millions of objects and next to no cycles. Looking for those took a fifth of its time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        if usual[0] != _OBJECTS_PER_COLLECTION:
            gc.set_threshold(*usual)


def _has_moved(last: Scanned, given_folder: str) -> bool:
    """Whether the transcript now counts for another project than when it was read."""
    return bool(last.conversation) and (last.folder if last.is_given else "") != given_folder


def _narrowed(report: ScanReport, project: str) -> ScanReport:
    report.findings = [each for each in report.findings if project in each.projects]
    report.projects = [each for each in report.projects if each.name == project]
    report.notes = {name: note for name, note in report.notes.items() if name == project}
    report.new = min(report.new, len(report.findings))
    return report


def _own_code() -> object:
    """Changes when we are upgraded."""
    return [stamp_of(path) for path in files_under(os.path.dirname(__file__), ".py")]


def _checksum(*values: object) -> str:
    return sha256(ascii(values).encode()).hexdigest()
