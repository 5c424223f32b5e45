"""The numbers that a project's journals have given out."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from lessonloop.catalog.keys import NUMBER, Key, kind_of
from lessonloop.catalog.markdown import scan
from lessonloop.core.base import storage
from lessonloop.core.base.files import TextFile
from lessonloop.core.store.journals.lessons import entry_key
from lessonloop.core.store.journals.parse import parse_journal
from lessonloop.core.store.journals.reading import journal_paths
from lessonloop.core.store.workspace import Project, Workspace

# A number that opens a line, after any marks: a heading in any style, a table row, our comment.
_OPENING_NUMBER = re.compile(rf"[^\w\n]{{0,12}}(?:(\w[\w.-]*):)?{NUMBER}")
_NUMBER_IN_HEADING = re.compile(rf"#{{1,6}}\s.{{0,60}}?(?<![\w:])(){NUMBER}")
_STRAY_GAP = 10_000
_LARGEST = 999_999
_mentions: dict[Path, tuple[bytes, set[tuple[str, int]]]] = {}
"""By checksum: a cache by text would keep many versions of a long journal."""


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


def _mentions_in(path: Path) -> set[tuple[str, int]]:
    file = TextFile.read(path)
    checksum = storage.checksum(file.data or b"")
    if path not in _mentions or _mentions[path][0] != checksum:
        found = {(kind_of(kind), int(number)) for kind, number in re.findall(NUMBER, file.text)}
        _mentions[path] = checksum, found
    return _mentions[path][1]


def mentioned_numbers(project: Project) -> set[tuple[str, int]]:
    """Each kind and number that the journals name anywhere. Far quicker to find than their entries."""
    return set().union(*(_mentions_in(path) for path in journal_paths(project)))


def taken_numbers(workspace: Workspace, project: Project, kind: str) -> set[int]:
    """In the journals, the catalog, the log and imported entries: a number is never given out again."""
    imported = map(entry_key, workspace.inbox(project).read().lessons.stamped_with("entry="))
    logged = " ".join(lesson.key for decision in workspace.log.history() for lesson in decision.lessons)
    cited = f"{logged} {workspace.catalog().text} {' '.join(str(key) for key in imported if key)}"
    # The search is quick when it starts at the colon.
    ours = rf":(?<=(?<![\w.-])(?i:{re.escape(project.name)}):)((?:\+?{NUMBER}[^\s+,;:()]*)+)"
    written = " ".join({found[0] for found in re.findall(ours, cited)})
    taken = {int(number) for each, number in set(re.findall(NUMBER, written)) if kind_of(each) == kind}
    if any(each == kind and number not in taken for each, number in mentioned_numbers(project)):
        taken |= {key.number for key, _ in _numbers(project) if key.kind == kind}
    return taken


def next_number(taken: set[int]) -> int:
    """After the highest one. A number far above all others is a slip or an example, and is passed over."""
    ordered = sorted(taken | {0}, reverse=True)
    for number, lower in zip(ordered, [*ordered[1:], 0], strict=True):
        if number - lower < _STRAY_GAP and number < _LARGEST and number + 1 not in taken:
            return number + 1
    return ordered[0] + 1
