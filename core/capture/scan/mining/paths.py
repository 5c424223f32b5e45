"""Paths in a spelling that is the same in every checkout and on every machine."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache

ROOT = "$ROOT"
"""Stands for the folder in which a conversation began."""

_HOME = re.compile(r"(?:(?<![\w/])(?:/[a-zA-Z])?/(?:Users|home)/|\b[A-Za-z]:[\\/]Users[\\/])[^\s/\\'\"]+")
_WORKTREE = re.compile(r"\$ROOT[\\/](?:\.\w+[\\/])?\.?worktrees[\\/][\w.-]+")
_ABSOLUTE = re.compile(r"[/~$]|[A-Za-z]:")


@lru_cache(maxsize=256)
def shortener(root: str, folder: str) -> Callable[[str], str]:
    """Puts ROOT and `~` in the place of the project's folder and the user's, in the text of a call."""
    # A call that runs outside the first folder runs, as a rule, in another checkout.
    base = root if folder.casefold().startswith(root.casefold()) or not folder else folder
    parts = [re.escape(part) for part in re.split(r"[\\/]+", base.rstrip("\\/"))]
    if len(parts) < 2:
        return lambda text: _HOME.sub("~", text)
    if drive := re.fullmatch(r"([A-Za-z]):", parts[0]):
        parts[0] = f"(?i:{drive[1]}:|(?:/mnt)?/{drive[1]})"
    project = re.compile((r"[\\/]+" if drive else "/").join(parts) + r"(?![\w-]|\.\w)")

    def shorten(text: str) -> str:
        text = project.sub(ROOT, text)
        if "worktrees" in text:
            text = _WORKTREE.sub(ROOT, text)
        return _HOME.sub("~", text) if "Users" in text or "/home/" in text else text

    return shorten


def is_relative(path: str) -> bool:
    return not _ABSOLUTE.match(path)


def resolved(path: str, folder: str = "") -> str:
    """Relative to the project if it is inside it, with forward slashes."""
    path = path.replace("\\", "/")
    if is_relative(path):
        path = posixpath.join(folder.replace("\\", "/"), path)
    return shown(posixpath.normpath(path))


def shown(text: str) -> str:
    """As people see it: paths inside the project are relative."""
    return text.replace(f"{ROOT}/", "").replace(f"{ROOT}\\", "").replace(ROOT, ".")


def ancestors(path: str) -> list[str]:
    """The folders above `path`, the outermost first, and then the path itself."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1) if parts[end - 1]]
