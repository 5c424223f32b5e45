"""Which project a conversation belongs to. A new user has registered none."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lessonloop.core.base.location import main_checkout
from lessonloop.core.store.projects import possible_names
from lessonloop.core.store.scanned import Scanned, ScannedProject
from lessonloop.core.store.workspace import UNREGISTERED, Workspace

_HIDDEN_FOLDER = re.compile(r"[/\\]\.(?=\w)")
_WORKTREE_OF = re.compile(r"worktrees/(?![\da-f]{4,}/)([^/]+)/.|/([^/.][^/]*?)[-._/]worktrees/[^/]+$")
"""`worktrees/PROJECT/branch` or `PROJECT-worktrees/branch`, but not `worktrees/ID/PROJECT`."""
_USER_FOLDER = re.compile(r"(?:[A-Za-z]:)?(?:[/\\](?:Users|home)[/\\][^/\\]+|/root)?")


def root_of(folder: str) -> str:
    """The main checkout of the repository around `folder`, else the folder itself."""
    if os.path.isabs(folder) and (checkout := main_checkout(folder)) not in ("", _own_user_folder()):
        return checkout
    # Agents keep their worktrees in a hidden folder of the project, and delete them afterwards.
    outer = _HIDDEN_FOLDER.split(folder)[0]
    return folder if os.path.isdir(folder) or _USER_FOLDER.fullmatch(outer) else outer


def _name_in(gone: str) -> str:
    """Of the project of a folder that is gone, and so has only its path to go by."""
    path = gone.replace("\\", "/")
    found = _WORKTREE_OF.search(path)
    return found[1] or found[2] if found else path


def _own_user_folder() -> str:
    """A repository of settings there is no project."""
    return os.path.realpath(os.path.expanduser("~"))


class ProjectNames:
    """A folder outside all registered projects gets the name that `init` would give it."""

    def __init__(self, workspace: Workspace, known: Iterable[Scanned]) -> None:
        self._workspace = workspace
        self._names: dict[tuple[str, str], str] = {}
        self._roots = {project.name: str(project.folder) for project in workspace.registered()}
        self._registered = set(self._roots)
        # A name stays with the folder that had it first.
        for scanned in known:
            if scanned.project not in self._roots and os.path.isdir(scanned.root):
                self._roots[scanned.project] = scanned.root

    def name_of(self, folder: str, root: str) -> str:
        if (folder, root) not in self._names:
            self._names[folder, root] = self._find(folder, root)
        return self._names[folder, root]

    def _find(self, folder: str, root: str) -> str:
        if not root:
            return UNREGISTERED
        for place in filter(os.path.isabs, (folder, root)):
            if project := self._workspace.project_at(Path(place)):
                return project.name
        if not os.path.isdir(root):
            return next(possible_names(Path(_name_in(root))))
        names = possible_names(Path(root))
        return next(name for name in names if self._roots.setdefault(name, root) == root)

    def summarize(self, transcripts: Iterable[Scanned]) -> list[ScannedProject]:
        """The busiest first."""
        by_name: dict[str, list[Scanned]] = defaultdict(list)
        for scanned in transcripts:
            if scanned.conversation:
                by_name[scanned.project].append(scanned)
        projects = [
            ScannedProject(
                name,
                self._roots.get(name, own[0].root),
                name in self._registered,
                len({each.conversation for each in own}),
                sum(each.calls for each in own),
                tuple(sorted({each.client for each in own})),
            )
            for name, own in by_name.items()
        ]
        return sorted(projects, key=lambda project: (-project.calls, project.name))
