"""Rule 11: which projects a lesson may concern, each with its reason. The operator decides."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import fold
from lessonloop.core.base.files import TextFile
from lessonloop.core.base.home import INBOX, LOCAL_LESSONS
from lessonloop.core.spread.doctrine.rules import Place, read_shelf
from lessonloop.core.store.journals.reading import journal_paths
from lessonloop.core.store.platform_facts import platform_term
from lessonloop.core.store.workspace import Project, Workspace

SOURCE = "the lesson came from here"


class Candidate(NamedTuple):
    name: str
    reason: str = ""

    @property
    def is_suggested(self) -> bool:
        return self.reason not in ("", SOURCE)


def candidates(
    workspace: Workspace, text: str, *, classes: Sequence[str], topic: str, sources: Sequence[str]
) -> list[Candidate]:
    """Every registered project, the likeliest first. One that paid for the lesson needs no telling."""
    projects = {each.name.casefold(): each for each in workspace.registered()}
    paid = set(map(str.casefold, sources))
    reasons: dict[str, str] = {}
    for name, reason in _evidence(workspace, text, classes, topic, list(projects.values())):
        if name.casefold() in projects and name.casefold() not in paid:
            reasons.setdefault(name.casefold(), reason)
    rest = sorted(projects.keys() - reasons.keys(), key=lambda name: (name in paid, name))
    return [
        Candidate(projects[name].name, reasons.get(name, SOURCE if name in paid else ""))
        for name in (*reasons, *rest)
    ]


def _evidence(
    workspace: Workspace, text: str, classes: Sequence[str], topic: str, projects: list[Project]
) -> Iterator[tuple[str, str]]:
    for known in filter(None, map(workspace.catalog().find, classes)):
        for entry in reversed(known.incidents):
            yield entry.key.project, f"{known.id} struck here: {entry.key.label}"
    yield from ((each.name, "the lesson names it") for each in projects if _has_word(text, each.name))
    for rule in read_shelf(workspace, Place(topic)).rules if topic else ():
        yield from ((key.project, f"gave a rule on {topic}") for key in rule.keys)
        yield from ((name, f"was told of {topic} before") for name in rule.projects)
    if term := platform_term(text, workspace.config()):
        yield from (
            (each.name, f"its records speak of “{term}”") for each in projects if _speaks_of(each, term)
        )


def _has_word(text: str, word: str) -> bool:
    text, word = fold(text), fold(word)
    return word in text and re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None


def _speaks_of(project: Project, term: str) -> bool:
    for path in (*journal_paths(project), project.folder / LOCAL_LESSONS, project.folder / INBOX):
        with suppress(Refusal):
            if _has_word(TextFile.read(path).text, term):
                return True
    return False
