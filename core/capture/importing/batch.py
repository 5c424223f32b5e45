"""What an import would add to a project's inbox, and adding it. A second import adds nothing."""

import hashlib
import os
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.importing import search
from lessonloop.core.capture.importing.formats import read_file
from lessonloop.core.capture.importing.journals import identity_of
from lessonloop.core.capture.importing.memory import INDEX
from lessonloop.core.capture.importing.reading import Candidate, Reading
from lessonloop.core.store.inbox.lesson import LESSON_LIMIT, Lesson, details, is_nothing, tidy
from lessonloop.core.store.workspace import Project, Workspace

LESSONS_LIMIT = 20_000
KNOWN = "already in the inbox, or sorted"


@dataclass
class Batch:
    """The new lessons of one file or folder, with secrets masked."""

    path: Path
    project: Project | None
    readings: list[Reading]

    @property
    def lessons(self) -> list[tuple[Path, Candidate]]:
        return [(reading.file, lesson) for reading in self.readings for lesson in reading.lessons]


def preview(workspace: Workspace, project: Project | None, path: Path) -> Batch:
    """Writes nothing. With no project, nothing counts as known."""
    if not (os.path.isdir(path) or os.path.isfile(path)):
        raise Refusal(f"There is no file or folder at {path}.")
    return _sifted(Batch(path, project, _read(workspace, project, path)), _known(workspace, project))


def found_in(workspace: Workspace, project: Project) -> list[Batch]:
    """The project's files of lessons and its auto memory, where they hold something new."""
    known = _known(workspace, project)
    batches = []
    # Files in a project inside this one are that project's.
    own = [path for path in search.files_of_lessons(project.folder) if workspace.project_at(path) == project]
    kept = search.client_files(project.folder)
    for path in [*(each for each in own if each.parent not in kept), *kept]:
        with suppress(Refusal):
            batches.append(_sifted(Batch(path, project, _read(workspace, project, path)), known))
    with suppress(Refusal):
        shared = read_file(workspace, project, search.shared_queue(), only_ours=True)
        batches.append(_sifted(Batch(shared.file, project, [shared]), known))
    return [batch for batch in batches if batch.lessons]


def carry_out(workspace: Workspace, batch: Batch) -> list[Lesson]:
    """Appends the batch's lessons in one write, and gives them in its order."""
    project = batch.project
    assert project is not None
    inbox = workspace.inbox(project)
    with workspace.locked():
        # The preview may be old, and another import may have run since.
        _sifted(batch, _known(workspace, project))
        inbox.append(
            (lesson.text, lesson.stamp or _stamp(project, file, lesson)) for file, lesson in batch.lessons
        )
        written = {_mark_of(lesson): lesson for lesson in inbox.read().lessons.values()}
    marks = [_fingerprint(lesson.identity or lesson.text) for _, lesson in batch.lessons]
    if not written.keys() >= set(marks):
        raise Refusal(f"The lessons are in {inbox.path}, but a comment left open there hides some. Close it.")
    return [written[mark] for mark in marks]


def _read(workspace: Workspace, project: Project | None, path: Path) -> list[Reading]:
    if not os.path.isdir(path) and path.name.lower() != INDEX:
        reason = search.why_skipped(workspace, path)
        return [Reading(path).skip(0, reason) if reason else read_file(workspace, project, path)]
    folder = path if os.path.isdir(path) else path.parent
    if not search.is_a_project(workspace, folder):
        files = search.files_in(folder)
    else:
        files = search.files_of_lessons(folder) if folder == path else [path]
    return [_read_one_of_many(workspace, project, file) for file in files]


def _read_one_of_many(workspace: Workspace, project: Project | None, file: Path) -> Reading:
    if search.is_about_other_things(file):
        return Reading(file).skip(0, "not a file of lessons, going by its name (name it to import it)")
    try:
        reason = search.why_skipped(workspace, file)
        return Reading(file).skip(0, reason) if reason else read_file(workspace, project, file)
    except Refusal as refusal:
        return Reading(file).skip(0, str(refusal))


def _fingerprint(text: str) -> str:
    essence = " ".join(unicodedata.normalize("NFC", text).split())
    return hashlib.sha256(essence.encode(errors="replace")).hexdigest()[:12]


def _known(workspace: Workspace, project: Project | None) -> set[str]:
    """The log remembers what was sorted and then cleared out of the inbox."""
    if project is None:
        return set()
    logged = (each for decision in workspace.log.history() for each in decision.lessons)
    lessons = [
        Lesson("", each.project, each.text, each.stamp) for each in logged if each.project == project.name
    ]
    lessons += workspace.inbox(project).read().lessons.values()
    return set(map(_mark_of, lessons))


def _mark_of(lesson: Lesson) -> str:
    if entry := lesson.detail("entry"):
        return _fingerprint(identity_of(entry, lesson.detail("title")))
    return lesson.detail("mark") or _fingerprint(mask(lesson.text))


def _sifted(batch: Batch, known: set[str]) -> Batch:
    if len(batch.lessons) > LESSONS_LIMIT:
        raise Refusal(f"{batch.path} holds more than {LESSONS_LIMIT:,} lessons. Import it in parts.")
    seen: set[str] = set()
    for reading in batch.readings:
        candidates, reading.lessons = reading.lessons, []
        for each in candidates:
            if len(each.text) > LESSON_LIMIT:
                reading.skip(each.line, f"longer than the limit of {LESSON_LIMIT:,} characters", each.text)
                continue
            lesson = each._replace(text=mask(tidy(each.text)), identity=mask(each.identity))
            mark = _fingerprint(lesson.identity or lesson.text)
            if is_nothing(lesson.text):
                reading.skip(lesson.line, "says nothing", lesson.text)
            elif mark in known or _fingerprint(lesson.text) in known:
                reading.skip(lesson.line, KNOWN, lesson.text)
            elif mark in seen:
                reading.skip(lesson.line, "repeats an earlier one", lesson.text)
            else:
                reading.lessons.append(lesson)
                seen.add(mark)
        reading.skipped.sort()
    return batch


def _stamp(project: Project, file: Path, lesson: Candidate) -> str:
    # A path outside the project would tell the inbox's readers about this machine.
    inside = file.resolve().is_relative_to(project.folder.resolve())
    name = file.resolve().relative_to(project.folder.resolve()).as_posix() if inside else file.name
    mark = _fingerprint(lesson.identity or lesson.text)
    words = details(source="import", file=name, topic=mask(lesson.topic)[:60], mark=mark)
    return f"{lesson.day} {words}" if lesson.day else words
