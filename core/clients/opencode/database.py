"""OpenCode's SQLite database. It also holds credentials, so only its three conversation tables are read."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

_MAGIC = b"SQLite format 3\0"
_TABLES = ("session", "message", "part")
_WAIT_SECONDS = 2.0


def is_one(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


@contextmanager
def _connected(path: str) -> Iterator[sqlite3.Connection]:
    """Raises OSError for a database that cannot be read."""
    # With no log beside it nobody has it open. A plain read-only connection would leave an empty log behind.
    is_in_use = os.path.exists(f"{path}-wal") or os.path.exists(f"{path}-journal")
    address = Path(path).absolute().as_uri() + ("?mode=ro" if is_in_use else "?mode=ro&immutable=1")
    try:
        with closing(sqlite3.connect(address, timeout=_WAIT_SECONDS, uri=True)) as connection:
            connection.set_authorizer(_authorize)
            yield connection
    except sqlite3.Error as error:
        raise OSError(str(error)) from error


def _authorize(action: int, table: str | None, *_: object) -> int:
    is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION) or (
        action == sqlite3.SQLITE_READ and table in _TABLES
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def sessions(path: str) -> list[tuple[str, int, int]]:
    """Each conversation's id, its number of parts, and when it last changed."""
    with _connected(path) as connection:
        query = (
            "SELECT session_id, count(*), max(time_updated) FROM part GROUP BY session_id ORDER BY min(rowid)"
        )
        return [(str(session), parts, changed or 0) for session, parts, changed in connection.execute(query)]


def header(path: str, session: str) -> dict[str, object]:
    """In the form of an export's `info`."""
    with _connected(path) as connection:
        query = "SELECT id, parent_id, directory FROM session WHERE id = ?"
        row = connection.execute(query, [session]).fetchone() or [session]
        return dict(zip(("id", "parentID", "directory"), row, strict=False))


def messages(path: str, session: str) -> Iterator[tuple[str, bytes, list[tuple[str, bytes]]]]:
    """Each message's id and JSON, with the id and JSON of each of its parts."""
    of_session = "SELECT id, CAST(data AS BLOB) FROM message WHERE session_id = ? ORDER BY time_created, id"
    of_message = "SELECT id, CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"
    with _connected(path) as connection:
        for message, data in connection.execute(of_session, [session]):
            yield message, data, connection.execute(of_message, [message]).fetchall()
