"""The lessons that were advised as trash, for the operator to review."""

from collections.abc import Iterable
from typing import NamedTuple

from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.platform_facts import platform_term
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.advice.book import read_book
from lessonloop.core.triage.choice import Sorting

ACCEPTED = Sorting("trash", details={"advised": True})


class Candidate(NamedTuple):
    lesson: Lesson
    reason: str
    platform: str | None
    """The word that marks a platform fact. One that is dropped is paid for again in every project."""


def advised_as_trash(workspace: Workspace, lessons: Iterable[Lesson]) -> list[Candidate]:
    book, config = read_book(workspace), workspace.config()
    return [
        Candidate(lesson, advice.reason, platform_term(lesson.text, config))
        for lesson in lessons
        if (advice := book.on(lesson.text)) and advice.bucket == "trash"
    ]
