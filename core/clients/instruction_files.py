"""The instruction files that a client loads. `instructions.py` in its folder says which they are."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import scan
from lessonloop.core.base.files import TextFile
from lessonloop.core.clients import all_clients
from lessonloop.core.clients.client import Client

FILE_LIMIT = 2**20

_DEEPEST_IMPORT = 5
_LONGEST_LINE = 5000
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)")
_IMPORT = re.compile(r"(?<!\S)[*_(]*@((?:\\ |[\w./~])(?:\\ |[^\s*#])*)")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


class LoadedFile(NamedTuple):
    path: Path
    follows_imports: bool = False
    most_lines: int | None = None
    most_bytes: int | None = None
    """The client leaves out what lies past these."""


def always_loaded(client: Client, project: Path) -> list[LoadedFile]:
    """What is in the model's context from the start: the user's files, the project's, and their imports.

    Each file comes once, under the path that its links lead to.
    """
    found: dict[Path, LoadedFile] = {}

    def add(file: LoadedFile, depth: int) -> None:
        path = Path(os.path.realpath(file.path))
        if path in found or not os.path.isfile(path):
            return
        found[path] = file._replace(path=path)
        if file.follows_imports and depth < _DEEPEST_IMPORT:
            for name in imports_in(text_of(path)):
                add(LoadedFile(imported_path(name, path), follows_imports=True), depth + 1)

    for file in import_module(f"{__package__}.{client.name}.instructions").always_loaded(client, project):
        add(file, 0)
    return list(found.values())


def project_files(project: Path) -> list[Path]:
    """Every client's files inside a project: those always loaded, then skills, commands and agents."""
    root, paths = Path(os.path.realpath(project)), []
    for client in all_clients():
        paths += [file.path for file in always_loaded(client, root)]
    for client in all_clients():
        paths += files_in(root, *import_module(f"{__package__}.{client.name}.instructions").ON_DEMAND)
    real = dict.fromkeys(Path(os.path.realpath(path)) for path in paths)
    return [project / path.relative_to(root) for path in real if path.is_relative_to(root)]


def imports_in(text: str) -> list[str]:
    """What `@path` names outside code and comments. A name that is no file is only a word with an @."""
    lines = (
        _CODE_SPAN.sub("", line.text[:_LONGEST_LINE])
        for line in scan(text)
        if "@" in line.text and not line.literal
    )
    return [name.replace("\\ ", " ").rstrip(".,;:!?)") for line in lines for name in _IMPORT.findall(line)]


def imported_path(name: str, importer: Path) -> Path:
    return importer.parent / os.path.expanduser(name)


def text_of(path: Path) -> str:
    """Empty for a file that cannot be read: whoever lists its rules names the cause."""
    with suppress(Refusal):
        return TextFile.read(path, FILE_LIMIT).text
    return ""


def front_matter(text: str) -> str:
    """The block between two lines of dashes that opens a file, with those lines. Empty if there is none."""
    found = _FRONT_MATTER.match(text)
    return found[0] if found else ""


def front_matter_value(path: Path, key: str) -> str | None:
    """What follows `key:` on its line, without quotes. None if the file has no such key."""
    found = re.search(rf"^{key}[ \t]*:(.*)", front_matter(text_of(path)), re.MULTILINE)
    return found[1].strip(" \t\"'") if found else None


def files_in(folder: Path, *globs: str) -> list[Path]:
    paths: list[Path] = []
    for glob in globs:
        # A glob from the user's settings may be empty or absolute.
        with suppress(OSError, ValueError, NotImplementedError):
            paths += sorted(path for path in folder.glob(glob) if path.is_file())
    return paths


def first_file(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if os.path.isfile(path)][:1]


def folders_from_repository_root(project: Path) -> Iterator[Path]:
    """From the root of its git repository down to `project`; `project` alone if it is in none."""
    folders = [project, *project.parents]
    root = next((at for at, folder in enumerate(folders) if os.path.exists(folder / ".git")), 0)
    return reversed(folders[: root + 1])
