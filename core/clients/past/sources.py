"""Where transcripts are: each client's own, or those at the paths that a user gives."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.clients import all_clients, client_named
from lessonloop.core.clients.transcript import Source, Transcript, files_under

_TEXT_ENDINGS = (".jsonl", ".json")
_DATABASE_ENDINGS = (".db", ".sqlite")


@cache
def readers() -> list[type[Transcript]]:
    return [client.reader() for client in all_clients() if client.has_transcripts]


def own_sources(problems: list[str]) -> list[Source]:
    """What every client has on this machine. A file that cannot be opened is named in `problems`."""
    found = (reader.own_files(client_named(reader.client).folder()) for reader in readers())
    return _sources((path for paths in found for path in paths), (), problems)


def sources_at(given: Sequence[Path], problems: list[str]) -> list[Source]:
    """`given` are transcripts, databases, or folders of them. A transcript brings its subagents' too."""
    paths, named = [], []
    for place in given:
        path = os.path.abspath(place)
        if os.path.isdir(path):
            paths += files_under(path, _TEXT_ENDINGS + _DATABASE_ENDINGS)
        elif os.path.isfile(path):
            named.append(path)
            paths += [path, *(beside for reader in readers() for beside in reader.files_beside(path))]
        else:
            raise Refusal(f"{place} is not a file or a folder.")
    return _sources(paths, named, problems)


def _sources(paths: Iterable[str], named: Sequence[str], problems: list[str]) -> list[Source]:
    sources = []
    for path in dict.fromkeys(paths):
        try:
            path.encode()
            if os.path.isfile(path):
                sources += _sources_in(
                    path, may_be_a_database=path in named or path.endswith(_DATABASE_ENDINGS)
                )
        except UnicodeError:
            problems.append(f"{path} was passed over: its name is not UTF-8.")
        except OSError as error:
            problems.append(f"Cannot read {path}: {error.strerror or error}.")
    return sources


def _sources_in(path: str, may_be_a_database: bool) -> list[Source]:
    for reader in readers() if may_be_a_database else ():
        if (inside := reader.sources_in(path)) is not None:
            return inside
    found = os.stat(path)
    return [Source(path, found.st_size, f"{found.st_mtime_ns} {found.st_size}")]
