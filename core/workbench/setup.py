"""The first start: the projects that an operator has typed in, and what is to be done next."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.base.files import stamp_of, write_bytes
from lessonloop.core.capture.importing.batch import Batch, found_in
from lessonloop.core.clients import all_clients
from lessonloop.core.clients.client import Client
from lessonloop.core.clients.past.sources import own_sources
from lessonloop.core.guard.install.status import clients_found
from lessonloop.core.store.projects import project_for
from lessonloop.core.store.scanned import findings_path, scanned_projects
from lessonloop.core.store.workspace import Project, Workspace

_BYTES_TO_WAIT_FOR = 60 * 2**20


class Registration(NamedTuple):
    folder: Path
    name: str | None


def registrations(workspace: Workspace, names_and_folders: Iterable[tuple[str, str]]) -> list[Registration]:
    """A row with no folder is passed over, and so is a nameless one whose folder an earlier row has named."""
    wanted: dict[Path, str | None] = {}
    for typed_name, typed_folder in names_and_folders:
        name, path = typed_name.strip() or None, _unquoted(typed_folder)
        if not path:
            continue
        folder = Path(path).resolve()
        project_for(workspace, folder, name)
        if name and wanted.get(folder, name) != name:
            raise Refusal(f"{folder} cannot be both {wanted[folder]} and {name}.")
        wanted.setdefault(folder, name)
    return [Registration(*pair) for pair in wanted.items()]


class FirstSteps(NamedTuple):
    """What is still to be done before the loop runs."""

    found: list[Batch]
    needs_classes: bool = False
    need_the_hook: Sequence[Client] = ()
    needs_scan: bool = False


def first_steps(workspace: Workspace, projects: Iterable[Project], *, whole: bool) -> FirstSteps:
    """Only the lessons to import, unless `whole`."""
    found: list[Batch] = []
    for project in projects:
        with suppress(Refusal):
            found += found_in(workspace, project)
    if not whole:
        return FirstSteps(found)
    needs_classes = False
    with suppress(Refusal):
        needs_classes = all(map(_came_from_a_finding, workspace.catalog().classes))
    return FirstSteps(
        found, needs_classes, clients_without_hook(workspace), bool(unscanned_history(workspace))
    )


def _came_from_a_finding(error_class: ErrorClass) -> bool:
    with suppress(Refusal):
        return error_class.machine().get("recurring") is True
    return False


def clients_without_hook(workspace: Workspace, project: str | None = None) -> list[Client]:
    """Those on this machine. With `project`, those whose conversations a scan has seen there."""
    lacking = [each.client for each in clients_found(workspace) if not (each.installed or each.other_home)]
    seen = {name for each in scanned_projects(workspace) if each.name == project for name in each.clients}
    return [client for client in lacking if not seen or client.name in seen]


def unscanned_history(workspace: Workspace) -> list[Client]:
    """The clients that have past conversations on this machine. None once a scan has been made."""
    return [] if findings_path(workspace).exists() else clients_with_history()


def clients_with_history() -> list[Client]:
    readable = (client for client in all_clients() if client.has_transcripts)
    return [client for client in readable if client.reader().own_files(client.folder())]


def latest_transcripts() -> list[Path]:
    """As many as can be replayed while the operator waits. None means that all can be."""
    sources = own_sources([])
    if sum(each.size for each in sources) <= _BYTES_TO_WAIT_FOR:
        return []
    stamped = [(stamp, Path(each.address)) for each in sources if (stamp := stamp_of(each.address))]
    latest, total = [], 0
    for (_, size), path in sorted(stamped, reverse=True):
        if total + size <= _BYTES_TO_WAIT_FOR:
            latest.append(path)
            total += size
    return latest


def set_import_prompt_pending(workspace: Workspace, owed: bool = True) -> None:
    """After `init`, the workbench's next start looks for lessons to import, once."""
    with suppress(Refusal):
        write_bytes(workspace.first_start, b"" if owed else None)


def project_to_import(workspace: Workspace, shown: str | None) -> Project:
    """The one that the inbox is narrowed to, else that of the current folder, else the first."""
    known = [workspace.find_project(shown or ""), workspace.project_at(Path.cwd()), *workspace.registered()]
    project = next(filter(None, known), None)
    if project is None:
        raise Refusal("Lessons go into a project's inbox, and no project is registered yet.")
    return project


def _unquoted(typed: str) -> str:
    # Windows copies a path with quotes around it.
    return os.path.expanduser(typed.strip().strip('"'))


def typed_path(typed: str, project: Project) -> Path:
    """A relative path is tried from the current folder, then from the project's."""
    path = _unquoted(typed)
    found = next(filter(os.path.exists, (Path(path), project.folder / path)), None)
    if found is None:
        raise Refusal(f"There is no file or folder at {path}.")
    return found.resolve()
