"""The open lessons of all projects. The decision log, not the tick, says what was sorted.

The hook loads this module on each prompt, so the scan's store is imported only where findings are read.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from datetime import date

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import stamp_of
from lessonloop.core.store.decision_log import DecisionLog
from lessonloop.core.store.inbox.file import Inbox
from lessonloop.core.store.inbox.lesson import Lesson, stamp, tidy
from lessonloop.core.store.inbox.parse import lesson_id
from lessonloop.core.store.strays import bring_in_strays
from lessonloop.core.store.waiting import (
    FIRST,
    Waiting,
    note_findings,
    note_waiting,
    noted_findings,
    noted_waiting,
)
from lessonloop.core.store.workspace import Project, Workspace

SHORTEST_ID = 4
EDIT_LESSON = "edit lesson"


@dataclass
class Queue:
    lessons: list[Lesson] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What could not be read. It never hides the rest."""
    held_back: int = 0
    """How many more findings wait behind those among the lessons."""


class _Open:
    """The ids that are open in one inbox. Only the lessons that are asked for are made."""

    def __init__(self, workspace: Workspace, project: Project) -> None:
        log, inbox = workspace.log.refreshed(), workspace.inbox(project)
        stamped = stamp_of(inbox.path)
        self.ids, self._lessons = inbox.unticked_ids(log.reopened)
        self._renamed: dict[str, Lesson] = {}
        if not log.sorted.keys().isdisjoint(self.ids):
            kept = (self._twin_of(each, log, inbox) if each in log.sorted else each for each in self.ids)
            self.ids = list(filter(None, kept))
        self.waiting = Waiting(len(self.ids), list(map(self.lesson, self.ids[:FIRST])))
        note_waiting(workspace, inbox, stamped, self.waiting)

    def _twin_of(self, identifier: str, log: DecisionLog, inbox: Inbox) -> str | None:
        lesson = self._lessons[identifier]
        if twin := _open_twin(lesson, log, inbox, self._renamed):
            self._renamed[twin] = lesson._replace(id=twin)
        return twin

    def lesson(self, identifier: str) -> Lesson:
        return self._renamed.get(identifier) or self._lessons[identifier]

    def lessons(self, id_start: str = "") -> list[Lesson]:
        if id_start:
            return [self.lesson(each) for each in self.ids if each.startswith(id_start)]
        unpacked = self._lessons.unpacked()
        return [unpacked.get(each) or self._renamed[each] for each in self.ids]


def open_in(workspace: Workspace, project: Project) -> list[Lesson]:
    return _Open(workspace, project).lessons()


def count_waiting(workspace: Workspace, project: Project) -> Waiting:
    """Renews the note that `waiting_in` reads."""
    return _Open(workspace, project).waiting


def _open_twin(lesson: Lesson, log: DecisionLog, inbox: Inbox, taken: Container[str]) -> str | None:
    """Once a sorted item is deleted, an identical one below it reads under its id. Gives it its own."""
    twins = next(each.twins for each in log.sorted[lesson.id].lessons if each.id == lesson.id)
    if not twins:
        return None
    present = inbox.read().lessons
    ids = (lesson_id(lesson.project, lesson.text, lesson.stamp, number) for number in range(twins + 1))
    return next(
        (each for each in ids if each not in present and each not in log.sorted and each not in taken), None
    )


def waiting_in(workspace: Workspace, project: Project) -> Waiting:
    """As quick in an old workspace as in a new one."""
    return noted_waiting(workspace, workspace.inbox(project)) or count_waiting(workspace, project)


def open_lessons(workspace: Workspace, only: str | None = None, id_start: str = "") -> Queue:
    """The best findings come first. `id_start` narrows the lessons of the inbox files."""
    queue = Queue()
    workspace.log.refreshed()
    for project in workspace.projects(only):
        try:
            bring_in_strays(workspace, project)
            queue.lessons += _Open(workspace, project).lessons(id_start)
            queue.problems += workspace.inbox(project).problems()
        except Refusal as refusal:
            queue.problems.append(str(refusal))
    findings, queue.held_back = _offered(workspace, only)
    queue.lessons = findings + _reworded(workspace, queue.lessons)
    return queue


def first_findings(workspace: Workspace) -> list[Lesson]:
    """Those that `open_lessons` gives, with no reading of the log while nothing has changed."""
    from lessonloop.core.store.scanned import findings_path

    if stamp_of(findings_path(workspace)) is None:
        return []
    if (noted := noted_findings(workspace, _findings_stamp(workspace))) is not None:
        return noted
    return _offered(workspace)[0]


def _offered(workspace: Workspace, only: str | None = None) -> tuple[list[Lesson], int]:
    from lessonloop.core.store.finding_lessons import lesson_of, offered_findings

    stamped = _findings_stamp(workspace)
    findings, held_back = offered_findings(workspace, only)
    lessons = _reworded(workspace, list(map(lesson_of, findings)))
    if only is None and stamped[1]:
        note_findings(workspace, stamped, lessons)
    return lessons, held_back


def _findings_stamp(workspace: Workspace) -> tuple[object, ...]:
    from lessonloop.core.store.finding_lessons import rounds_path
    from lessonloop.core.store.scanned import findings_path

    paths = (findings_path(workspace), rounds_path(workspace), workspace.log.path, workspace.catalog_path)
    return (date.today().isoformat(), *map(stamp_of, paths))


def _reworded(workspace: Workspace, lessons: list[Lesson]) -> list[Lesson]:
    if not lessons:
        return lessons
    edits = (each.details["reworded"] for each in workspace.log.standing() if each.action == EDIT_LESSON)
    texts = {identifier: text for edit in edits for identifier, text in edit.items()}
    if not texts:
        return lessons
    return [each._replace(text=texts[each.id], title="") if each.id in texts else each for each in lessons]


def find_lesson(workspace: Workspace, typed_id: str, only: str | None = None) -> Lesson:
    """An open lesson by its id, or by a start of it that fits no other. Any unsorted finding is open."""
    from lessonloop.core.store.finding_lessons import all_findings, lesson_of

    wanted = typed_id.strip().lower()
    queue = open_lessons(workspace, only, wanted)
    findings = [
        lesson_of(each)
        for each in all_findings(workspace).values()
        if each.id not in workspace.log.sorted and only in (None, *each.projects)
    ]
    lessons = [*_reworded(workspace, findings), *queue.lessons] if len(wanted) >= SHORTEST_ID else []
    found = list({each.id: each for each in lessons if each.id.startswith(wanted)}.values())
    if len(found) > 1:
        raise Refusal(f"{typed_id} fits {len(found)} lessons. Give more of the id.")
    if found:
        return found[0]
    require_unsorted(workspace, wanted)
    raise Refusal(
        " ".join([f"No open lesson has the id {typed_id}. See `lessonloop inbox`.", *queue.problems])
    )


def require_unsorted(workspace: Workspace, identifier: str) -> None:
    if decision := workspace.log.refreshed().sorted.get(identifier):
        raise Refusal(f"That lesson is already sorted: {decision.summary}.")


def require_open(workspace: Workspace, lessons: list[Lesson]) -> None:
    for finding in (each for each in lessons if each.is_finding):
        require_unsorted(workspace, finding.id)
    in_files = [each for each in lessons if not each.is_finding]
    for name in {lesson.project for lesson in in_files}:
        wanted = {lesson.id for lesson in in_files if lesson.project == name}
        inbox, log = workspace.inbox(workspace.project(name)), workspace.log.refreshed()
        if inbox.has_unticked(wanted) and not any(each in log.sorted for each in wanted):
            continue
        for gone in wanted.difference(_Open(workspace, workspace.project(name)).ids):
            require_unsorted(workspace, gone)
            raise Refusal(f"That lesson was edited, ticked or removed in the inbox of {name} meanwhile.")


def add_lesson(workspace: Workspace, project: Project, text: str) -> Lesson:
    inbox, stamped = workspace.inbox(project), stamp("operator")
    inbox.append([(text, stamped)])
    ours = reversed(inbox.read().lessons.stamped_with(stamped))
    added = next((lesson for lesson in ours if lesson.text.split() == tidy(text).split()), None)
    return added or Lesson("", project.name, tidy(text), stamped)
