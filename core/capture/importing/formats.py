"""Telling a file's format, and reading it."""

from functools import partial
from pathlib import Path

from lessonloop.catalog.dates import find_date
from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.colour import without_colour
from lessonloop.core.base.files import TextFile
from lessonloop.core.capture.importing import hookify, memory
from lessonloop.core.capture.importing.journals import as_journal
from lessonloop.core.capture.importing.markdown import read_markdown
from lessonloop.core.capture.importing.reading import Reading
from lessonloop.core.capture.importing.reflect import read_queue
from lessonloop.core.store.workspace import Project, Workspace

FILE_LIMIT = 8 * 2**20
LINES_LIMIT = 100_000


def read_file(
    workspace: Workspace, project: Project | None, path: Path, *, only_ours: bool = False
) -> Reading:
    """`only_ours` is for a file that all projects share: it drops what does not name this one."""
    # A coloured `echo` leaves its codes before the marks of a heading or bullet.
    text, reading = without_colour(TextFile.read(path, FILE_LIMIT).text), Reading(path)
    if text.count("\n") > LINES_LIMIT:
        raise Refusal(f"{path} has more than the limit of {LINES_LIMIT:,} lines. Import it in parts.")
    if path.suffix.lower() == ".json":
        return read_queue(reading, text, partial(_why_not_ours, workspace, project, only_ours))
    if path.name.lower() == memory.INDEX:
        return memory.read_index(reading, text)
    if any(each.statement for each in Catalog(text).classes):
        raise Refusal(
            f"{path} is a catalog of classes. It needs no import: its place is {workspace.catalog_path}."
        )
    day = find_date(path.stem)
    keys, body = memory.split_front_matter(text)
    if hookify.is_hookify_rule(keys):
        return hookify.read_rule(reading, keys, text, body)
    if keys:
        return memory.read_with_front_matter(reading, keys, body, day)
    read_markdown(reading, text, day)
    return as_journal(workspace, project, text, reading) or reading


def _why_not_ours(workspace: Workspace, project: Project | None, only_ours: bool, folder: str) -> str:
    is_a_path = "\0" not in folder and Path(folder).is_absolute()
    owner = workspace.project_at(Path(folder)) if is_a_path else None
    if owner and project and owner != project:
        return f"from the project {owner.name} (give `--project {owner.name}`)"
    return "from another folder" if only_ours and owner is None else ""
