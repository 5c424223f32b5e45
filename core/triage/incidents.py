"""Giving lessons their keys and journal entries."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache

from lessonloop.catalog.document import taken_back
from lessonloop.catalog.keys import BARE_NUMBER, Key, find_keys, kind_of, readable
from lessonloop.catalog.language import language_of
from lessonloop.catalog.manifestations import Role
from lessonloop.core.base.home import JOURNALS
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.inbox.lesson import Lesson
from lessonloop.core.store.journals import numbers, writing
from lessonloop.core.store.journals.lessons import entry_key
from lessonloop.core.store.workspace import Workspace


def day_of(lesson: Lesson) -> date | None:
    """When it was captured, or else today. What was imported has its own date or none."""
    is_imported = entry_key(lesson) or lesson.detail("source") == "import"
    return lesson.date if is_imported else lesson.date or date.today()


def cited_key(workspace: Workspace, lesson: Lesson) -> Key | None:
    """The key that a lesson already has: its own project's first, and a bare number only if journalled."""
    return _cited_key(lesson, lambda name: numbers.recorded_keys(workspace.project(name)))


def _cited_key(lesson: Lesson, recorded: Callable[[str], set[Key]]) -> Key | None:
    if lesson.is_finding or lesson.is_occurrence:
        return None  # It may quote anything that a tool printed.
    if own := entry_key(lesson):
        return own
    cited = find_keys(lesson.text)
    for key in cited:
        if key.project.casefold() == lesson.project.casefold():
            return key._replace(project=lesson.project)
    bare = [
        Key(lesson.project, kind_of(kind), int(number)) for kind, number in BARE_NUMBER.findall(lesson.text)
    ]
    return next(iter([key for key in bare if key in recorded(lesson.project)] + cited), None)


class Registrar:
    """Hands out keys within one draft."""

    def __init__(self, draft: Draft, kind: str, keep_cited: bool) -> None:
        self._draft = draft
        self._kind = kind
        self._keep_cited = keep_cited
        self._taken: dict[str, set[int]] = {}
        self._next: dict[str, int] = {}
        self._recorded = cache(lambda name: numbers.recorded_keys(draft.workspace.project(name)))

    def enter(self, lessons: Sequence[Lesson], classes: Sequence[str], role: Role) -> list[Key]:
        """The lessons' keys, with a journal entry drafted for each that has none."""
        cited = [_cited_key(lesson, self._recorded) if self._keep_cited else None for lesson in lessons]
        keys = [key or self._next_key(each.project, cited) for each, key in zip(lessons, cited, strict=True)]
        journals: dict[tuple[str, str], dict[Key, Lesson]] = {}
        for key, lesson, is_cited in zip(keys, lessons, cited, strict=True):
            if key.project != lesson.project:
                continue
            if not is_cited or key._replace(suffix="") not in self._recorded(key.project):
                journals.setdefault((key.project, key.kind), {}).setdefault(key, lesson)
        for (project, kind), entered in journals.items():
            self._write(project, kind, entered, classes, role)
        return keys

    def _next_key(self, project: str, cited: Sequence[Key | None]) -> Key:
        if project not in self._taken:
            workspace = self._draft.workspace
            taken = {key.number for key in cited if key and (key.project, key.kind) == (project, self._kind)}
            self._taken[project] = taken | numbers.taken_numbers(
                workspace, workspace.project(project), self._kind
            )
            self._next[project] = numbers.next_number(self._taken[project])
        while (number := self._next[project]) in self._taken[project]:
            self._next[project] += 1
        self._taken[project].add(number)
        return readable(Key(project, self._kind, number))

    def _write(
        self, project: str, kind: str, entered: dict[Key, Lesson], classes: Sequence[str], role: Role
    ) -> None:
        """One step a journal, however many entries: a step each would cost quadratic time."""
        file = JOURNALS[kind]
        first = next(iter(entered.values()))
        journal = self._draft.text(project, file)
        # A finding is worded in the catalog's language, though what it quotes may outweigh its words.
        spoken = self._draft.catalog.language() if first.is_finding else language_of(first.text)
        language, depth = language_of(journal, spoken), writing.depth_in(journal)
        entries = (
            writing.entry(key, day_of(lesson), lesson.text, classes, role, language, lesson.title, depth)
            for key, lesson in entered.items()
        )
        self._draft.append(
            project,
            file,
            "\n\n".join(entries),
            title=writing.TITLES[kind][language],
            stand_in="\n".join(taken_back(key.label, language) for key in entered),
        )
