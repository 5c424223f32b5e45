"""Which project a working folder belongs to, from a subfolder or a git worktree too."""

import os

from lessonloop.core.base import storage


def comparable(folder: str) -> str:
    """With a closing separator, so that `startswith` means "inside"."""
    try:
        folder = os.path.realpath(folder)
    except (OSError, ValueError):
        folder = os.path.normpath(folder)
    return os.path.join(os.path.normcase(folder), "")


def project_at(folder: str, projects: dict[str, str]) -> tuple[str, str]:
    """The project's name, and its root as seen from `folder`; both empty outside all of them.

    `projects` gives each name by its comparable folder.
    """
    if not (folder and projects):
        return "", ""
    folder = comparable(folder)
    root = _innermost(folder, projects)
    worktree, checkout = _worktree(folder, below=root)
    if worktree and (original := _innermost(checkout + folder[len(worktree) :], projects)):
        return projects[original], worktree + original[len(checkout) :]
    return projects.get(root, ""), root


def main_checkout(folder: str) -> str:
    """Of the git repository around `folder`, which need not exist any more. Empty outside any."""
    if not (folder := _repository_root(os.path.join(os.path.abspath(folder), ""))):
        return ""
    _, checkout = _worktree(folder, below=folder[:-1])
    return os.path.realpath(checkout or folder)


def _innermost(folder: str, projects: dict[str, str]) -> str:
    return max((root for root in projects if folder.startswith(root)), key=len, default="")


def _worktree(folder: str, below: str) -> tuple[str, str]:
    """The linked worktree around `folder`, and the main checkout of its repository."""
    while len(folder) > len(below):
        marker = folder + ".git"
        if os.path.isfile(marker):
            own = os.path.join(folder, _line_of(marker).removeprefix("gitdir:").strip())
            # A submodule has such a marker too, but shares no folder.
            if common := _line_of(os.path.join(own, "commondir")):
                return folder, comparable(os.path.join(own, common, os.pardir))
        parent = os.path.join(os.path.dirname(os.path.dirname(folder)), "")
        if parent == folder:
            break
        folder = parent
    return "", ""


def _line_of(path: str) -> str:
    try:
        return storage.read(path, 4096).decode(errors="replace").strip()
    except (OSError, ValueError):
        return ""


def linked_worktrees(folder: str) -> list[str]:
    """The same folder in each linked worktree of the repository around it."""
    folder = comparable(folder)
    if not (root := _repository_root(folder)):
        return []
    links = storage.files_in(os.path.join(root, ".git", "worktrees"))
    markers = ((link, _line_of(os.path.join(link, "gitdir"))) for link in links)
    return [
        os.path.join(link, os.path.dirname(marker), folder[len(root) :]) for link, marker in markers if marker
    ]


def _repository_root(folder: str) -> str:
    """Empty outside all. Both end with a separator."""
    while not os.path.exists(folder + ".git"):
        folder, inner = os.path.join(os.path.dirname(os.path.dirname(folder)), ""), folder
        if folder == inner:
            return ""
    return folder
