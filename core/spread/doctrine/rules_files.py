"""Which files carry our block of always-loaded rules, so that each client with our hook really loads it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import TextFile
from lessonloop.core.clients import all_clients
from lessonloop.core.clients.client import Client
from lessonloop.core.clients.hook_settings import serves_home
from lessonloop.core.spread.doctrine.pointers import own_lines, with_pointers
from lessonloop.core.spread.doctrine.rules import Shelf
from lessonloop.core.spread.rules_block import OUR_BLOCK
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace

_BLOCK_BYTES = 8 * 2**10
"""The room that is left for our block where a client reads only the start of a file."""


class RulesFile(NamedTuple):
    path: Path
    heading: str = ""
    is_wanted: bool = True
    """Otherwise our block is to be taken out of it."""

    def updated(self, workspace: Workspace, text: str, shelves: Sequence[Shelf], project: str) -> str:
        new = with_pointers(workspace, text or self.heading, shelves if self.is_wanted else (), project)
        return "" if new == self.heading else new


def served_clients(workspace: Workspace) -> list[Client]:
    """The default client's file is written even before its hook is installed."""
    return [each for each in all_clients() if each.is_default or serves_home(each, str(workspace.home))]


def rules_files(
    workspace: Workspace, clients: Sequence[Client], project: str = "", leaving: Sequence[Client] = ()
) -> list[RulesFile]:
    """Of one project, or of all. `leaving` are the clients whose hook has just been taken out."""
    folder = workspace.path(project, "") if project else None
    files = []
    for client in clients:
        path = _chosen(client, folder)
        files.append(
            RulesFile(path, client.rules_heading) if path else RulesFile(_of_hook(workspace, client, project))
        )
    for client in (*clients, *leaving):
        unused = [RulesFile(path, client.rules_heading, False) for path in client.rules_files(folder)]
        unused.append(RulesFile(_of_hook(workspace, client, project), is_wanted=False))
        files += [file for file in unused if _has_our_block(file.path)]
    # A teammate who uses another client may have committed a block. It is kept true.
    for client in all_clients() if folder else ():
        files += [
            RulesFile(path, client.rules_heading)
            for path in client.rules_files(folder)
            if _has_our_block(path)
        ]
    return list({os.path.realpath(file.path): file for file in reversed(files)}.values())[::-1]


def watched_paths(folders: Sequence[Path]) -> list[Path]:
    """The files on which `rules_files` depends."""
    paths = [client.settings_file() for client in all_clients() if not client.is_default]
    for client in all_clients():
        if client.is_default or os.path.exists(client.settings_file()):
            paths += [path for folder in (None, *folders) for path in client.rules_files(folder)]
    return paths


def write_rules(workspace: Workspace, target: RulesFile, shelves: Sequence[Shelf], project: str) -> None:
    file = TextFile.read(target.path)
    if (text := target.updated(workspace, file.text, shelves, project)) != file.text:
        file.save(text or None)


def _chosen(client: Client, folder: Path | None) -> Path | None:
    """The file that the client already loads, or a new one that hides nothing. None if there is neither."""
    paths = client.rules_files(folder)
    if used := next(filter(_has_users_text, paths), None):
        most = client.most_rules_bytes if folder else None
        return None if most and _users_bytes(used) + _BLOCK_BYTES > most else used
    new = client.rules_file(folder) if paths else None
    return None if new is None or _would_hide(new, folder) else new


def _would_hide(new: Path, folder: Path | None) -> bool:
    for client in all_clients():
        paths = client.rules_files(folder) if os.path.isdir(client.folder()) else []
        if new in paths and any(map(_has_users_text, paths[paths.index(new) + 1 :])):
            return True
    return False


def _of_hook(workspace: Workspace, client: Client, project: str) -> Path:
    """The hook gives this file to the agent at the start of a conversation."""
    return Path(places_of(workspace).rules_for(client.name, project))


def _text(path: Path) -> str | None:
    """None for a file that cannot be read. Writing to it names the cause."""
    with suppress(Refusal):
        return TextFile.read(path).text
    return None


def _has_users_text(path: Path) -> bool:
    text = _text(path)
    return text is None or own_lines(text) > 0


def _users_bytes(path: Path) -> int:
    return len(OUR_BLOCK.split(_text(path) or "")[0].encode(errors="replace"))


def _has_our_block(path: Path) -> bool:
    return bool(OUR_BLOCK.search(_text(path) or ""))
