"""Registering projects, each under a name of its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store import config
from lessonloop.core.store.workspace import UNREGISTERED, Project, Workspace

_NAME = re.compile(r"\w[\w.-]{0,63}")


def register(
    workspace: Workspace, folder: Path, name: str | None = None, *, with_inbox: bool = True
) -> Project:
    """Repeatable. The name of a project whose folder is gone moves to the new folder."""
    folder = folder.expanduser().resolve()
    project_for(workspace, folder, name)
    with workspace.locked():
        project = project_for(workspace, folder, name)
        if project not in workspace.registered():
            config.store(workspace.config_path, "projects", project.name, str(folder))
    if with_inbox:
        # So that a bare `>>` works at once. A project that is read-only can still be read.
        with suppress(Refusal):
            workspace.inbox(project).create()
    return project


def is_too_wide(folder: Path) -> bool:
    """As a project, the user's own folder or the temporary one would take in every later project."""
    from tempfile import gettempdir

    return any(each.resolve().is_relative_to(folder.resolve()) for each in (Path.home(), Path(gettempdir())))


def project_for(workspace: Workspace, folder: Path, name: str | None) -> Project:
    """What registering would give, or its refusal. Writes nothing."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder.")
    if name is not None and not _NAME.fullmatch(name):
        raise Refusal(f"{name!r} cannot name a project. Use up to 64 letters, digits, `.`, `_` and `-`.")
    project = next((known for known in workspace.registered() if known.folder.resolve() == folder), None)
    if project and name is not None and name.casefold() != project.name.casefold():
        raise Refusal(f"{folder} is already registered, as {project.name}.")
    return project or Project(_claim(workspace, name) if name else free_name(workspace, folder), folder)


def _claim(workspace: Workspace, name: str) -> str:
    holder = workspace.find_project(name)
    if holder and (holder.name == UNREGISTERED or holder.folder.is_dir()):
        raise Refusal(f"The name {holder.name} belongs to {holder.folder}. Choose another.")
    return holder.name if holder else name


def free_name(workspace: Workspace, folder: Path) -> str:
    return next(name for name in possible_names(folder) if workspace.find_project(name) is None)


def possible_names(folder: Path) -> Iterator[str]:
    """The best first, with no end."""
    own, parent = _as_name(folder.name) or "project", _as_name(folder.parent.name)
    return chain([own, f"{parent}-{own}".strip("-")], (f"{own}-{number}" for number in count(2)))


def _as_name(folder_name: str) -> str:
    # macOS stores й as two characters, of which the second is no letter.
    return re.sub(r"[^\w.-]+", "-", unicodedata.normalize("NFC", folder_name))[:30].strip(".-")


def forget(workspace: Workspace, name: str) -> Project:
    """Takes a project off the list. Its files stay as they are."""
    with workspace.locked():
        project = workspace.project(name)
        config.store(workspace.config_path, "projects", project.name, None)
    return project


def project_to_write(workspace: Workspace, name: str | None) -> Project:
    project = workspace.project(name) if name is not None else workspace.project_at(Path.cwd())
    if project is None:
        raise Refusal(f"{Path.cwd()} is in no project. Run `lessonloop init` there, or give --project NAME.")
    return project


def cited_but_unknown(workspace: Workspace) -> list[tuple[str, int]]:
    """The project names in the catalog's keys that have no folder, with their counts, most cited first."""
    cited = Counter(
        entry.key.project for known in workspace.catalog().classes for entry in known.manifestations
    )
    return [(name, times) for name, times in cited.most_common() if workspace.find_project(name) is None]


def guess_folder(name: str, near: Path) -> Path | None:
    """A folder of that name at, in or beside `near`."""
    with suppress(OSError):
        for folder in chain([near], near.iterdir(), near.parent.iterdir()):
            if _as_name(folder.name).casefold() == name.casefold() and folder.is_dir():
                return folder
    return None
