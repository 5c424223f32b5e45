"""The line of an instruction, skill or agent file that sends the agent into a mistake, and its correction."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from lessonloop.core.base.secrets import mask
from lessonloop.core.clients.past.commands import Command, commands_of
from lessonloop.core.store.findings import Source

_LONGEST_LINE = 600
_INSTRUCTION_FILE = re.compile(
    r"(?:^|[/\\])(?!README|CHANGELOG|LICENSE|TODO|PLAN|NOTES)[A-Z]+(?:\.local)?\.md$"
    r"|[/\\](?:skills|agents|commands|rules)[/\\].*\.mdc?$"
)
_OF_NOTE = re.compile(r"[`/.-](?:(?<=`)|(?<=\w/)|(?<=\w\.)\w\w|(?<=\s-)-?\w)")
"""A backtick, a path, a file's name or a flag. The mark comes first, so that the search can jump to it."""
_SHORTEST_DATA = 60
_DATA = re.compile(rf"[A-Za-z0-9+/]{{{_SHORTEST_DATA}}}")
"""Such as a line of a private key, which cannot be told for a secret on its own."""
_FENCE = re.compile(r"(?: *\d+(?:→|\t|: |\| ))?\s*(?:```|~~~)")
_SPAN = re.compile(r"`([^`]+)`")
_LIST_MARK = re.compile(r"^\s*(?:[-*$>]|\d+\.)?\s*")
_PATH = re.compile(r"[\w.@*-]*(?:/[\w.@*-]*)+|[\w-]*\.[\w.-]*\w")
_FORBIDS = re.compile(
    r"(?i)\b(?:never|not|don't|avoid|instead of|rather than|no longer|не|нельзя|вместо)\b[^.;,]*$"
)


class InstructionText(NamedTuple):
    file: str
    """Relative to the project when inside it."""
    text: str


class Line(NamedTuple):
    file: str
    number: int
    text: str
    on_disk: bool


class Edit(NamedTuple):
    """How the agent changed a command. `usual` are the words of what worked in several conversations."""

    failed: Command
    worked: Command
    usual: set[str]


def is_instruction_file(path: str) -> bool:
    """Going by its name alone, since a transcript does not say."""
    return path.endswith((".md", ".mdc")) and bool(_INSTRUCTION_FILE.search(path))


def citing_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that may cite a command or a path, with their numbers."""
    is_code = False
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        if ("```" in line or "~~~" in line) and _FENCE.match(line):
            is_code = not is_code
        elif (
            len(line) < _LONGEST_LINE
            and (line.strip() if is_code else _OF_NOTE.search(line))
            and not _has_data(line)
        ):
            yield number, line.rstrip("\r")


def _has_data(line: str) -> bool:
    """Measuring the words is much quicker than the search."""
    if len(line) < _SHORTEST_DATA:
        return False
    return len(max(line.split(), key=len)) >= _SHORTEST_DATA and bool(_DATA.search(line))


def source_of_path(lines: Iterable[Line], missing: str, known: set[str], right: str) -> Source | None:
    """The line that cites the most of the `missing` path. `right` is the path that worked, or empty."""
    name = missing.rpartition("/")[2]
    found = []
    for line in lines:
        for cited in _PATH.finditer(line.text) if name in line.text else ():
            tail = cited[0].removeprefix("./").rstrip("/*.")
            fits = f"/{missing}".endswith(f"/{tail}") or tail.startswith(f"{missing}/")
            # `util.py` alone may well mean a file that is somewhere else.
            is_elsewhere = (
                fits
                and tail != missing
                and any(each.endswith(f"/{tail}") and each != missing for each in known)
            )
            if tail and fits and not is_elsewhere and not _FORBIDS.search(line.text[: cited.start()]):
                found.append((line, cited, tail))
    if not found:
        return None
    line, cited, tail = max(found, key=lambda each: (each[0].on_disk, min(len(each[2]), len(missing))))
    if not right or right in line.text:
        return _source(line, None)
    kept = missing.removesuffix(tail)
    written = cited[0].replace(tail, right.removeprefix(kept))
    return _source(line, line.text[: cited.start()] + written + line.text[cited.end() :])


def source_of_command(
    lines: Iterable[Line],
    program: str,
    blame: Callable[[Command], float],
    edit: Edit | None,
) -> Source | None:
    """The line whose command is most to `blame`, if any is."""
    found = []
    for line in lines:
        for start, span in _spans(line.text) if program in line.text else ():
            for command in commands_of(span):
                if (weight := blame(command)) and not _FORBIDS.search(line.text[:start]):
                    found.append((weight + line.on_disk, line, start, command))
    if not found:
        return None
    _, line, start, command = max(found, key=lambda each: each[0])
    written = re.compile(r"\s+".join(map(re.escape, command))).search(line.text, start)
    better = _corrected(command, edit.failed, edit.worked) if edit else command
    # The line will be written into the user's file, so a word that worked only once is not enough.
    is_proven = edit and better != command and set(better) - set(command) <= edit.usual
    if not (written and is_proven) or blame(better):
        return _source(line, None)
    return _source(line, line.text[: written.start()] + " ".join(better) + line.text[written.end() :])


def _spans(text: str) -> list[tuple[int, str]]:
    """What is in backticks, or else the whole line, which may stand in a block of code."""
    spans = [(found.start(1), found[1]) for found in _SPAN.finditer(text)]
    return spans or [(0, _LIST_MARK.sub("", text))]


def _corrected(cited: Command, failed: Command, worked: Command) -> Command:
    """Makes in `cited` those of the agent's own changes that concern its words."""
    words = list(cited)
    for change, start, end, new_start, new_end in SequenceMatcher(None, failed, worked).get_opcodes():
        old, new = failed[start:end], worked[new_start:new_end]
        if change == "insert" and (not start or failed[start - 1] in words):
            at = words.index(failed[start - 1]) + 1 if start else 0
            words[at:at] = new
        elif change != "equal" and (shared := [word for word in old if word in words]):
            at = words.index(shared[0])
            own = new if len(shared) == len(old) else new[: len(shared)]
            words = [*words[:at], *own, *(word for word in words[at:] if word not in shared)]
    return tuple(words)


def _source(line: Line, corrected: str | None) -> Source:
    text = mask(line.text)
    # A line with a secret in it would be written back with the mask in the secret's place.
    is_safe = corrected is not None and text == line.text and mask(corrected) == corrected
    return Source(line.file, line.number, text, corrected if is_safe else None, line.on_disk)
