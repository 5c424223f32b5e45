"""Registering the projects that a scan has seen. Nothing is written into their folders."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.projects import is_too_wide, register
from lessonloop.core.store.scanned import ScannedProject, scanned_projects
from lessonloop.core.store.workspace import UNREGISTERED, Project, Workspace


def can_be_registered(seen: ScannedProject, all_seen: Sequence[ScannedProject]) -> bool:
    """Not a folder that only holds projects, such as the user's own: it would take in every later one."""
    folder = Path(seen.folder)
    if seen.name == UNREGISTERED or not (folder.is_absolute() and os.path.isdir(folder)):
        return False
    if is_too_wide(folder):
        return False
    repositories = (Path(each.folder) for each in all_seen if os.path.exists(Path(each.folder, ".git")))
    return os.path.exists(folder / ".git") or not any(folder in each.parents for each in repositories)


def register_seen(workspace: Workspace, names: Sequence[str] | None = None) -> list[Project]:
    """Gives those that are new."""
    projects, all_seen = [], scanned_projects(workspace)
    for seen in all_seen:
        is_wanted = names is None or seen.name in names
        if is_wanted and not workspace.find_project(seen.name) and can_be_registered(seen, all_seen):
            with suppress(Refusal):
                projects.append(register(workspace, Path(seen.folder), seen.name, with_inbox=False))
    return projects


def with_known_projects(workspace: Workspace, lessons: Sequence[Lesson]) -> list[Lesson]:
    """A finding needs a project before it can be written down. One whose folder is gone is kept in home."""
    unknown = {
        each.project for each in lessons if each.is_finding and not workspace.find_project(each.project)
    }
    if unknown:
        register_seen(workspace, list(unknown))
    gone = {name for name in unknown if not workspace.find_project(name)}
    return [each._replace(project=UNREGISTERED) if each.project in gone else each for each in lessons]
