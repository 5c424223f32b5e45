"""What is kept of one transcript: a short, masked step for each call. It outlives the transcript."""

import re
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple
from zlib import crc32

from lessonloop.catalog.dates import seconds_of
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.scan.mining.messages import read_message
from lessonloop.core.capture.scan.mining.paths import shortener
from lessonloop.core.capture.scan.mining.sources import citing_lines, is_instruction_file
from lessonloop.core.clients.past.commands import without_heredocs
from lessonloop.core.clients.past.judge import Ending, doubtful_line, judge, lines_of, may_hide_failure
from lessonloop.core.clients.records import Instructions, Prompt, Record, ToolResult

DIGEST_FORMAT = 5

_LONGEST_TEXT = 300
_LONGEST_FAILED_TEXT = 1500
_SHORT_OUTPUT = 400
_MOST_ERRORS = 8
_SHOWING = ("cat ", "sed ", "nl ", "head ", "rg ", "grep ", "ls ", "find ", "git diff", "git log", "git show")
_PRINTS_A_FILE = re.compile(
    r"""(?:cat|Get-Content(?: -Raw)?|sed -n ['"]1,\d+p['"]) ['"]?([^\s'";&|]+)['"]?"""
)
_SWITCH = re.compile(r"[a-z_]{3,30}")
_LINE_NUMBER = re.compile(r"^ *(\d+)(?:→|\t|: |\| )")


class PastStep(NamedTuple):
    """A call, or a prompt that the person typed.

    kind    a kind of tool, empty for any other tool, or `prompt`
    how     as in an `Ending`, or `slip` if the client itself rejected the form of the call
    text    the command, or the input of a tool of no kind. Paths are shortened, as in `paths`
    folder  where it ran
    errors  the lines that say what went wrong, the reason for a refusal, or a `doubtful_line`
    marks   for a command that seemed to go well: the `mark` of its output's first line, and of its last if
            it is short
    unsure  the exit status proves nothing, so a mark that is an error elsewhere shows a failure
    options the switches that a shell call was given beside its command, as `name=value`
    """

    id: str
    kind: str
    tool: str
    how: str
    at: int
    seconds: int = 0
    agent: str = ""
    text: str = ""
    path: str = ""
    folder: str = ""
    by: str = ""
    errors: tuple[str, ...] = ()
    marks: tuple[int, ...] = ()
    unsure: bool = False
    options: str = ""


def _stored_step(row: list[Any]) -> PastStep:
    """Steps repeat each other's texts, and a long history has to fit in memory."""
    call, kind, tool, how, at, seconds, agent, text, path, folder, by, errors, marks, unsure, options = row
    shared = map(intern, (agent, text, path, folder, by))
    lines = tuple(map(intern, errors))
    return PastStep._make(
        (
            call,
            intern(kind),
            intern(tool),
            intern(how),
            at,
            seconds,
            *shared,
            lines,
            tuple(marks),
            unsure,
            options,
        )
    )


def mark(line: str) -> int:
    """The same number for the same message, whatever it names."""
    return crc32(read_message(line).template.encode(errors="replace"))


class Digest:
    """`instructions` has, for each instruction file that the transcript shows, its numbered lines of note."""

    def __init__(self, transcript: str = "", project: str = "") -> None:
        self.transcript = transcript
        self.project = project
        self.conversation = ""
        self.root = ""
        self.steps: list[PastStep] = []
        self.instructions: dict[str, list[tuple[int, str]]] = {}

    @property
    def last_at(self) -> int:
        """Seconds since 1970, or 0."""
        return max((step.at for step in self.steps), default=0)

    def add(self, record: Record) -> None:
        self.conversation = self.conversation or record.conversation
        self.root = self.root or record.cwd
        if isinstance(record, ToolResult):
            self._add_call(record)
        elif isinstance(record, Prompt) and record.source == "person":
            self.steps.append(PastStep(record.id, "prompt", "", "fine", int(seconds_of(record.at))))
        elif isinstance(record, Instructions):
            self._add_instructions(shortener(self.root, record.cwd)(record.file), record.text)

    def _add_call(self, result: ToolResult) -> None:
        event, ending = result.call.event, judge(result)
        shorten = shortener(self.root, event.cwd)
        text = ""
        if event.kind == "shell" or (not event.kind and ending.went_wrong):
            limit = _LONGEST_FAILED_TEXT if ending.went_wrong else _LONGEST_TEXT
            text = _masked(_cut(shorten(without_heredocs(event.text)), limit))
        path = _place(self.root, event.cwd, event.path) if event.path else ""
        errors: tuple[str, ...] = ()
        marks: tuple[int, ...] = ()
        unsure = False
        # The client's own checks of an edit fail all the time, for no cause that could be removed.
        if ending.went_wrong and not (result.is_slip and event.kind == "write"):
            errors = tuple(_masked(shorten(line)) for line in _errors(ending))
        elif event.kind == "shell" and not text.startswith(_SHOWING):
            marks, unsure = _marks(result.output), may_hide_failure(result)
            if unsure and ending.how == "fine" and (doubt := doubtful_line(result)):
                errors = (_masked(shorten(doubt)),)
        if ending.how == "fine" and ".md" in text + path and (file := _file_shown(event.kind, text, path)):
            self._add_instructions(file, result.output)
        began = int(seconds_of(result.call.at))
        self.steps.append(
            PastStep(
                event.call_id,
                event.kind,
                event.tool,
                "slip" if result.is_slip else ending.how,
                began,
                max(0, int(seconds_of(result.at)) - began) if began else 0,
                result.agent,
                text,
                path,
                _place(self.root, event.cwd, event.cwd),
                ending.by,
                errors,
                marks,
                unsure,
                _options(event.input) if event.kind == "shell" else "",
            )
        )

    def _add_instructions(self, file: str, text: str) -> None:
        self.instructions.setdefault(_masked(file), _lines_of_note(text))

    def to_stored(self) -> dict[str, Any]:
        return vars(self).copy()

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Digest":
        """Raises KeyError, TypeError or ValueError if `stored` is not what `to_stored` gave."""
        digest = cls(stored["transcript"], stored["project"])
        digest.conversation, digest.root = stored["conversation"], stored["root"]
        digest.steps = list(map(_stored_step, stored["steps"]))
        digest.instructions = {
            file: [(number, line) for number, line in lines] for file, lines in stored["instructions"].items()
        }
        return digest


_masked = lru_cache(maxsize=4096)(mask)


@lru_cache(maxsize=4096)
def _place(root: str, folder: str, path: str) -> str:
    return _cut(mask(shortener(root, folder)(path)), _LONGEST_FAILED_TEXT)


@lru_cache(maxsize=64)
def _lines_of_note(text: str) -> list[tuple[int, str]]:
    """A tool that reads a file may put a number before each line."""
    lines = []
    for number, line in citing_lines(text):
        shown = _LINE_NUMBER.match(line)
        lines.append((int(shown[1]), _masked(line[shown.end() :])) if shown else (number, _masked(line)))
    return lines


def _file_shown(kind: str, text: str, path: str) -> str:
    """The instruction file whose text, from its first line on, is the call's output, if any."""
    if kind == "shell":
        printed = _PRINTS_A_FILE.fullmatch(text)
        path = printed[1] if printed else ""
    return path if kind != "write" and is_instruction_file(path) else ""


def _options(given: dict[str, object]) -> str:
    chosen = [
        f"{name}={value}"
        for name, value in given.items()
        if value is True or (isinstance(value, str) and "_" in value and _SWITCH.fullmatch(value))
    ]
    return _masked(" ".join(sorted(chosen))) if chosen else ""


def _marks(output: str) -> tuple[int, ...]:
    lines = lines_of(output[:_SHORT_OUTPUT])
    chosen = {*lines[:1], *lines[-2:]} if len(output) < _SHORT_OUTPUT else lines[:1]
    return tuple(sorted(mark(line) for line in chosen if line[0].isalpha() and line.count(" ") > 1))


def _errors(ending: Ending) -> list[str]:
    """One line for each kind of message. Those that cite a rule are kept before the others."""
    if ending.how == "refused":
        return [_cut(" ".join(ending.reason.split()), _LONGEST_TEXT)] if ending.reason else []
    kinds: dict[str, str] = {}
    for message in map(read_message, ending.errors):
        if message.rule or len(kinds) < _MOST_ERRORS:
            kinds.setdefault(message.rule or message.template + "".join(message.names[:1]), message.line)
    return list(kinds.values())


def _cut(text: str, limit: int) -> str:
    """Between words, since half of a secret would pass the mask."""
    return text if len(text) <= limit else text[:limit].rpartition(" ")[0] + " …"
