"""Reading OpenCode's conversations, from its database or from the JSON that `opencode export` prints."""

import os
import time
from collections.abc import Iterable, Iterator
from glob import escape, glob

from lessonloop.core.base.home import folder_from
from lessonloop.core.clients.lines import Row
from lessonloop.core.clients.opencode import database
from lessonloop.core.clients.opencode.tools import tool_event
from lessonloop.core.clients.records import Compaction, Instructions, Record, ToolCall, ToolResult
from lessonloop.core.clients.tools import string, table, tables
from lessonloop.core.clients.transcript import IN_DATABASE, Source, Transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lessonloop.core.clients.bulk import Shape

_OUR_QUESTION = "[lessonloop "
_SLIPS = (
    "tool was called with invalid arguments",
    "You must read",
    "has been modified since it was last read",
    "oldString",
    "apply_patch verification failed",
)
_CANNOT_START = ("ENOENT", "NotFound", "spawn")
_BYTES_IN_A_PART = 2000
"""A guess, for the progress bar."""
_LATEST_MILLISECOND = 2**44
_INFO: "Shape" = ("id", "role", "time", "path", "error", ("summary", ("title",)))
_STATE: "Shape" = (
    "status",
    "input",
    "output",
    "error",
    "time",
    ("metadata", ("exit", "exists", "outputPath", "dir")),
)
_PART: "Shape" = ("id", "type", "text", "synthetic", "tool", "callID", ("state", _STATE))


class OpenCodeTranscript(Transcript):
    """An export. It is one document, so it is always read from its start."""

    client = "opencode"
    has_a_database = True
    # A row of the database is a message's `info`, or one part.
    shape = (
        ("info", ("id", "parentID", "directory")),
        ("messages", (("info", _INFO), ("parts", _PART))),
        *_INFO,
        *_PART,
    )
    purposes = dict.fromkeys(
        ("grep", "glob", "list", "webfetch", "websearch", "todowrite", "question"), "look"
    )

    def __init__(self, path: str | os.PathLike[str], offset: int = 0) -> None:
        super().__init__(path)

    @classmethod
    def open(cls, address: str, offset: int = 0) -> Transcript:
        path, _, session = address.rpartition(IN_DATABASE)
        return OpenCodeSession(path, session) if path and not os.path.exists(address) else cls(address)

    @staticmethod
    def sources_in(path: str) -> list[Source] | None:
        if not database.is_one(path):
            return None
        return [
            Source(f"{path}{IN_DATABASE}{session}", parts * _BYTES_IN_A_PART, f"{changed} {parts}")
            for session, parts, changed in database.sessions(path)
        ]

    @staticmethod
    def own_files(folder: str) -> list[str]:
        data = folder_from("XDG_DATA_HOME", os.path.join("~", ".local", "share"))
        return sorted(glob(os.path.join(escape(data), "opencode", "opencode*.db")))

    @staticmethod
    def recognizes(row: Row) -> bool:
        return "info" in row and "messages" in row

    def read(self, row: Row) -> Iterator[Record]:
        header = table(row.get("info"))
        self.conversation, self.cwd = string(header.get("id")), string(header.get("directory"))
        if parent := string(header.get("parentID")):
            self.agent, self.conversation = self.conversation, parent
        for message in self.messages(row):
            info, parts = table(message.get("info")), tables(message.get("parts"))
            self.at = _timestamp(table(info.get("time")).get("created"))
            if info.get("role") == "user":
                yield from self._user(info, parts)
            elif info.get("summary") is not True:
                yield from self._assistant(info, parts)

    def messages(self, row: Row) -> Iterable[Row]:
        return tables(row.get("messages"))

    def _user(self, info: Row, parts: list[Row]) -> Iterator[Record]:
        yield from self.answer()
        if any(part.get("type") == "compaction" for part in parts):
            yield self.placed(Compaction(), string(info.get("id")))
        if text := _text(parts):
            yield self.prompt(text, string(info.get("id")))

    def _assistant(self, info: Row, parts: list[Row]) -> Iterator[Record]:
        self.cwd = string(table(info.get("path")).get("cwd")) or self.cwd
        calls = [part for part in parts if part.get("type") == "tool"]
        for part in calls:
            yield from self._tool(part)
        if table(info.get("error")).get("name") == "MessageAbortedError":
            self.interrupt()
        elif not calls and (text := _text(parts)):
            self.say(text, string(info.get("id")))

    def _tool(self, part: Row) -> Iterator[Record]:
        state, tool = table(part.get("state")), string(part.get("tool"))
        times, fields = table(state.get("time")), table(state.get("input"))
        cwd = string(fields.get("workdir")) or self.cwd
        event = tool_event(tool, fields, cwd=cwd, call_id=string(part.get("callID")))
        self.at = _timestamp(times.get("start")) or self.at
        yield (call := self.call(event, string(part.get("id"))))
        self.at = _timestamp(times.get("end")) or self.at
        if state.get("status") == "error":
            yield self.ended(_error(call, string(state.get("error")).removeprefix("Error: ")))
        elif state.get("status") == "completed":
            output, details = string(state.get("output")), table(state.get("metadata"))
            yield self.ended(_result(call, output, details))
            if tool == "skill":
                yield self.placed(
                    Instructions(f"{details.get('dir') or fields.get('name')}/SKILL.md", output)
                )


class OpenCodeSession(OpenCodeTranscript):
    """One conversation in the database."""

    def __init__(self, path: str, session: str) -> None:
        super().__init__(path)
        self.address = f"{path}{IN_DATABASE}{session}"
        self._path, self._session = path, session

    def rows(self) -> Iterable[Row]:
        return [{"info": database.header(self._path, self._session)}]

    def messages(self, row: Row) -> Iterator[Row]:
        for message, data, parts in database.messages(self._path, self._session):
            yield {"info": self._parsed(message, data), "parts": [self._parsed(*part) for part in parts]}

    def _parsed(self, identifier: str, data: bytes) -> Row:
        try:
            return table(self.lines.parse(data or b"")) | {"id": identifier}
        except (ValueError, RecursionError):
            self.lines.skipped += 1
            return {}


def _text(parts: list[Row]) -> str:
    said = (part for part in parts if part.get("type") == "text" and not part.get("synthetic"))
    return "\n".join(string(part.get("text")) for part in said).strip()


def _timestamp(milliseconds: object) -> str:
    if not isinstance(milliseconds, int) or not 0 < milliseconds < _LATEST_MILLISECOND:
        return ""
    return (
        time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(milliseconds // 1000)) + f".{milliseconds % 1000:03}Z"
    )


def _result(call: ToolCall, output: str, details: Row) -> ToolResult:
    result = ToolResult(call, output)
    if call.event.tool == "invalid":
        result.outcome, result.is_slip = "failed", True
    elif call.event.kind == "shell":
        result.exit_with(details.get("exit"))
        result.saved_output = string(details.get("outputPath"))
        result.is_cut = bool(result.saved_output)
        if result.status is None and "User aborted the command" in output:
            result.outcome = "cancelled"
        elif result.status is None and "terminated command after exceeding timeout" in output:
            result.outcome = "failed"
    else:
        result.created_file = details.get("exists") is False
    return result


def _error(call: ToolCall, text: str) -> ToolResult:
    result, start = ToolResult(call, text, "failed"), text[:300]
    if text.startswith("The user rejected permission"):
        result.refuse("person", text.partition("with the following feedback:")[2])
    elif text.startswith("The user has specified a rule"):
        result.refuse("permission")
    elif _OUR_QUESTION in start:
        result.refuse("hook", text)
    elif text.startswith(("Tool execution aborted", "The user dismissed", "Cancelled")):
        result.outcome = "cancelled"
    elif any(words in start for words in _SLIPS):
        result.is_slip = True
    elif call.event.kind == "shell" and not any(words in start for words in _CANNOT_START):
        # A command that ran is never an error of the tool, so a plugin has stopped this one.
        result.refuse("hook", text)
    return result


READER = OpenCodeTranscript
