"""Which files each client loads in a project, and what they cost in every conversation."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import TextFile
from lessonloop.core.clients import all_clients, client_named
from lessonloop.core.clients.instruction_files import FILE_LIMIT, LoadedFile, always_loaded
from lessonloop.core.store.config import Setting

TOKEN_BUDGET = Setting(
    "l1_token_budget", 3000, "How many tokens of instructions an agent should load in every conversation."
)
_BYTES_A_TOKEN = 4


def tokens_in(text: str) -> int:
    """An estimate: every model counts in its own way. Going by bytes makes Cyrillic cost twice as much."""
    return ceil(len(text.encode(errors="replace")) / _BYTES_A_TOKEN)


@dataclass
class InstructionFile:
    path: Path
    name: str
    """Relative to the project, if it is inside; else absolute."""
    text: str
    loaded: dict[str, str] = field(default_factory=dict)
    """By client, the part of the text that it loads."""
    follows_imports: bool = False

    @property
    def is_inside(self) -> bool:
        return not os.path.isabs(self.name)

    def clients_at(self, line: int) -> list[str]:
        """Those that read as far as this line."""
        return [name for name, text in self.loaded.items() if text and text.count("\n") + 1 >= line]


@dataclass
class Load:
    files: list[InstructionFile] = field(default_factory=list)
    """Those of the clients in use come first."""
    in_use: list[str] = field(default_factory=list)
    """The clients that are on this machine, or else the default one."""
    problems: list[str] = field(default_factory=list)

    def tokens(self, client: str, without: Collection[Path] = ()) -> int:
        return sum(tokens_in(file.loaded.get(client, "")) for file in self.files if file.path not in without)

    @property
    def heaviest(self) -> str:
        """Of the clients in use, the one that loads the most."""
        return max(self.in_use, key=self.tokens)


def load_of(folder: Path | None, *, only_in_use: bool = False) -> Load:
    """With no folder, what is loaded in every project."""
    in_use = [client for client in all_clients() if os.path.isdir(client.folder())] or [client_named()]
    load, files = Load(in_use=[client.name for client in in_use]), dict[Path, InstructionFile]()
    # No project's file lies under the null device.
    root = Path(os.path.realpath(folder or os.devnull))
    for client in in_use if only_in_use else dict.fromkeys([*in_use, *all_clients()]):
        for found in always_loaded(client, root):
            if found.path not in files:
                files[found.path] = _read(found.path, root, load.problems)
            file = files[found.path]
            file.loaded[client.name] = _part_loaded(file.text, found)
            file.follows_imports |= found.follows_imports
            if client in in_use and (lost := tokens_in(file.text[len(file.loaded[client.name]) :].strip())):
                load.problems.append(f"{client.title} does not read the last {lost:,} tokens of {file.name}.")
    load.files = list(files.values())
    return load


def _read(path: Path, root: Path, problems: list[str]) -> InstructionFile:
    name = path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)
    try:
        return InstructionFile(path, name, TextFile.read(path, FILE_LIMIT).text)
    except Refusal as refusal:
        problems.append(str(refusal))
        return InstructionFile(path, name, "")


def _part_loaded(text: str, file: LoadedFile) -> str:
    lines = "\n".join(text.split("\n")[: file.most_lines])
    return lines.encode()[: file.most_bytes].decode(errors="ignore")
