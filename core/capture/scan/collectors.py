"""Reading one transcript, once, for everything that wants its records."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, Protocol

from msgspec.json import encode

from lessonloop.catalog.errors import Refusal
from lessonloop.core.capture.claims.checks import NamedChecks
from lessonloop.core.capture.claims.proposing import note_checks
from lessonloop.core.capture.scan.corrections.remarks import REMARKS_FORMAT, Remarks
from lessonloop.core.capture.scan.mining.digest import DIGEST_FORMAT, Digest
from lessonloop.core.capture.scan.projects import ProjectNames, root_of
from lessonloop.core.clients.past.reading import damage_in, open_transcript, records_in
from lessonloop.core.clients.records import Record, ToolCall, ToolResult
from lessonloop.core.clients.transcript import Source
from lessonloop.core.guard.symptoms.counting import symptom_counting
from lessonloop.core.guard.symptoms.evidence import PART as SYMPTOMS
from lessonloop.core.store.scanned import Scanned
from lessonloop.core.store.workspace import Workspace

DIGEST, REMARKS, CHECKS = "digest", "remarks", "checks"
_RECORDS_PER_STEP = 500


class Collector(Protocol):
    def add(self, record: Record) -> None:
        """Gets every record of one transcript, in order."""

    def to_stored(self) -> object:
        """Masked, and fit for JSON."""


class Part(NamedTuple):
    """One thing that is kept of each transcript. With a new `version` they are all read again."""

    version: str
    start: Callable[[str, str], Collector]
    """Gets the transcript's address and the project's name."""


class _Checks:
    """The commands with which the agent checked its work."""

    def __init__(self) -> None:
        self._seen = NamedChecks()

    def add(self, record: Record) -> None:
        if isinstance(record, ToolResult):
            note_checks(self._seen, record)

    def to_stored(self) -> object:
        return self._seen


def parts_of(workspace: Workspace) -> dict[str, Part]:
    return {
        DIGEST: Part(str(DIGEST_FORMAT), Digest),
        REMARKS: Part(str(REMARKS_FORMAT), lambda address, project: Remarks()),
        CHECKS: Part("1", lambda address, project: _Checks()),
        SYMPTOMS: Part(*symptom_counting(workspace)),
    }


def _encoded(collector: Collector) -> bytes:
    stored = collector.to_stored()
    try:
        return encode(stored)
    except UnicodeEncodeError:
        # Half of an emoji, from JSON inside a transcript's JSON.
        return json.dumps(stored).encode()


class Job(NamedTuple):
    source: Source
    parts: list[str]
    """The names of those to make."""
    given_folder: str
    """Of the project for which the transcript was given by hand."""
    earlier: Scanned | None


Kept = dict[str, tuple[str, bytes]]
"""The version and the JSON of each part."""


class Collecting:
    """`step` hears how many of a transcript's bytes are done, and may raise to stop."""

    def __init__(self, workspace: Workspace, known: Iterable[Scanned], step: Callable[[int], None]) -> None:
        self._parts = parts_of(workspace)
        self._names = ProjectNames(workspace, known)
        self._step = step
        self._root_of = lru_cache(maxsize=None)(root_of)

    def read(self, job: Job) -> tuple[Scanned, Kept]:
        """What was kept of a transcript stays if it can no longer be read."""
        source, stamp = job.source, job.source.stamp
        try:
            scanned, collectors = self._collect(
                source, {name: self._parts[name] for name in job.parts}, job.given_folder
            )
            if collectors:
                return scanned, {
                    name: (self._parts[name].version, _encoded(each)) for name, each in collectors
                }
            problem = scanned.problem
        except Refusal as refusal:
            problem = str(refusal)
            if isinstance(refusal.__cause__, OSError):
                # The system's error may pass, so that file is tried again next time.
                stamp = ""
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            problem = f"{source.address} was passed over: its content caused a {type(error).__name__}."
        return (job.earlier or Scanned(source.address))._replace(stamp=stamp, problem=problem), {}

    def _collect(
        self, source: Source, parts: Mapping[str, Part], given_folder: str
    ) -> tuple[Scanned, list[tuple[str, Collector]]]:
        transcript = open_transcript(source.address)
        scanned = Scanned(source.address, source.stamp, transcript.client, is_given=bool(given_folder))
        collectors: list[tuple[str, Collector]] = []
        adders: list[Callable[[Record], None]] = []
        times, calls = [], 0
        for number, record in enumerate(records_in(transcript), 1):
            if not record.conversation:
                record.conversation = scanned.conversation or source.address
            if number == 1:
                scanned = self._placed(scanned, record, given_folder)
                collectors = [
                    (name, part.start(source.address, scanned.project)) for name, part in parts.items()
                ]
                adders = [collector.add for _, collector in collectors]
            for add in adders:
                add(record)
            calls += type(record) is ToolCall
            if record.at:
                times.append(record.at)
            if not number % _RECORDS_PER_STEP:
                self._step(min(source.size, transcript.lines.offset))
        first_at, last_at = min(times, default=""), max(times, default="")
        return scanned._replace(
            first_at=first_at, last_at=last_at, calls=calls, problem=damage_in(transcript)
        ), collectors

    def _placed(self, scanned: Scanned, first: Record, given_folder: str) -> Scanned:
        folder = given_folder or first.cwd.replace("\0", "")
        root = self._root_of(folder)
        project = self._names.name_of(folder, root)
        return scanned._replace(conversation=first.conversation, project=project, folder=folder, root=root)
