"""Reading Copilot CLI's transcripts."""

import os
import re
from collections.abc import Iterator
from glob import escape, glob

from lessonloop.core.clients.copilot.tools import tool_event
from lessonloop.core.clients.lines import Row
from lessonloop.core.clients.records import (
    Answer,
    Compaction,
    Instructions,
    OwnCommand,
    Record,
    ToolCall,
    ToolResult,
)
from lessonloop.core.clients.tools import string, table
from lessonloop.core.clients.transcript import Transcript

_ENDING = re.compile(r"\n?<[^<>\n]*(?:completed|exited) with exit code (-?\d{1,10})>\s*\Z")
_RUNNING = re.compile(r"<[^<>\n]*(?:still running|started in [\w ]*background)[^\n]*>\s*\Z")
_LAST_LINE = 500
_SLIPS = ("No match found", "Multiple matches found", "Path already exists", "Multiple validation errors")


class CopilotTranscript(Transcript):
    client = "copilot"
    purposes = {
        **dict.fromkeys(
            ("grep", "rg", "glob", "web_fetch", "report_intent", "update_todo", "ask_user"), "look"
        ),
        **dict.fromkeys(("read_bash", "read_powershell", "read_agent"), "read_task"),
    }

    def __init__(self, path: str | os.PathLike[str], offset: int = 0) -> None:
        super().__init__(path, offset)
        self._sent_back = ""
        """What a hook has just told the agent. It comes again, in the form of a prompt."""
        if offset:
            self._read_context(table(self.first_row().get("data")))

    @staticmethod
    def own_files(folder: str) -> list[str]:
        states = os.path.join(escape(folder), "session-state")
        # Older versions keep one file for each conversation, with no folder.
        return sorted(glob(os.path.join(states, "*", "events.jsonl")) + glob(os.path.join(states, "*.jsonl")))

    @staticmethod
    def recognizes(row: Row) -> bool:
        return "data" in row and row.get("type") in ("session.start", "user.message", "tool.execution_start")

    def read(self, row: Row) -> Iterator[Record]:
        kind, data, identifier = row.get("type"), table(row.get("data")), string(row.get("id"))
        call_id = string(data.get("toolCallId"))
        self.at = string(row.get("timestamp"))
        self.agent = string(row.get("agentId") or data.get("parentToolCallId"))
        if kind in ("session.start", "session.resume", "session.context_changed"):
            self._read_context(data)
        elif kind == "user.message":
            yield from self._user(data, identifier)
        elif (
            kind == "assistant.message"
            and not data.get("toolRequests")
            and (text := string(data.get("content")))
        ):
            if self.agent:
                yield self.placed(Answer(text, continued=False), identifier)
            else:
                self.say(text, identifier)
        elif kind == "tool.execution_start":
            event = tool_event(
                string(data.get("toolName")), data.get("arguments"), cwd=self.cwd, call_id=call_id
            )
            yield self.call(event, identifier)
        elif kind == "tool.execution_complete" and call_id in self.waiting:
            yield self.ended(_result(self.waiting[call_id][0], data))
        elif kind == "tool.user_requested":
            yield self.placed(OwnCommand(), identifier)
        elif kind == "skill.invoked":
            yield self.placed(Instructions(string(data.get("path")), string(data.get("content"))), identifier)
        elif kind == "session.compaction_complete":
            yield self.placed(Compaction(), identifier)
        elif kind == "hook.end" and table(data.get("output")).get("decision") == "block":
            self._sent_back = string(data["output"].get("reason")).strip()
        elif kind == "abort":
            self.interrupt()

    def _read_context(self, data: Row) -> None:
        self.conversation = self.conversation or string(data.get("sessionId"))
        self.cwd = string(table(data.get("context", data)).get("cwd")) or self.cwd

    def _user(self, data: Row, identifier: str) -> Iterator[Record]:
        if not self.agent:
            yield from self.answer()
        # A source is named for what the client sends in the person's place.
        text, source = string(data.get("content")).strip(), string(data.get("source"))
        if text and text == self._sent_back:
            yield self.prompt(text, identifier, "hook")
        elif text and not source.startswith("skill"):
            is_typed = source in ("", "user") or self.agent
            yield self.prompt(text, identifier, "person" if is_typed else "notification")


def _result(call: ToolCall, data: Row) -> ToolResult:
    if data.get("success") is False:
        return _error(call, table(data.get("error")))
    text = string(table(data.get("result")).get("content"))
    result = ToolResult(call, text)
    result.created_file = call.event.kind == "write" and text.startswith("Created file")
    if call.event.kind == "shell":
        last_line = max(0, len(text) - _LAST_LINE)
        if ending := _ENDING.search(text, last_line):
            result.output = text[: ending.start()]
            result.exit_with(int(ending[1]))
        elif _RUNNING.search(text, last_line):
            result.task = call.event.call_id
        result.exit_with(table(data.get("shellExecution")).get("exitCode"))
    return result


def _error(call: ToolCall, error: Row) -> ToolResult:
    text = string(error.get("message"))
    result = ToolResult(call, text, "failed")
    if text.startswith("Denied by") and "hook" in text[:40]:
        result.refuse("hook", text.partition(": ")[2])
    elif text.startswith("The user rejected") or error.get("code") == "rejected":
        result.refuse("person", text.partition("User feedback:")[2])
    elif error.get("code") == "denied":
        result.refuse("permission")
    else:
        result.is_slip = text.startswith(_SLIPS)
    return result


READER = CopilotTranscript
