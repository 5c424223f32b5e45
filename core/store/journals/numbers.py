"""The numbers that a project's journals have given out."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lessonloop.catalog.keys import NUMBER, Key, find_keys, kind_of
from lessonloop.catalog.markdown import scan
from lessonloop.core.base.files import TextFile
from lessonloop.core.store.journals.lessons import entry_key
from lessonloop.core.store.journals.parse import parse_journal
from lessonloop.core.store.journals.reading import journal_paths
from lessonloop.core.store.workspace import Project, Workspace

# A number that opens a line, after any marks: a heading in any style, a table row, our comment.
_OPENING_NUMBER = re.compile(rf"[^\w\n]{{0,12}}(?:(\w[\w.-]*):)?{NUMBER}")
_NUMBER_IN_HEADING = re.compile(rf"#{{1,6}}\s.{{0,60}}?(?<![\w:])(){NUMBER}")


def _numbers(project: Project) -> Iterator[tuple[Key, bool]]:
    """Each number that the journals have taken, and whether only a comment holds it."""
    for path in journal_paths(project):
        yield from _numbers_in(TextFile.read(path).text, project.name)


# A decision and each preview of it ask about the same journals.
@lru_cache(maxsize=8)
def _numbers_in(text: str, project: str) -> list[tuple[Key, bool]]:
    entries = parse_journal(text, project).entries
    numbers = [(key._replace(suffix=""), False) for entry in entries for key in (entry.key, *entry.also)]
    # A line that only looks like an entry takes its number too.
    for line in scan(text):
        is_comment = line.text.startswith("<!--")
        found = _OPENING_NUMBER.match(line.text) or _NUMBER_IN_HEADING.match(line.text)
        # An indented line is some entry's own text, and a fenced one is a template.
        if not found or line.text.startswith("  ") or (line.literal and not is_comment):
            continue
        if (found[1] or project).casefold() == project.casefold():
            numbers.append((Key(project, kind_of(found[2]), int(found[3])), is_comment))
    return numbers


def recorded_keys(project: Project) -> set[Key]:
    return {key for key, is_comment in _numbers(project) if not is_comment}


def highest_number(workspace: Workspace, project: Project, kind: str) -> int:
    """The highest in the journals, the catalog, the log and imported entries: a number is never reused."""
    imported = filter(None, map(entry_key, workspace.inbox(project).read().lessons.values()))
    logged = find_keys(" ".join(key for decision in workspace.log.history() for key in decision.keys))
    taken = [*(key for key, _ in _numbers(project)), *find_keys(workspace.catalog().text), *logged, *imported]
    ours = (key for key in taken if key.kind == kind and key.project.casefold() == project.name.casefold())
    return max((key.number for key in ours), default=0)
