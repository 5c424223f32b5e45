"""Every rule with how it stands, read at one moment: for the Doctrine page, its commands and `doctor`."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.home import NOTICES
from lessonloop.core.guard.verify.records import Verification, verifications
from lessonloop.core.spread.doctrine.audience import Candidate, candidates
from lessonloop.core.spread.doctrine.changes import can_shrink
from lessonloop.core.spread.doctrine.layers import Budget, budget_of, covering, guarding
from lessonloop.core.spread.doctrine.notices import Cursor, files_stamp, notice_paths, rules_stamp
from lessonloop.core.spread.doctrine.pointers import pointer_file
from lessonloop.core.spread.doctrine.review import Review, ReviewState, review_state, reviews_of
from lessonloop.core.spread.doctrine.rules import Rule, Shelf, local_shelves, topic_shelves
from lessonloop.core.store.workspace import Project, Workspace

NoticeState = Literal["read", "unread", "owed", "cleared", "elsewhere"]
NOTICE_STATES: dict[NoticeState, str] = {
    "read": "read",
    "unread": "unread: it comes with the next prompt there",
    "owed": "owed: `lessonloop harvest` writes it once the folder can be written",
    "cleared": "written, and since removed from the project",
    "elsewhere": "not registered on this machine",
}


class Notice(NamedTuple):
    project: str
    state: NoticeState
    read_on: date | None = None


@dataclass(frozen=True)
class Standing:
    rule: Rule
    reviews: list[Review]
    notices: list[Notice]
    guards: list[str]
    """Its classes whose trigger acts."""
    shrinks_to: str
    """The class whose verified trigger covers it, if it could be shrunk to a pointer."""

    @property
    def review(self) -> ReviewState:
        return review_state(self.rule, self.reviews)

    @property
    def is_protected(self) -> bool:
        return self.rule.layer == "L1" or (self.rule.layer == "L0" and bool(self.guards))


@dataclass
class Survey:
    stamp: str = ""
    shelves: list[Shelf] = field(default_factory=list)
    standings: dict[str, Standing] = field(default_factory=dict)
    """By rule id."""
    budgets: dict[str, Budget] = field(default_factory=dict)
    """By project; the global one has no name."""
    problems: list[str] = field(default_factory=list)


def survey_stamp(workspace: Workspace) -> str:
    """Cheap to take, and different once a survey would be."""
    projects = workspace.projects()
    ours = [
        workspace.catalog_path,
        workspace.log.path,
        workspace.state / "verified.json",
        pointer_file(workspace),
    ]
    return rules_stamp(workspace, projects) + files_stamp(
        [*ours, *(each.folder / NOTICES for each in projects)]
    )


def take_survey(workspace: Workspace) -> Survey:
    survey = Survey(survey_stamp(workspace), [*topic_shelves(workspace), *local_shelves(workspace)])
    survey.problems = [shelf.problem for shelf in survey.shelves if shelf.problem]
    catalog, verified, cursor = workspace.catalog(), verifications(workspace), Cursor.read(workspace)
    projects = {each.name.casefold(): each for each in workspace.registered()}
    files: dict[str, list[Shelf]] = {"": []}
    for shelf in survey.shelves:
        files.setdefault(shelf.place.project, []).append(shelf)
        for rule in shelf.rules:
            notices = [_notice(projects.get(name.casefold()), name, rule, cursor) for name in rule.projects]
            survey.standings[rule.id] = _standing(workspace, catalog, verified, rule, notices)
    for project, shelves in files.items():
        try:
            survey.budgets[project] = budget_of(workspace, project, shelves)
        except Refusal as refusal:
            survey.problems += {str(refusal)} - set(survey.problems)
    return survey


def _standing(
    workspace: Workspace,
    catalog: Catalog,
    verified: Mapping[str, Verification],
    rule: Rule,
    notices: list[Notice],
) -> Standing:
    reviews: list[Review] = []
    # Without git, nobody can tell a review typed into the file from the author's own.
    with suppress(Refusal):
        reviews = reviews_of(workspace, rule)
    cover = covering(catalog, verified, rule) if can_shrink(rule) else None
    guards = [each.id for each in guarding(catalog, rule.classes, rule.place.project)]
    return Standing(rule, reviews, notices, guards, cover.id if cover else "")


def _notice(project: Project | None, name: str, rule: Rule, cursor: Cursor) -> Notice:
    if project is None:
        return Notice(name, "elsewhere")
    unread, read = notice_paths(project, rule.notice_mark)
    if os.path.exists(unread):
        return Notice(project.name, "unread")
    with suppress(OSError):
        return Notice(project.name, "read", date.fromtimestamp(read.stat().st_mtime))
    was_written = rule.notice_mark in cursor.written.get(project.name, {})
    return Notice(project.name, "cleared" if was_written else "owed")


def not_yet_told(workspace: Workspace, rule: Rule) -> list[Candidate]:
    if rule.place.project:
        return []
    text, sources = f"{rule.value('observation')}\n{rule.text}", [key.project for key in rule.keys]
    found = candidates(workspace, text, classes=rule.classes, topic=rule.place.topic, sources=sources)
    return [each for each in found if each.name.casefold() not in map(str.casefold, rule.projects)]
