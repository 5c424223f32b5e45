"""Giving lessons their keys and journal entries."""

from collections.abc import Sequence
from datetime import date

from lessonloop.catalog.document import taken_back
from lessonloop.catalog.keys import BARE_NUMBER, Key, find_keys
from lessonloop.catalog.language import language_of
from lessonloop.catalog.manifestations import Role
from lessonloop.core import journal
from lessonloop.core.decisions.draft import Draft
from lessonloop.core.inbox.lesson import Lesson
from lessonloop.core.workspace import Project, Workspace


def day_of(lesson: Lesson) -> date:
    """When it was captured; for a lesson with no stamp, the day that it is sorted."""
    return lesson.date or date.today()


def cited_key(workspace: Workspace, lesson: Lesson) -> Key | None:
    """The key that a lesson already has: its own project's first, and a bare number only if journalled."""
    cited = find_keys(lesson.text)
    for key in cited:
        if key.project.casefold() == lesson.project.casefold():
            return key._replace(project=lesson.project)
    bare = [Key(lesson.project, kind, int(number)) for kind, number in BARE_NUMBER.findall(lesson.text)]
    recorded = journal.recorded_keys(workspace.project(lesson.project)) if bare else set()
    return next(iter([key for key in bare if key in recorded] + cited), None)


class Registrar:
    """Hands out keys within one draft."""

    def __init__(self, draft: Draft, kind: str, keep_cited: bool) -> None:
        self._draft = draft
        self._kind = kind
        self._keep_cited = keep_cited
        self._highest: dict[Project, int] = {}
        self._entered: set[Key] = set()

    def enter(self, lesson: Lesson, classes: Sequence[str], role: Role) -> Key:
        """The lesson's key, with a journal entry drafted for it unless it has one."""
        workspace = self._draft.workspace
        project = workspace.project(lesson.project)
        key = cited_key(workspace, lesson) if self._keep_cited else None
        if key is None:
            key = self._next_key(project)
        elif key.project != project.name or key._replace(suffix="") in journal.recorded_keys(project):
            return key
        if key not in self._entered:
            self._entered.add(key)
            file = journal.JOURNALS[key.kind]
            language = language_of(self._draft.text(project.name, file), language_of(lesson.text))
            self._draft.append(
                project.name,
                file,
                journal.entry(key, day_of(lesson), lesson.text, classes, role, language),
                title=journal.TITLES[key.kind][language],
                stand_in=taken_back(key.label, language),
            )
        return key

    def _next_key(self, project: Project) -> Key:
        if project not in self._highest:
            self._highest[project] = journal.highest_number(self._draft.workspace, project, self._kind)
        entered = (
            key.number for key in self._entered if (key.project, key.kind) == (project.name, self._kind)
        )
        return Key(project.name, self._kind, max([self._highest[project], *entered]) + 1)
