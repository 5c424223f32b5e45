"""Whose instructions can be read: registered projects, those that a scan has seen, the current folder."""

import os
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.location import comparable, main_checkout
from lessonloop.core.spread.instructions.loading import load_of
from lessonloop.core.store.projects import free_name
from lessonloop.core.store.scanned import scanned_projects
from lessonloop.core.store.workspace import UNREGISTERED, Project, Workspace


def known_projects(workspace: Workspace) -> list[Project]:
    """Those whose folder is on this machine."""
    seen = (each for each in scanned_projects(workspace) if not workspace.find_project(each.name))
    projects = [*workspace.registered(), *(Project(each.name, Path(each.folder)) for each in seen)]
    return [each for each in projects if each.folder.is_absolute() and os.path.isdir(each.folder)]


def project_to_audit(workspace: Workspace, name: str | None = None) -> Project:
    """With no name, that of the current folder. It need not be registered."""
    known = known_projects(workspace)
    if name is not None:
        project = next((each for each in known if each.name.casefold() == name.casefold()), None)
        project = project or workspace.project(name)
        if project.name == UNREGISTERED:
            raise Refusal(f"{UNREGISTERED} stands for many folders. Run the command in one of them.")
        project.require_folder()
        return project
    if registered := workspace.project_at(Path.cwd()):
        registered.require_folder()
        return registered
    root = main_checkout(os.getcwd())
    # A repository of settings in the user's own folder is no project.
    folder = Path(root) if root and Path(root) != Path.home().resolve() else Path.cwd()
    same = (each for each in known if comparable(str(each.folder)) == comparable(str(folder)))
    return next(same, Project(free_name(workspace, folder), folder))


def project_to_show(workspace: Workspace, name: str | None = None) -> Project:
    """The workbench may be opened anywhere. Outside all projects, it starts with the first that it knows."""
    here, known = project_to_audit(workspace, name), known_projects(workspace)
    is_a_project = here in known or any(file.is_inside for file in load_of(here.folder).files)
    return here if (is_a_project and here.folder != Path.home()) or not known else known[0]
