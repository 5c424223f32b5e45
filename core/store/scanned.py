"""What scans have learned. It outlives the transcripts, so it is masked, private to the user, and not in git.

The findings are one JSON file, which is quick to read. What they are made from is in a SQLite file beside it.
"""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import explain_os_errors, read_state, write_bytes
from lessonloop.core.store.findings import Finding
from lessonloop.core.store.workspace import Workspace

FORMAT = 1
ADVISED = "advised"
"""The name of the fact that holds the causes which an advisor found."""
_WAIT_SECONDS = 60


class Scanned(NamedTuple):
    """One transcript that was read. Those of subagents share their parent's `conversation`."""

    address: str
    stamp: str = ""
    """Its cursor: while the transcript has this stamp, there is nothing new in it."""
    client: str = ""
    conversation: str = ""
    project: str = ""
    folder: str = ""
    """In which the conversation began. For a transcript given by hand, the folder of its project."""
    root: str = ""
    """The main checkout of the repository around `folder`, which may be a worktree that is gone now."""
    is_given: bool = False
    first_at: str = ""
    last_at: str = ""
    calls: int = 0
    problem: str = ""


class ScannedProject(NamedTuple):
    name: str
    folder: str
    """It may be gone, or lie on another machine."""
    is_registered: bool
    conversations: int
    calls: int
    clients: tuple[str, ...]


class Results(NamedTuple):
    findings: list[Finding]
    projects: list[ScannedProject]
    basis: str = ""
    """A checksum of all that they were made from."""
    watched: tuple[str, ...] = ()
    """The instruction files among that, and the folders in which new ones would appear."""


def folder_of(workspace: Workspace) -> Path:
    return workspace.state / "scan"


def findings_path(workspace: Workspace) -> Path:
    return folder_of(workspace) / "findings.json"


def stored_results(workspace: Workspace) -> Results:
    """Damaged ones are none. The next scan makes them again."""
    return read_state(findings_path(workspace), _results, Results([], []))


def _results(stored: Any) -> Results:
    findings = [Finding.from_stored(each) for each in stored["findings"]]
    projects = [ScannedProject(**each | {"clients": tuple(each["clients"])}) for each in stored["projects"]]
    return Results(findings, projects, stored["basis"], tuple(stored["watched"]))


def stored_findings(workspace: Workspace) -> list[Finding]:
    """Best first."""
    return stored_results(workspace).findings


def scanned_projects(workspace: Workspace) -> list[ScannedProject]:
    return stored_results(workspace).projects


def stored_parts(workspace: Workspace, name: str) -> list[tuple[Scanned, Any]]:
    """What one collector kept, of each transcript ever read."""
    if not _database_path(workspace).exists():
        return []
    with opened(workspace) as store:
        return list(store.parts(name))


def stored_fact(workspace: Workspace, name: str) -> Any:
    if not _database_path(workspace).exists():
        return None
    with opened(workspace) as store:
        return store.fact(name)


def _database_path(workspace: Workspace) -> Path:
    return folder_of(workspace) / "transcripts.db"


_COLUMNS = ", ".join(Scanned._fields)
_TABLES = f"""
CREATE TABLE IF NOT EXISTS transcripts ({_COLUMNS}, PRIMARY KEY (address));
CREATE TABLE IF NOT EXISTS parts (name, address, version, data, PRIMARY KEY (name, address));
CREATE TABLE IF NOT EXISTS facts (name PRIMARY KEY, value);
PRAGMA user_version = {FORMAT};
"""


class ScanStore:
    """Two scans may use it at once. Each write is whole, and both would write the same."""

    def __init__(self, connection: sqlite3.Connection, findings: Path | None) -> None:
        self._connection = connection
        self._findings = findings

    def transcripts(self) -> dict[str, Scanned]:
        rows = self._connection.execute(f"SELECT {_COLUMNS} FROM transcripts ORDER BY address")
        return {row[0]: Scanned._make(row) for row in rows}

    def versions(self) -> dict[tuple[str, str], str]:
        """By the part's name and the transcript's address."""
        rows = self._connection.execute("SELECT name, address, version FROM parts")
        return {(name, address): version for name, address, version in rows}

    def parts(self, name: str) -> Iterator[tuple[Scanned, Any]]:
        """Of every version: a transcript that its client has deleted cannot be read into the newest."""
        query = (
            f"SELECT {_COLUMNS}, data FROM parts JOIN transcripts USING (address) "
            "WHERE name = ? AND conversation != '' ORDER BY address"
        )
        for *row, data in self._connection.execute(query, [name]):
            yield Scanned._make(row), json.loads(data)

    def put(self, read: Sequence[tuple[Scanned, Mapping[str, tuple[str, bytes]]]]) -> None:
        """Each transcript with the version and the JSON of its new parts. Its other parts stay."""
        marks = ", ".join("?" for _ in Scanned._fields)
        with self._connection as connection:
            for scanned, parts in read:
                connection.execute(f"REPLACE INTO transcripts VALUES ({marks})", scanned)
                rows = [(name, scanned.address, *part) for name, part in parts.items()]
                connection.executemany("REPLACE INTO parts VALUES (?, ?, ?, ?)", rows)

    def fact(self, name: str) -> Any:
        row = self._connection.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row and json.loads(row[0])

    def set_fact(self, name: str, value: object) -> None:
        if value != self.fact(name):
            with self._connection as connection:
                connection.execute("REPLACE INTO facts VALUES (?, ?)", [name, json.dumps(value)])

    def save(self, results: Results) -> None:
        if self._findings is None:
            return
        stored = {
            "basis": results.basis,
            "watched": results.watched,
            "projects": [project._asdict() for project in results.projects],
            "findings": [finding.to_stored() for finding in results.findings],
        }
        with self._connection as connection:
            # The database's lock keeps another scan away from the file meanwhile.
            connection.execute("BEGIN IMMEDIATE")
            make_private_file(self._findings)
            write_bytes(self._findings, json.dumps(stored).encode())


@contextmanager
def opened(workspace: Workspace, *, dry_run: bool = False) -> Iterator[ScanStore]:
    """A dry run works on a copy in memory."""
    path = _database_path(workspace)
    try:
        if not dry_run:
            make_private_file(path)
        with closing(sqlite3.connect(":memory:" if dry_run else path, timeout=_WAIT_SECONDS)) as connection:
            if dry_run and path.exists():
                with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as original:
                    original.backup(connection)
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise Refusal(f"{path} was written by a newer lessonloop. Upgrade this one.")
            if version < FORMAT:
                connection.executescript(_TABLES)
            connection.execute("PRAGMA synchronous = NORMAL")
            yield ScanStore(connection, None if dry_run else findings_path(workspace))
    except sqlite3.OperationalError as error:
        raise Refusal(f"Cannot use {path}: {error}.") from error
    except sqlite3.DatabaseError as error:
        raise Refusal(
            f"{path} is damaged: {error}. Delete it and scan again. The counts from transcripts "
            "that their client has since deleted are then lost."
        ) from error


def make_private_file(path: Path) -> None:
    """In the scan's folder. Writing it later keeps its permissions."""
    if path.exists():
        return
    with explain_os_errors("write", path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Many people keep their home's settings in git.
        path.with_name(".gitignore").write_bytes(b"*\n")
        path.with_name(".gitignore").chmod(0o600)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
