"""Reading Gemini CLI's transcripts: JSON Lines, or one JSON document as older versions wrote."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from glob import escape, glob

from lessonloop.core.clients.gemini.tools import tool_event
from lessonloop.core.clients.lines import Row
from lessonloop.core.clients.records import Instructions, Record, ToolCall, ToolResult
from lessonloop.core.clients.tools import string, table, tables
from lessonloop.core.clients.transcript import Transcript, files_under, texts

_ENDED = ("success", "error", "cancelled")
_LOOKING_TOOLS = (
    *("glob", "grep_search", "search_file_content", "list_directory", "read_many_files"),
    *("google_web_search", "web_fetch", "write_todos", "ask_user"),
)
_BY_A_HOOK = "Tool execution blocked: "
_SLIPS = ("Failed to edit", "No changes to apply", "params must", "Invalid parameters")
_TRAILER = re.compile(r"(?:\n(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*)+\s*\Z")
_TRAILER_LENGTH = 1000


class GeminiTranscript(Transcript):
    """A message is written again, under the same id, each time that it changes."""

    client = "gemini"
    purposes = dict.fromkeys(_LOOKING_TOOLS, "look") | {"complete_task": "report"}

    def __init__(self, path: str | os.PathLike[str], offset: int = 0) -> None:
        super().__init__(path, offset)
        self._seen: set[str] = set()
        self._message = self._typed = self._sent = ""
        self.cwd = _project_root(os.fspath(path))
        if offset:
            self._read_header(self.first_row())

    @staticmethod
    def own_files(folder: str) -> list[str]:
        chats = glob(os.path.join(escape(folder), "tmp", "*", "chats"))
        return [path for place in sorted(chats) for path in files_under(place, (".jsonl", ".json"))]

    @staticmethod
    def recognizes(row: Row) -> bool:
        return "sessionId" in row and "type" not in row and ("projectHash" in row or "messages" in row)

    def read(self, row: Row) -> Iterator[Record]:
        if "sessionId" in row:
            self._read_header(row)
        for message in tables(table(row.get("$set", row)).get("messages")) or [row]:
            self.at = string(message.get("timestamp"))
            if message.get("type") == "user":
                yield from self._user(message)
            elif message.get("type") == "gemini":
                yield from self._model(message)

    def _read_header(self, header: Row) -> None:
        self.conversation = string(header.get("sessionId"))
        if header.get("kind") == "subagent":
            folder = os.path.basename(os.path.dirname(self.lines.path))
            self.agent, self.conversation = (
                self.conversation,
                self.conversation if folder == "chats" else folder,
            )

    def _is_new(self, identifier: str) -> bool:
        is_new = identifier not in self._seen
        self._seen.add(identifier)
        return is_new or not identifier

    def _user(self, message: Row) -> Iterator[Record]:
        sent, identifier = _text(message.get("content")), string(message.get("id"))
        typed = _text(message.get("displayContent")) or sent
        if not sent or not self._is_new(identifier):
            return
        yield from self.answer()
        if typed == self._typed and typed not in sent and sent != self._sent:
            # What a hook sends back is shown as the prompt that began the turn.
            yield self.prompt(sent, identifier, "hook")
            return
        self._typed, self._sent = typed, sent
        is_command = typed.startswith("/") and typed != sent
        yield self.prompt(typed, identifier, "command" if is_command else "person")
        if is_command:
            name = typed.split()[0].replace(":", "/")
            yield self.placed(Instructions(f".gemini/commands{name}.toml", sent))

    def _model(self, message: Row) -> Iterator[Record]:
        identifier, calls = string(message.get("id")), tables(message.get("toolCalls"))
        if self._is_new(identifier):
            self._message = identifier
        if not calls and identifier == self._message and (text := "".join(texts(message.get("content")))):
            self.say(text, identifier)
        for each in calls:
            call_id = string(each.get("id"))
            if self._is_new(key := f"{identifier} {call_id}"):
                event = tool_event(string(each.get("name")), each.get("args"), cwd=self.cwd, call_id=call_id)
                call = self.call(event, key)
                call.report = event.text if call.purpose == "report" else ""
                yield call
            if each.get("status") in _ENDED and call_id in self.waiting:
                result = self.ended(_result(self.waiting[call_id][0], each))
                result.at = string(each.get("timestamp")) or result.at
                yield result


def _text(content: object) -> str:
    parts = (part for part in texts(content) if not part.startswith(("<session_context>", "<hook_context>")))
    return "\n".join(parts).partition("--- Content from referenced files ---")[0].strip()


def _project_root(path: str) -> str:
    """The transcript does not name its folder. A file beside the `chats` folder does."""
    project = re.split(r"[/\\]chats[/\\](?!.*[/\\]chats[/\\])", os.path.abspath(path))[0]
    with (
        suppress(OSError, ValueError),
        open(os.path.join(project, ".project_root"), encoding="utf-8-sig") as file,
    ):
        return file.read().strip()
    return ""


def _result(call: ToolCall, fields: Row) -> ToolResult:
    responses = [
        table(table(part.get("functionResponse")).get("response")) for part in tables(fields.get("result"))
    ]
    text = "\n".join(string(each.get("error") or each.get("output")) for each in responses if each)
    text = text.partition("\n\n<hook_context>")[0]
    text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    result = ToolResult(call, text or string(fields.get("resultDisplay")))
    if text.startswith(_BY_A_HOOK):
        result.refuse("hook", text.removeprefix(_BY_A_HOOK))
    elif fields["status"] == "cancelled":
        result.outcome = "cancelled"
        if "User denied" in text or "User did not allow" in text:
            result.refuse("person")
    elif fields["status"] == "error":
        result.outcome, result.is_slip = "failed", text.startswith(_SLIPS)
        if "denied by policy" in text[:200]:
            result.refuse("permission", text.partition("by policy.")[2])
    elif call.event.kind == "shell":
        _read_command(result)
    else:
        result.created_file = text.startswith(("Successfully created", "Created new file"))
    return result


def _read_command(result: ToolResult) -> None:
    """A failed command counts as a success of the tool. Only the text has its status, unless that is 0."""
    text = result.output
    trailer = _TRAILER.search(text, max(0, len(text) - _TRAILER_LENGTH))
    status = re.search(r"Exit Code: (-?\d{1,10})", trailer[0]) if trailer else None
    body = text[: trailer.start()] if trailer else text
    _, has_output, output = f"\n{body}".partition("\nOutput: ")
    if has_output:
        result.output = "" if output == "(empty)" else output
    if status:
        result.exit_with(int(status[1]))
    elif text.startswith("Command was cancelled by user"):
        result.outcome = "cancelled"
    elif text.startswith("Command was automatically cancelled"):
        result.output, result.outcome = text, "failed"
    elif result.call.event.input.get("is_background"):
        result.task = result.call.event.call_id
    elif has_output and not (trailer and "\nSignal: " in trailer[0]):
        result.status = 0


READER = GeminiTranscript
