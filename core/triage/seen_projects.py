"""Registering the projects that a scan has seen. Nothing is written into their folders."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.projects import register
from lessonloop.core.store.scanned import ScannedProject, scanned_projects
from lessonloop.core.store.workspace import UNREGISTERED, Project, Workspace


def can_be_registered(seen: ScannedProject) -> bool:
    """The user's own folder, or one above it, would take in every folder that has no project yet."""
    folder = Path(seen.folder)
    if seen.name == UNREGISTERED or not (folder.is_absolute() and os.path.isdir(folder)):
        return False
    return not Path.home().resolve().is_relative_to(folder.resolve())


def register_seen(workspace: Workspace, names: Sequence[str] | None = None) -> list[Project]:
    """Gives those that are new."""
    projects = []
    for seen in scanned_projects(workspace):
        is_wanted = names is None or seen.name in names
        if is_wanted and not workspace.find_project(seen.name) and can_be_registered(seen):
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
