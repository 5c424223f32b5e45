"""The branch that the references are shared through."""

import re
from dataclasses import dataclass

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.decisions.commits import TRAILER
from lessonloop.core.store.git import GitFailure, Repository


@dataclass(frozen=True)
class Remote:
    repository: Repository
    name: str
    branch: str
    tip: str
    """Its commit as just fetched; empty while the remote has no such branch."""

    @classmethod
    def fetch(cls, repository: Repository) -> "Remote":
        """The current branch's upstream; else the branch of its name, or the remote's default one."""
        status, local, _ = repository.attempt("symbolic-ref", "--short", "HEAD")
        if status:
            raise Refusal(f"{repository.folder} is on no branch. Check one out there, then sync again.")
        name = repository.attempt("config", f"branch.{local}.remote")[1] or _only_remote(repository)
        upstream = repository.attempt("config", f"branch.{local}.merge")[1].removeprefix("refs/heads/")
        try:
            listed = repository.run("ls-remote", "--symref", name, "HEAD", "refs/heads/*")
            branches = re.findall(r"^\w+\trefs/heads/(.+)$", listed, re.MULTILINE)
            default = re.findall(r"^ref: refs/heads/(.+)\tHEAD$", listed, re.MULTILINE)
            likely = [local, *default, *branches[: len(branches) == 1]]
            branch = upstream or next((each for each in likely if each in branches), local)
            if branch not in branches:
                return cls(repository, name, branch, "")
            repository.run("fetch", "--quiet", name, f"refs/heads/{branch}")
        except GitFailure as failure:
            raise Refusal(
                f"Cannot reach {name}, so nothing was changed. Sync again once it is. {failure}"
            ) from None
        return cls(repository, name, branch, repository.run("rev-parse", "FETCH_HEAD"))

    def unpublished(self, head: str) -> list[tuple[str, bool]]:
        """The commits that a push would send: each one's line, and whether it is ours."""
        layout = f"--format=%h %s%x09%(trailers:key={TRAILER},separator=%x20)."
        listed = self.repository.run(
            "log", "--no-show-signature", layout, head, *([f"^{self.tip}"] if self.tip else []), "--"
        )
        rows = (line.rpartition("\t") for line in listed.split("\n") if line)
        return [(subject, trailer != ".") for subject, _, trailer in rows]

    def push(self, head: str) -> None:
        try:
            self.repository.run(
                "push", "--quiet", "--no-follow-tags", self.name, f"{head}:refs/heads/{self.branch}"
            )
        except GitFailure as failure:
            raise Refusal(f"Nothing was pushed, and your commits are safe. Sync again. {failure}") from None


def _only_remote(repository: Repository) -> str:
    names = repository.run("remote").split()
    if "origin" in names or len(names) == 1:
        return "origin" if "origin" in names else names[0]
    if names:
        raise Refusal(
            f"The references have several remotes. Choose one: `git push -u NAME` in {repository.folder}."
        )
    raise Refusal(f"The references have no remote. Run `git remote add origin URL` in {repository.folder}.")
