"""Spread: one notice for each project that a rule names, and the pointers of the rules marked L1.

Both follow from the rules' Markdown, so a decision, an undo, a hand edit and a pull all end up here.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.markdown import as_title
from lessonloop.core.base.files import TextFile, read_state, stamp_of, write_bytes, write_state
from lessonloop.core.base.home import LOCAL_LESSONS, NOTICES, READ
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients.client import Client
from lessonloop.core.spread.doctrine.rules import Place, Rule, Shelf, read_shelf, short_mark, topic_shelves
from lessonloop.core.spread.doctrine.rules_files import (
    rules_files,
    served_clients,
    watched_paths,
    write_rules,
)
from lessonloop.core.store.rule_sections import LABELS, as_rule_text, fields_of, wording_span
from lessonloop.core.store.workspace import Project, Workspace

_WORDS: dict[Language, tuple[str, str]] = {
    "en": ("New doctrine on", "In full"),
    "ru": ("Новая доктрина по теме", "Полностью"),
}
_RETRACTIONS: dict[Language, str] = {
    "en": "# A rule is withdrawn\n\nThis project was told of it earlier. It no longer applies:\n\n{}\n",
    "ru": "# Правило отозвано\n\nО нём сообщалось этому проекту. Оно больше не действует:\n\n{}\n",
}


@dataclass
class Cursor:
    written: dict[str, dict[str, str]] = field(default_factory=dict)
    """By project and notice, its rule's topic. A notice that someone clears away is not written again."""
    stamp: str = ""
    """Of the files, when no notice was pending."""

    @classmethod
    def read(cls, workspace: Workspace) -> "Cursor":
        def parse(stored: Any) -> "Cursor":
            return cls({name: dict(each) for name, each in stored["written"].items()}, stored["stamp"])

        return read_state(workspace.state / "notices.json", parse, cls())

    def save(self, workspace: Workspace) -> None:
        write_state(workspace.state / "notices.json", vars(self))


def notice_paths(project: Project, mark: str) -> tuple[Path, Path]:
    """Before it is read, and after."""
    folder = project.folder / NOTICES
    return folder / f"doctrine-{mark}.md", folder / f"doctrine-{mark}{READ}"


def _retraction_paths(project: Project, mark: str) -> tuple[Path, Path]:
    return notice_paths(project, f"{mark}-withdrawn")


def files_stamp(paths: Sequence[str | Path]) -> str:
    return short_mark(*(f"{path} {stamp_of(path)}" for path in paths))


def rules_stamp(workspace: Workspace, projects: Sequence[Project]) -> str:
    """Different once a file of rules has changed, or a project's folder has come or gone."""
    topics = sorted(path for path in workspace.references.glob("*.md") if path != workspace.catalog_path)
    local = (os.path.join(each.folder, LOCAL_LESSONS) for each in projects)
    present = (each.name for each in projects if os.path.isdir(each.folder))
    return short_mark(files_stamp([workspace.config_path, *topics, *local]), *present)


def _pointers_stamp(workspace: Workspace, projects: Sequence[Project]) -> str:
    return files_stamp(watched_paths([each.folder for each in projects]))


def write_owed_notices(workspace: Workspace, *, force: bool = False) -> list[Path]:
    """Writes the pending notices and gives them. One that no longer applies is removed if unread, and
    else retracted. The L1 pointers are brought up to date. What cannot be written waits for the next call.
    """
    if not workspace.state.is_dir() and not workspace.references.is_dir():
        return []
    projects = workspace.registered()
    stamp = rules_stamp(workspace, projects)
    if not force and Cursor.read(workspace).stamp == stamp + _pointers_stamp(workspace, projects):
        return []
    with workspace.locked():
        cursor, shelves = Cursor.read(workspace), topic_shelves(workspace)
        owed: dict[str, dict[str, Rule]] = {}
        for rule in (rule for shelf in shelves for rule in shelf.rules):
            for name in rule.projects:
                owed.setdefault(name.casefold(), {})[rule.notice_mark] = rule
        written: list[Path] = []
        is_whole = _write_all_pointers(workspace, shelves, projects)
        for project in (each for each in projects if os.path.isdir(each.folder)):
            told = cursor.written.setdefault(project.name, {})
            try:
                _take_back(project, owed.get(project.name.casefold(), {}), told, shelves)
                _tell(workspace, project, owed.get(project.name.casefold(), {}), told, written)
            except Refusal:
                is_whole = False
        cursor.stamp = stamp + _pointers_stamp(workspace, projects) if is_whole else ""
        cursor.save(workspace)
        return written


def spread(workspace: Workspace) -> None:
    """After a decision, which stands even if this fails: `doctor` names what is still pending."""
    with suppress(Refusal):
        write_owed_notices(workspace, force=True)


def withdraw_rules(workspace: Workspace, clients: Sequence[Client]) -> None:
    """Takes our block out of the files that only these clients load. Their hook has just been taken out."""
    if leaving := [client for client in clients if not client.is_default]:
        with workspace.locked():
            _write_all_pointers(workspace, topic_shelves(workspace), workspace.registered(), leaving)


def _write_all_pointers(
    workspace: Workspace, topics: list[Shelf], projects: Sequence[Project], leaving: Sequence[Client] = ()
) -> bool:
    clients = served_clients(workspace)
    targets = [("", file, topics) for file in rules_files(workspace, clients, leaving=leaving)]
    # A project's file may be the user's own, if the project is their home folder.
    of_all = {file.path for _, file, _ in targets}
    for project in (each for each in projects if os.path.isdir(each.folder)):
        files = [
            file for file in rules_files(workspace, clients, project.name, leaving) if file.path not in of_all
        ]
        if os.path.exists(project.folder / LOCAL_LESSONS) or any(os.path.exists(file.path) for file in files):
            shelves = [read_shelf(workspace, Place(project=project.name))]
            targets += [(project.name, file, shelves) for file in files]
    is_whole = True
    for name, file, shelves in targets:
        try:
            write_rules(workspace, file, shelves, name)
        except Refusal:
            is_whole = False
    return is_whole


def _take_back(project: Project, owed: dict[str, Rule], told: dict[str, str], shelves: list[Shelf]) -> None:
    unreadable = {shelf.place.topic for shelf in shelves if shelf.problem}
    for mark in [mark for mark, topic in told.items() if mark not in owed and topic not in unreadable]:
        unread, read = notice_paths(project, mark)
        # In this order, a hook that renames the notice meanwhile cannot hide it.
        write_bytes(unread, None)
        if os.path.exists(read) and not any(map(os.path.exists, _retraction_paths(project, mark))):
            write_bytes(
                _retraction_paths(project, mark)[0], _retraction_of(TextFile.read(read).text).encode()
            )
        del told[mark]


def _retraction_of(notice: str) -> str:
    start, end = wording_span(notice, fields_of(notice))
    return _RETRACTIONS[language_of(notice.partition("\n")[0])].format(notice[start:end])


def _cancel_retraction(project: Project, mark: str) -> None:
    """The rule is back. A project that has read the retraction must get the notice again."""
    unread, read = _retraction_paths(project, mark)
    write_bytes(unread, None)
    if os.path.exists(read):
        write_bytes(notice_paths(project, mark)[1], None)
        write_bytes(read, None)


def _tell(
    workspace: Workspace, project: Project, owed: dict[str, Rule], told: dict[str, str], written: list[Path]
) -> None:
    for mark, rule in owed.items():
        if mark not in told:
            _cancel_retraction(project, mark)
        # In this order, a hook that renames the notice meanwhile cannot hide it.
        unread, read = notice_paths(project, mark)
        if mark not in told and not os.path.exists(unread) and not os.path.exists(read):
            write_bytes(unread, notice_text(workspace, rule).encode())
            written.append(unread)
        told[mark] = rule.place.topic


def notice_text(workspace: Workspace, rule: Rule) -> str:
    news, in_full = _WORDS[rule.language]
    values = {"rule": rule.text, **{name: rule.value(name) for name in ("observation", "source", "class")}}
    fields = (
        f"**{LABELS[name][rule.language]}.** {as_rule_text(mask(value))}"
        for name, value in values.items()
        if value
    )
    path = workspace.path("", rule.place.file)
    return "\n\n".join([f"# {news} {as_title(rule.place.topic)}", *fields, f"**{in_full}.** {path}\n"])
