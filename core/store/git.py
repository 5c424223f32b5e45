"""The git repository that keeps the references. Everything goes through the user's own git."""

import os
import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.base import processes
from lessonloop.core.base.secrets import mask

GIT_SECONDS = 120
OLDEST_GIT = (2, 27)
"""Older ones cannot pull as we do, or tell our commits from others'."""
NO_IDENTITY = "git has no user.name or user.email, so the commit is by `lessonloop`."

_FALLBACK_IDENTITY = {"user.name": "lessonloop", "user.email": "lessonloop@localhost"}
# Set when we are started from a git hook; they would send our commits to that other repository.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
# Our text is UTF-8 whatever code page git was set to, and `safecrlf` would refuse every file that we create.
_SETTINGS = (
    "core.quotePath=false",
    "core.safecrlf=false",
    "status.showUntrackedFiles=all",
    "i18n.commitEncoding=UTF-8",
    "i18n.logOutputEncoding=UTF-8",
)
_GITPYTHON_KEEPS_TIME = os.name != "nt"


class GitFailure(Refusal):
    """git said no, or is not there."""


@dataclass(frozen=True)
class Repository:
    folder: Path
    """Where git runs, and what file names are relative to. The repository's root may be above it."""

    @classmethod
    def of_references(cls, folder: Path) -> "Repository":
        """The repository that already tracks a file in `folder`, else a new one in `folder` itself."""
        repository = cls(folder.resolve())
        if not (folder / ".git").exists() and not repository.tracks("."):
            # git will not look into a repository of another user. That is no reason to nest one in it.
            if "safe.directory" in repository.attempt("rev-parse", "--git-dir")[2]:
                repository.run("rev-parse", "--git-dir")
            repository.run("init", "--quiet")
        return repository

    def attempt(self, *arguments: str) -> tuple[int, str, str]:
        """The exit status, standard output and standard error of one git command."""
        os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
        for name in _REDIRECTIONS:
            os.environ.pop(name, None)
        import git

        if not self.folder.is_dir():
            raise GitFailure(f"{self.folder} is missing.")
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        command = ["git", "-C", str(self.folder), *settings, *arguments]
        started = time.monotonic()
        try:
            status, output, errors = _execute(git.Git(self.folder), command)
        except git.GitCommandNotFound:
            raise GitFailure("git is not installed, or not on the PATH.") from None
        if status and time.monotonic() - started >= GIT_SECONDS:
            raise GitFailure(f"git gave no answer in {GIT_SECONDS} seconds, and was ended.")
        return status, output, errors

    def run(self, *arguments: str) -> str:
        status, output, errors = self.attempt(*arguments)
        if status:
            said = shorten(mask(errors or output), 500) or f"exit status {status}, perhaps from a git hook"
            raise GitFailure(f"git refused: {said}")
        return output

    def require_recent_git(self) -> None:
        version = self.run("--version")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
            oldest = ".".join(map(str, OLDEST_GIT))
            raise GitFailure(f"lessonloop needs git {oldest} or later, and this is {version}. Upgrade git.")

    def require_no_rebase(self) -> None:
        """Aborting a rebase would take back whatever was written during it."""
        status, folder, _ = self.attempt("rev-parse", "--absolute-git-dir")
        if not status and any(Path(folder, name).exists() for name in ("rebase-merge", "rebase-apply")):
            raise Refusal(
                f"git is in the middle of a rebase in {self.folder}, so nothing was changed. "
                "Finish or abort it, then try again."
            )

    def tracks(self, name: str) -> bool:
        status, listed, _ = self.attempt("ls-files", "--", *_literal([name]))
        return status == 0 and bool(listed)

    def is_changed(self, name: str) -> bool:
        return bool(
            self.run("--no-optional-locks", "status", "--porcelain", "--ignored", "--", *_literal([name]))
        )

    def ignored(self, names: Sequence[str]) -> set[str]:
        """Those that git is told to leave alone. A tracked file is never one of them."""
        asked = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--")
        return set(self.run(*asked, *_literal(names)).split("\0")).intersection(names)

    def committed_text(self, name: str) -> str | None:
        status, text, _ = self.attempt("show", f"HEAD:./{name}")
        return None if status else text

    def last_commit(self, names: Sequence[str]) -> str:
        status, found, _ = self.attempt("rev-list", "-1", "HEAD", "--", *_literal(names))
        return "" if status else found

    def identity_options(self) -> list[str]:
        """Options that stand in for the parts of an identity that the user has not set."""
        if self.attempt("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")[0] == 0:
            return []
        unset = [name for name in _FALLBACK_IDENTITY if self.attempt("config", name)[0]]
        return [word for name in unset for word in ("-c", f"{name}={_FALLBACK_IDENTITY[name]}")]

    def commit(self, names: Sequence[str], message: str) -> tuple[str, str]:
        """Commits these files alone, but no ignored one. Gives the commit's id, and a note for the user."""
        ignored = self.ignored(names)
        left = " ".join(f"git ignores {name}, so it is not committed." for name in sorted(ignored))
        paths = _literal([name for name in names if name not in ignored])
        if not paths:
            return "", left
        identity = self.identity_options()
        # Unforced, git refuses a tracked file in an ignored folder.
        self.run("add", "--force", "--", *paths)
        if self.attempt("diff", "--cached", "--quiet", "--", *paths)[0] == 0:
            return self.last_commit(names), left
        try:
            self.run(
                *identity, "commit", "--quiet", "--only", "--cleanup=whitespace", "-m", message, "--", *paths
            )
        except GitFailure:
            # Left staged, our files would ride along with the user's next commit.
            self.attempt("reset", "--quiet", "--", *paths)
            raise
        return self.run("rev-parse", "HEAD"), f"{NO_IDENTITY if identity else ''} {left}".strip()


def _execute(git: Any, command: list[str]) -> tuple[int, str, str]:
    git.update_environment(GIT_TERMINAL_PROMPT="0")
    if _GITPYTHON_KEEPS_TIME:
        status, output, errors = git.execute(
            command, with_extended_output=True, with_exceptions=False, kill_after_timeout=GIT_SECONDS
        )
        return status, output, errors
    wrapper = git.execute(command, as_process=True)
    # The wrapper would close the pipes when it is dropped, and so wait for any child that still holds them.
    process, wrapper.proc = wrapper.proc, None
    try:
        output, errors = process.communicate(timeout=GIT_SECONDS)
    except subprocess.TimeoutExpired:
        return 1, "", ""
    finally:
        processes.end(process)
    return process.returncode, _text(output), _text(errors)


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape").removesuffix("\n")


def _literal(names: Sequence[str]) -> list[str]:
    return [f":(literal){name}" for name in names]
