"""Finding and reading Claude Code's transcripts."""

import os
import re

from lessonloop.core.clients.claude.protocol import DENIALS, HANDBACK, NOTIFICATION, flattened, tool_event
from lessonloop.core.clients.records import (
    Answer,
    Compaction,
    OwnCommand,
    Prompt,
    Record,
    TaskEnd,
    ToolCall,
    ToolResult,
    Transcript,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

Row = dict[str, "Any"]

_LOOKING_TOOLS = (
    *("Glob", "Grep", "LS", "LSP", "WebFetch", "WebSearch", "ToolSearch", "TodoWrite", "AskUserQuestion"),
    *("TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "TaskStop", "KillShell"),
    *("EnterPlanMode", "ExitPlanMode"),
)
"""They change no file and run nothing."""
_TASK_READERS = ("TaskOutput", "BashOutput")
_INTERRUPTED = "[Request interrupted"
_NOT_TYPED = ("<command-", "<local-command-", "<bash-", "<system-reminder>", _INTERRUPTED)


def find_transcripts(place: str) -> list[str]:
    if not os.path.isdir(place):
        subagents = os.path.join(os.path.splitext(place)[0], "subagents")
        return [place, *(find_transcripts(subagents) if os.path.isdir(subagents) else [])]
    folders = os.walk(place)
    return sorted(
        os.path.join(at, name) for at, _, names in folders for name in names if name.endswith(".jsonl")
    )


class ClaudeTranscript(Transcript):
    def __init__(self, path: "str | os.PathLike[str]", offset: int = 0) -> None:
        super().__init__(path, offset)
        self._waiting: dict[str, tuple[ToolCall, int]] = {}
        self._said: list[Row] = []
        self._continued = False

    @property
    def resume_at(self) -> int:
        return min([self.lines.offset, *(start for _, start in self._waiting.values())])

    @property
    def awaits_results(self) -> bool:
        """A subagent's hand-back is its answer, and may be audited before its result is written."""
        return any(call.purpose != "report" for call, _ in self._waiting.values())

    def __iter__(self) -> "Iterator[Record]":
        for row in self.lines:
            kind = row.get("type")
            if kind == "assistant":
                yield from self._assistant(row)
            elif kind == "user":
                yield from self._user(row)
            elif kind == "attachment":
                attachment = _table(row.get("attachment"))
                if attachment.get("type") == "queued_command":
                    yield _placed(_prompt(flattened(attachment.get("prompt")), row), row)
        yield from self._answer()

    def _assistant(self, row: Row) -> "Iterator[Record]":
        message = _table(row.get("message"))
        if row.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        if self._said and self._said[-1]["message"].get("id") != message.get("id"):
            yield from self._answer()
        blocks = _blocks(row)
        calls = [block for block in blocks if block.get("type") == "tool_use"]
        for block in calls:
            self._said = []
            call_id, cwd = str(block.get("id", "")), str(row.get("cwd", ""))
            call = ToolCall(
                tool_event(str(block.get("name", "")), block.get("input"), cwd=cwd, call_id=call_id)
            )
            _set_purpose(call)
            self._waiting[call_id] = (call, self.lines.start)
            yield _placed(call, row, call_id)
        if not calls and _text(blocks) and message.get("stop_reason") != "tool_use":
            self._said.append(row)

    def _answer(self) -> "Iterator[Record]":
        said, self._said = self._said, []
        if said:
            # An agent that has stopped waits for no result.
            self._waiting.clear()
            yield _placed(Answer("\n".join(_text(_blocks(row)) for row in said), self._continued), said[-1])

    def _user(self, row: Row) -> "Iterator[Record]":
        blocks = _blocks(row)
        text = _text(blocks).lstrip()
        results = [block for block in blocks if block.get("type") == "tool_result"]
        if results or text.startswith(_INTERRUPTED):
            self._said = []
        yield from self._answer()
        for block in results:
            if waiting := self._waiting.pop(str(block.get("tool_use_id")), None):
                yield _placed(_result(waiting[0], block, row), row, waiting[0].id)
        if row.get("isCompactSummary"):
            yield _placed(Compaction(), row)
        elif row.get("isMeta"):
            if "hookFeedback" in row or text.startswith("Stop hook feedback"):
                self._continued = True
                yield _placed(Prompt(text, "hook"), row)
        elif text.startswith("<bash-input>"):
            yield _placed(OwnCommand(), row)
        elif text and not results and not text.startswith(_NOT_TYPED):
            self._continued = False
            yield _placed(_prompt(text, row), row)


def _set_purpose(call: ToolCall) -> None:
    tool = call.event.tool
    if tool == HANDBACK:
        call.purpose, call.report = "report", str(call.event.input.get("message", ""))
    elif tool in _TASK_READERS:
        call.purpose = "read_task"
    elif tool in _LOOKING_TOOLS:
        call.purpose = "look"


def _prompt(text: str, row: Row) -> Prompt:
    if text.startswith(NOTIFICATION) or _table(row.get("origin")).get("kind") == "task-notification":
        call_id = text.partition("<tool-use-id>")[2].partition("<")[0]
        status = re.search(r"<summary>Background command [^<]*exit code (\d{1,10})\)?</summary>", text)
        return TaskEnd(text, call_id, int(status[1]) if status else None)
    return Prompt(text, "brief" if row.get("isSidechain") else "person")


def _result(call: ToolCall, block: Row, row: Row) -> ToolResult:
    details = _table(row.get("toolUseResult"))
    # The parent's copy of a subagent's report is framed and indented; the one in the details is clean.
    report = details.get("content") if call.event.kind == "agent" else None
    output = flattened(report or block.get("content"))
    outcome = "returned"
    if block.get("is_error"):
        outcome = "denied" if "toolDenialKind" in row or output.startswith(DENIALS) else "failed"
    result = ToolResult(call, output, outcome, details)
    result.created_file = call.event.kind == "write" and output.startswith("File created")
    if call.event.kind == "shell":
        _read_shell_result(result)
    elif call.event.kind == "agent" and output.startswith("Async agent launched"):
        result.task = str(details.get("agentId") or call.event.call_id)
    return result


def _read_shell_result(result: ToolResult) -> None:
    """A subagent's transcript has no details, so the client's wording is read too."""
    start, details = result.output[:1000], result.details
    if result.outcome == "failed":
        status = re.match(r"(?:Error: )?Exit code (\d{1,10})", start)
        result.status = int(status[1]) if status else None
        result.is_cut = "characters truncated]" in result.output
    elif result.outcome == "returned":
        task = re.match(r"Command [^\n]*background[^\n]*?\bID: (\w+)", start)
        asked = result.call.event.call_id if result.call.event.input.get("run_in_background") else ""
        result.task = str(details.get("backgroundTaskId") or (task[1] if task else asked))
        result.status = None if details.get("interrupted") or details.get("returnCodeInterpretation") else 0
        saved = re.match(r"<persisted-output>\s[^\n]*saved to: ([^\n]+)", start)
        result.saved_output = str(details.get("persistedOutputPath") or (saved[1] if saved else ""))
        result.is_cut = bool(result.saved_output)


def _placed(record: Record, row: Row, identifier: str = "") -> Record:
    record.conversation = str(row.get("sessionId", ""))
    record.agent = str(row.get("agentId") or "sidechain") if row.get("isSidechain") else ""
    record.cwd, record.at = str(row.get("cwd", "")), str(row.get("timestamp", ""))
    record.id = f"{row['uuid']} {identifier}" if row.get("uuid") else ""
    return record


def _table(value: object) -> Row:
    return value if isinstance(value, dict) else {}


def _blocks(row: Row) -> list[Row]:
    content = _table(row.get("message")).get("content")
    if isinstance(content, list):
        return [_table(block) for block in content]
    return [{"type": "text", "text": content}] if isinstance(content, str) else []


def _text(blocks: list[Row]) -> str:
    return flattened([block for block in blocks if block.get("type") == "text"])
