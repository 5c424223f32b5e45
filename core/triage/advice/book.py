"""The advice that was given, kept until its lesson or the catalog's statements change."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.files import append_lines, read_bytes, write_bytes
from lessonloop.core.classes.editing import classes_in_use
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.advice.opinion import Advice, NewClass

_CACHE = "cache/advice.jsonl"


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


@lru_cache(maxsize=1)
def edition_of(catalog: Catalog) -> str:
    """Of all that the advisor is shown. A new incident, trigger or measure leaves it as it was."""
    shown = sorted((each.id, each.title, each.statement) for each in classes_in_use(catalog).values())
    return key_of(json.dumps(shown))


@dataclass(frozen=True, eq=False)
class Book:
    """The cache at one moment. Looking into it reads no file."""

    advice: Mapping[str, Advice] = field(default_factory=dict)
    outdated: frozenset[str] = frozenset()
    classes: Mapping[str, ErrorClass] = field(default_factory=dict)

    def on(self, text: str) -> Advice | None:
        return self.advice.get(key_of(text)) if self.advice else None

    def on_all(self, texts: Sequence[str]) -> Advice | None:
        """The advice on the first lesson, if that on the others has the same bucket and first class."""
        first = self.on(texts[0])
        others = map(self.on, texts[1:])
        agree = first and all(
            each and (each.bucket, each.classes[:1]) == (first.bucket, first.classes[:1]) for each in others
        )
        return first if agree else None

    def new_class_for(self, texts: Iterable[str]) -> NewClass | None:
        return next((each.new_class for each in map(self.on, texts) if each and each.new_class), None)

    def is_outdated(self, text: str) -> bool:
        return bool(self.outdated) and key_of(text) in self.outdated


NO_ADVICE = Book()


def read_book(workspace: Workspace) -> Book:
    """The same object for as long as nothing has changed."""
    path = workspace.state / _CACHE
    # Sorting must go on without advice. The next consultation names the file that cannot be read.
    with suppress(OSError, Refusal):
        found = path.stat()
        return _book(path, (found.st_mtime_ns, found.st_size), workspace.catalog())
    return NO_ADVICE


@lru_cache(maxsize=1)
def _book(path: Path, stamp: object, catalog: Catalog) -> Book:
    edition = edition_of(catalog)
    advice, outdated = {}, set()
    for key, its_edition, said in filter(None, map(_record, (read_bytes(path) or b"").splitlines())):
        if its_edition != edition:
            outdated.add(key)
        elif all(each in classes_in_use(catalog) for each in said.classes):
            advice[key] = said
    return Book(advice, frozenset(outdated - advice.keys()), classes_in_use(catalog))


# The file is read again after each batch and each decision, and its lines stay the same.
@lru_cache(maxsize=20_000)
def _record(line: bytes) -> tuple[str, str, Advice] | None:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        record = json.loads(line)
        return str(record["lesson"]), record["catalog"], Advice.from_json(record)
    return None


def _lines(advice: Mapping[str, Advice], catalog: Catalog) -> str:
    records = (
        {"lesson": key, "catalog": edition_of(catalog), **each.as_json()} for key, each in advice.items()
    )
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in records)


def keep(workspace: Workspace, advice: Mapping[str, Advice], catalog: Catalog) -> None:
    """`advice` is by the lessons' keys, and `catalog` is the one that the advisor was shown."""
    if advice:
        append_lines(workspace.state / _CACHE, _lines(advice, catalog))


def drop_outdated(workspace: Workspace) -> None:
    """Before a new consultation. Until then, undoing a catalog's change brings its advice back."""
    path = workspace.state / _CACHE
    if path.exists():
        with workspace.locked():
            edition, lines = edition_of(workspace.catalog()), (read_bytes(path) or b"").splitlines()
            current = {
                record[0]: line for line in lines if (record := _record(line)) and record[1] == edition
            }
            if len(current) < len(lines):
                write_bytes(path, b"".join(line + b"\n" for line in current.values()))
