"""Which files to read: those in a folder that was named, and those that a project has anyway."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.home import INBOX, LOCAL_LESSONS
from lessonloop.core.capture.importing.reflect import QUEUE
from lessonloop.core.clients import all_clients, client_named
from lessonloop.core.store.workspace import Workspace

FILES_LIMIT = 2_000
FOLDERS_LIMIT = 5_000
PROJECT_DEPTH = 3

_TEXT = (".md", ".markdown", ".mdc", ".txt")
_OF_LESSONS = re.compile(
    r"(?<![^\W_])(?:lessons|learnings|pitfalls|gotchas|mistakes|incidents|уроки|ловушки|грабли|инциденты)(?![^\W_])"
)
_OF_ERRORS = ("errors", "corrections", "feedback", "ошибки")
_CLIENTS_FOLDERS = tuple(client.folder_name for client in all_clients())
_INSTRUCTIONS = ("AGENTS.md", *(name for client in all_clients() for name in client.instruction_names))
_AGENTS_FOLDERS = ("memory", "tasks", "audit", *_CLIENTS_FOLDERS)
_OF_OTHER_THINGS = (
    "readme",
    "changelog",
    "license",
    "contributing",
    "skill",
    "todo",
    *(Path(name).name.lower().partition(".")[0] for name in _INSTRUCTIONS),
)
_NOT_ENTERED = ("node_modules", "venv", "vendor", "target", "build", "dist", "site-packages", "worktrees")
_PROJECT_MARKS = (".git", *_INSTRUCTIONS, "pyproject.toml", "package.json", "Cargo.toml", "go.mod")
_OUR_OWN = (INBOX, LOCAL_LESSONS)


def why_skipped(workspace: Workspace, path: Path) -> str:
    """For the files that lessonloop itself keeps."""
    if owner := workspace.project_at(path.parent):
        for name, what in zip(_OUR_OWN, ("inbox", "sorted local lessons"), strict=True):
            if path.resolve() == (owner.folder / name).resolve():
                return f"the {what} of {owner.name}"
    return ""


def is_a_project(workspace: Workspace, folder: Path) -> bool:
    registered = (project.folder.resolve() for project in workspace.registered())
    return folder.resolve() in registered or any(os.path.exists(folder / mark) for mark in _PROJECT_MARKS)


def files_in(folder: Path) -> list[Path]:
    """Every file that could hold lessons."""
    walked = list(islice(_walk(folder, depth=None), FOLDERS_LIMIT + 1))
    files = [path for paths in walked for path in paths]
    if len(walked) > FOLDERS_LIMIT or len(files) > FILES_LIMIT:
        raise Refusal(
            f"{folder} holds more than {FILES_LIMIT:,} text files or {FOLDERS_LIMIT:,} folders. "
            "Name one of its folders."
        )
    return files


def is_about_other_things(path: Path) -> bool:
    return path.name.lower().partition(".")[0] in _OF_OTHER_THINGS


def files_of_lessons(folder: Path) -> list[Path]:
    """Among a project's many files, those whose names say that they hold lessons."""
    walked = islice(_walk(folder, PROJECT_DEPTH), FOLDERS_LIMIT)
    return [path for paths in walked for path in paths if _is_named_for_lessons(path, folder)][:FILES_LIMIT]


def _is_named_for_lessons(path: Path, top: Path) -> bool:
    name, around = path.stem.lower(), path.parent.name.lower()
    if _OF_LESSONS.search(name) or (name.startswith("hookify.") and around in _CLIENTS_FOLDERS):
        return True
    # A plain `lessons/` is as often a course.
    in_their_folder = (
        around in (".learnings", ".lessons", "learnings", "lessons-learned") and path.parent != top
    )
    is_a_log = re.split("[-_]", name)[0] in _OF_ERRORS and around in _AGENTS_FOLDERS
    return is_a_log or (in_their_folder and not is_about_other_things(path))


def _walk(top: Path, depth: int | None) -> Iterator[list[Path]]:
    """Breadth first, so that a limit cuts off the deepest folders. Links to folders are not followed."""
    queue = [(top, 0)]
    for folder, level in queue:
        _, folders, files = next(os.walk(folder), ("", [], []))
        if depth is None or level < depth:
            inner = (folder / name for name in sorted(folders) if _is_entered(name))
            queue += [(each, level + 1) for each in inner if not each.is_symlink()]
        readable = (name for name in sorted(files) if name.lower().endswith((*_TEXT, QUEUE)))
        yield [folder / name for name in readable if os.path.isfile(folder / name)]


def _is_entered(name: str) -> bool:
    if name.startswith("."):
        return name in (".learnings", ".lessons", *_CLIENTS_FOLDERS)
    return name not in _NOT_ENTERED


def client_files(folder: Path) -> list[Path]:
    """What the client and its plugins keep about a project: its auto memory, and its queue."""
    client = client_named()
    paths = (client.memory_folder(folder), client.notes_folder(folder) / QUEUE)
    return [path for path in paths if os.path.exists(path)]


def shared_queue() -> Path:
    return Path(client_named().folder(), QUEUE)
