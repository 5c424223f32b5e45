"""What the readers of all clients' transcripts share."""

import os

from lessonloop.core.clients.lines import JsonLines, Row
from lessonloop.core.clients.records import Answer, Prompt, Record, ToolCall, ToolResult
from lessonloop.core.clients.tools import tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import TypeVar

    from lessonloop.catalog.triggers.event import Event
    from lessonloop.core.clients.bulk import Shape

    AnyRecord = TypeVar("AnyRecord", bound=Record)


IN_DATABASE = "#"
"""Joins a database's path and a conversation's id into an address."""


class Source:
    """One transcript. `address` is its file, or its place in a database. `stamp` changes when it does."""

    def __init__(self, address: str, size: int, stamp: str) -> None:
        self.address = address
        self.size = size
        self.stamp = stamp


class Transcript:
    """Iterating gives the records from byte `offset` on, in the order of the file.

    A result comes after its call and holds it. To read on later, start from `resume_at`: it lies before any
    call whose result is still to come, so the records after such a call are then given again.

    A client's reader implements `read`, and keeps `conversation`, `agent`, `cwd` and `at` current.
    """

    client = ""
    shape: "Shape" = ()
    """The fields of a row that `read` looks at."""
    has_a_database = False
    purposes: dict[str, str] = {}
    """The `purpose` of each tool that has one."""

    def __init__(self, path: "str | os.PathLike[str]", offset: int = 0) -> None:
        self.lines = JsonLines(path, offset)
        self.address = os.fspath(path)
        self.conversation = self.agent = self.cwd = self.at = ""
        self.waiting: dict[str, tuple[ToolCall, int]] = {}
        """The calls with no result yet, each with the byte at which it begins."""
        self.said: Answer | None = None
        """The agent's latest words. They are its answer unless a call follows."""
        self.is_continued = False
        self.is_interrupted = False

    @classmethod
    def open(cls, address: str, offset: int = 0) -> "Transcript":
        return cls(address, offset)

    @staticmethod
    def own_files(folder: str) -> list[str]:
        """The files that the client keeps, given its user folder."""
        return []

    @staticmethod
    def files_beside(path: str) -> list[str]:
        """The transcripts of this one's subagents."""
        return []

    @staticmethod
    def sources_in(path: str) -> "list[Source] | None":
        """The conversations in the client's database. None for any other file."""
        return None

    @staticmethod
    def recognizes(row: Row) -> bool:
        """Whether only this client writes such a row. Of its values, only that of `type` is there."""
        return False

    def read(self, row: Row) -> "Iterable[Record]":
        return ()

    def __iter__(self) -> "Iterator[Record]":
        read = self.read
        for row in self.rows():
            if records := read(row):
                yield from records
        yield from self.answer()

    def rows(self) -> "Iterable[Row]":
        return self.lines

    @property
    def resume_at(self) -> int:
        return min([self.lines.offset, *(start for _, start in self.waiting.values())])

    @property
    def awaits_results(self) -> bool:
        """A subagent's hand-back is its answer, and may be audited before its result is written."""
        return any(call.purpose != "report" for call, _ in self.waiting.values())

    def first_row(self) -> Row:
        """For a reader that starts in the middle, and needs the header."""
        return next(iter(JsonLines(self.lines.path)), {})

    def placed(self, record: "AnyRecord", identifier: str = "") -> "AnyRecord":
        record.conversation = self.conversation
        record.agent = self.agent
        record.cwd = self.cwd
        record.at = self.at
        record.id = identifier
        return record

    def call(self, event: "Event", identifier: str) -> ToolCall:
        self.said, self.is_interrupted = None, False
        call = self.placed(ToolCall(event), identifier)
        if not event.kind:
            call.purpose = self.purposes.get(event.tool, "")
        self.waiting[event.call_id] = (call, self.lines.start)
        return call

    def ended(self, result: ToolResult) -> ToolResult:
        call = result.call
        self.waiting.pop(call.event.call_id, None)
        self.is_interrupted |= result.refused_by == "person" and not result.reason
        return self.placed(result, call.id and f"{call.id} result")

    def say(self, text: str, identifier: str) -> None:
        self.said = self.placed(Answer(text, self.is_continued), identifier)

    def answer(self) -> "Iterator[Record]":
        said, self.said = self.said, None
        if said:
            # An agent that has stopped waits for no result.
            self.waiting.clear()
            yield said

    def interrupt(self) -> None:
        self.said, self.is_interrupted = None, True

    def prompt(self, text: str, identifier: str, source: str = "person") -> Prompt:
        prompt = Prompt(text, "brief" if self.agent and source == "person" else source)
        prompt.interrupts, self.is_interrupted = self.is_interrupted, False
        self.is_continued = source == "hook"
        return self.placed(prompt, identifier)


def texts(content: object) -> list[str]:
    """Of a message's content, which is one text or a list of parts."""
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in tables(content) if isinstance(part.get("text"), str)]


def between(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def files_under(folder: str, endings: "str | tuple[str, ...]") -> list[str]:
    """Links to folders are followed, each once."""
    paths, seen = [], {os.path.realpath(folder)}
    for at, folders, names in os.walk(folder, followlinks=True):
        for name in sorted(folders):
            if os.path.islink(path := os.path.join(at, name)):
                if (target := os.path.realpath(path)) in seen:
                    folders.remove(name)
                seen.add(target)
        paths += [os.path.join(at, name) for name in names if name.endswith(endings)]
    return sorted(paths)
