"""What git and the disk say at this moment. No network, and one time limit for all questions."""

import os
import re
import subprocess
import time
from dataclasses import dataclass, field

from lessonloop.catalog.triggers.text import normal_path

SECONDS = 2.0
_NOT_SEARCHED = (".git", "node_modules", ".venv", "__pycache__")


@dataclass
class World:
    """An answer of None means that it could not be found out."""

    folder: str
    root: str
    is_waiting: bool | None
    is_planning: bool
    _deadline: float = field(default_factory=lambda: time.monotonic() + SECONDS)

    def _git(self, *arguments: str) -> str | None:
        # core.git loads GitPython, which costs more than the whole hook.
        env = {name: each for name, each in os.environ.items() if not re.match("GIT_(DIR|WORK|INDEX)", name)}
        env |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}
        command = ["git", "-C", self.folder, "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
        seconds = max(0.01, self._deadline - time.monotonic())
        try:
            done = subprocess.run(command, input=b"", capture_output=True, timeout=seconds, env=env)
        except (OSError, ValueError, subprocess.TimeoutExpired):
            return None
        return None if done.returncode else done.stdout.decode(errors="replace")

    def last_commit_time(self) -> int | None:
        """On any local branch. 0 in a repository with no commit."""
        found = self._git(
            "log", "-1", "--no-show-signature", "--branches", "--ignore-missing", "HEAD", "--format=%ct"
        )
        return None if found is None else int(found.strip() or 0)

    def has_commit(self, name: str) -> bool | None:
        found = self._git("rev-list", "-1", "--ignore-missing", name, "--")
        return None if found is None else bool(found)

    def uncommitted(self) -> list[str] | None:
        """Paths from the repository's root."""
        listed = self._git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return None if listed is None else [entry[3:] for entry in listed.split("\0") if entry]

    def unpushed(self) -> int | None:
        """How many commits no remote-tracking branch has. Those move with each push."""
        count = self._git("rev-list", "--count", "HEAD", "--not", "--remotes", "--")
        return None if count is None else int(count)

    def find(self, path: str) -> str | None:
        """The file that `path` names from any folder of the project; empty if there is none."""
        path = os.path.expanduser(path.replace("\\", "/"))
        if not os.path.isdir(self.root):
            return None
        for folder in (self.folder, self.root):
            for candidate in (os.path.join(folder, path), os.path.join(folder, path.lstrip("/"))):
                if os.path.exists(candidate):
                    return candidate
        ending = "/" + normal_path(path).lstrip("/")
        name = ending.rpartition("/")[2]
        for at, folders, names in os.walk(self.root):
            if time.monotonic() > self._deadline:
                return None
            folders[:] = [each for each in folders if each not in _NOT_SEARCHED]
            for found in (os.path.join(at, each) for each in names if each.lower() == name):
                if normal_path(found).endswith(ending):
                    return found
        return ""
