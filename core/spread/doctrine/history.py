"""What git knows of a file of rules. It only reads, so it is safe in a user's project too."""

import re
from typing import NamedTuple

from lessonloop.core.base.files import TextFile
from lessonloop.core.spread.doctrine.rules import Place, Rule
from lessonloop.core.store.git import Repository
from lessonloop.core.store.workspace import Workspace

MOST_COMMITS = 200
_UNCOMMITTED = "not.committed.yet"
_NOBODY = "lessonloop@localhost"


class Commit(NamedTuple):
    id: str
    date: str
    author: str
    subject: str
    changes: list[str]
    """The lines added and removed, if they were asked for."""


class Person(NamedTuple):
    name: str
    email: str

    def is_called(self, who: str) -> bool:
        spellings = (self.name, self.email, f"{self.name} <{self.email}>")
        return bool(who) and who.casefold() in map(str.casefold, spellings)


def _located(workspace: Workspace, place: Place) -> tuple[Repository, str]:
    path = workspace.path(place.project, place.file).resolve()
    return Repository(path.parent), path.name


def history_of(workspace: Workspace, place: Place, *, with_changes: bool = False) -> list[Commit]:
    """Newest first; none for a file that git does not track."""
    repository, name = _located(workspace, place)
    patch = ("--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv") if with_changes else ()
    log = (
        "log",
        "--follow",
        "--no-show-signature",
        f"-{MOST_COMMITS}",
        "--format=%x00%H%x1f%as%x1f%aN%x1f%s",
    )
    status, output, _ = repository.attempt(*log, *patch, "--", f":(literal){name}")
    commits = []
    for record in [] if status else output.split("\0")[1:]:
        head, _, diff = record.partition("\n")
        lines = diff.partition("\n@@")[2].split("\n")[1:]
        identifier, day, author, subject = head.split("\x1f", 3)
        commits.append(
            Commit(identifier, day, author, subject, [each for each in lines if each[:1] in ("+", "-")])
        )
    return commits


def user_of(workspace: Workspace, place: Place) -> Person | None:
    """Whom git takes the user for, after any .mailmap; None if no identity is set."""
    repository, _ = _located(workspace, place)
    status, said, _ = repository.attempt("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
    if status:
        return None
    contact = said.rpartition(">")[0] + ">"
    status, mapped, _ = repository.attempt("check-mailmap", "--", contact)
    name, _, email = (contact if status else mapped).rpartition("<")
    return Person(name.strip(), email.strip("> "))


def authors_of(workspace: Workspace, rule: Rule) -> set[Person]:
    """Who wrote its first line or its wording. What git cannot credit to anyone else is the user's."""
    repository, name = _located(workspace, rule.place)
    text = TextFile.read(repository.folder / name).text
    first, start, end = (text.count("\n", 0, rule.start + at) + 1 for at in (0, *rule.wording))
    ranges = (f"-L{first},{first}", f"-L{start},{end}")
    status, output, _ = repository.attempt("blame", "-w", "--line-porcelain", *ranges, "--", name)
    authors = {Person(*each) for each in re.findall(r"(?m)^author (.*)\nauthor-mail <(.*)>$", output)}
    emails = {each.email for each in authors}
    is_ours = status or _UNCOMMITTED in emails or (_NOBODY in emails and _was_sorted_here(workspace, rule))
    user = user_of(workspace, rule.place) if is_ours else None
    return {each for each in authors if each.email != _UNCOMMITTED} | ({user} if user else set())


def _was_sorted_here(workspace: Workspace, rule: Rule) -> bool:
    return any(each.details.get("rule") == rule.id for each in workspace.log.history() if each.lessons)
