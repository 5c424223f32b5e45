"""What the operator has trusted on this machine. The hook reads it, so it needs no Workspace."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from lessonloop.catalog.triggers.compiled import CheckCommand
from lessonloop.core.base import home, storage
from lessonloop.core.base.home import Places
from lessonloop.core.guard.checks.programs import Missing, Program, resolve


class Grant(NamedTuple):
    argv: list[str]
    project: str
    """Empty for outside all projects."""
    seal: str
    search_path: str
    """PATH as it was then. The check always runs with it, whoever starts it."""
    at: str


class Trust:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._file = os.path.join(places.trust, "checks.json")
        self._ignore = os.path.join(places.trust, ".gitignore")
        self.outside = os.path.join(places.trust, "outside")
        """Where a check runs for a call outside all projects: a stranger's Makefile is not to be run."""
        self.grants: list[Grant] = []
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads(storage.read(self._file))
            if stored["machine"] == self._machine():
                self.grants = [Grant(**each) for each in stored["grants"]]

    def _machine(self) -> str:
        """Git keeps no file times, so a home that is committed whole in spite of us carries no trust."""
        return f"{os.stat(self._ignore).st_mtime_ns} {os.path.normcase(os.path.realpath(self._places.home))}"

    def resolve(self, argv: list[str], folder: str, search_path: str) -> Program:
        references = os.path.realpath(os.path.join(self._places.home, home.REFERENCES))
        return resolve(argv, os.path.realpath(folder or self.outside), references, search_path)

    def program(self, check: CheckCommand, folder: str) -> Program | None:
        """What may run for this check in this folder, as its files are now."""
        grants = [grant for grant in self.grants if grant.argv == check["argv"]]
        for search_path in dict.fromkeys(grant.search_path for grant in grants):
            with suppress(Missing):
                program = self.resolve(check["argv"], folder, search_path)
                if (program.seal(check["files"]), search_path) in {(g.seal, g.search_path) for g in grants}:
                    return program
        return None

    def save(self, grants: list[Grant]) -> None:
        os.makedirs(self.outside, exist_ok=True)
        if not os.path.exists(self._ignore):
            storage.replace(self._ignore, b"*\n")
        stored = {"machine": self._machine(), "grants": [grant._asdict() for grant in grants]}
        storage.replace(self._file, json.dumps(stored, indent=1).encode())
