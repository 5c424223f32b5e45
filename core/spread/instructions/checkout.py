"""What git knows of a project: its files now and earlier, what it ignores, and when a line was written."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lessonloop.core.store.git import GitFailure, Repository

MOST_FILES = 200_000
"""In a folder that is in no repository. It may be the user's whole home."""

_PATHS_A_CALL = 100
_NEVER_ENTERED = {".git", "node_modules", ".venv", "venv", "__pycache__"}
_BLAME = re.compile(
    r"^([0-9a-f]{40,64}) \d+ (\d+).*\n(?:[^\t].*\n)*?author-time (\d+)\n((?:[^\t].*\n)*)", re.M
)


class Paths:
    """Files and their folders, to be found by the end of a path. Letter case does not count."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = [file for file in files if file]
        self.folders: set[str] = set()
        for file in self.files:
            while (file := file.rpartition("/")[0]) and file not in self.folders:
                self.folders.add(file)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for path in [*self.files, *sorted(self.folders)]:
            self._by_stem[_stem(path)].append(path)

    def with_stem_of(self, path: str) -> list[str]:
        return self._by_stem.get(_stem(path), [])

    def ending_in(self, path: str) -> list[str]:
        """`src/db` also finds `src/db.ts`, as an import would."""
        end = f"/{path.casefold()}"
        spelled = ((each, f"/{each.casefold()}") for each in self.with_stem_of(path))
        return [
            each for each, full in spelled if full.endswith(end) or os.path.splitext(full)[0].endswith(end)
        ]


def _stem(path: str) -> str:
    """Its name up to the first dot that is not its first letter."""
    name = path.rpartition("/")[2].casefold()
    return name[:1] + name[1:].partition(".")[0]


class Origin(NamedTuple):
    commit: str
    at: datetime


class Checkout:
    """Never refuses: without git it knows less."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._origins: dict[Path, dict[int, Origin]] = {}
        self._earlier: dict[str, Paths] = {}

    @cached_property
    def _tracked(self) -> list[str]:
        """Empty in a folder that no repository tracks."""
        return _git(self.folder, "ls-files", "-z").split("\0")[:-1]

    @cached_property
    def paths(self) -> Paths:
        if not self._tracked:
            return Paths(self._walk())
        others = _git(self.folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")
        deleted = set(_git(self.folder, "ls-files", "-z", "--deleted").split("\0"))
        return Paths(path.rstrip("/") for path in self._tracked + others if path not in deleted)

    def _walk(self) -> list[str]:
        found: list[str] = []
        for folder, folders, files in os.walk(self.folder):
            folders[:] = sorted(set(folders) - _NEVER_ENTERED)
            inside = Path(folder).relative_to(self.folder).as_posix()
            found += [f"{inside}/{name}".removeprefix("./") for name in sorted(files)]
            if len(found) > MOST_FILES:
                break
        return found

    def paths_at(self, commit: str) -> Paths:
        if commit not in self._earlier:
            self._earlier[commit] = Paths(
                _git(self.folder, "ls-tree", "-rz", "--name-only", commit).split("\0")
            )
        return self._earlier[commit]

    def ignored(self, paths: Sequence[str]) -> set[str]:
        """Those that `.gitignore` covers, whether they exist or not."""
        if not paths:
            return set()
        if self._tracked:
            return self._ignored(paths, ())
        # An empty repository elsewhere lets git read the folder's own ignore files.
        with tempfile.TemporaryDirectory() as empty:
            _git(Path(empty), "init", "--quiet", "--bare")
            return self._ignored(paths, (f"--git-dir={empty}", "--work-tree=."))

    def _ignored(self, paths: Sequence[str], options: Sequence[str]) -> set[str]:
        # One path behind a link would make git refuse them all.
        plain = [path for path in paths if os.path.realpath(self.folder / path) == str(self.folder / path)]
        batches = (plain[at : at + _PATHS_A_CALL] for at in range(0, len(plain), _PATHS_A_CALL))
        answers = (_git(self.folder, *options, "check-ignore", "--no-index", "--", *each) for each in batches)
        return {path for answer in answers for path in answer.split("\n")}

    def origin(self, file: Path, line: int) -> Origin | None:
        """The commit that last changed the line. None if git cannot say; one not yet committed is of now."""
        if file not in self._origins:
            self._origins[file] = _blame(file)
        return self._origins[file].get(line)


def _blame(file: Path) -> dict[int, Origin]:
    text = _git(file.parent, "blame", "--line-porcelain", "-w", "-M", "--", file.name)
    # In a shallow clone, the oldest commit seems to have written every older line.
    is_shallow = bool(text) and _git(file.parent, "rev-parse", "--is-shallow-repository") == "true"
    return {
        int(line): Origin(commit, datetime.fromtimestamp(int(seconds), UTC))
        for commit, line, seconds, rest in _BLAME.findall(text)
        if not (is_shallow and "boundary" in rest.split("\n"))
    }


def _git(folder: Path, *arguments: str) -> str:
    """Empty if git fails or is missing."""
    with suppress(GitFailure):
        return Repository(folder).run(*arguments)
    return ""
