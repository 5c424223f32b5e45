"""Reading Claude Code's transcripts."""

import os
import re

from lessonloop.core.clients.claude.tools import HANDBACK, NOTIFICATION, tool_event
from lessonloop.core.clients.lines import Row
from lessonloop.core.clients.records import (
    Compaction,
    Instructions,
    OwnCommand,
    Record,
    TaskEnd,
    ToolCall,
    ToolResult,
)
from lessonloop.core.clients.tools import flattened, string, table, tables
from lessonloop.core.clients.transcript import Transcript, between, files_under, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from lessonloop.core.clients.bulk import Shape

_INTERRUPTED = "[Request interrupted"
_NOT_TYPED = ("<command-", "<local-command-", "<bash-", "Operation stopped by hook", _INTERRUPTED)
_ADDED_TO_A_PROMPT = r"(?s)\A(?:\s*<(system-reminder|ide_\w+)>.*?(?:</\1>|\Z))+\s*"
_PLAN = "Implement the following plan:"
_SKILL = "Base directory for this skill: "

_BY_THE_PERSON = ("The user doesn't want to ", "Permission for this tool use was denied")
_BY_A_HOOK = ("PreToolUse:", "Hook PreToolUse:")
_BY_A_PERMISSION = ("Permission to use ", "Permission for this ", "Claude requested permissions to ")
_CANCELLED = ("Sibling tool call errored", "Cancelled: ", "Interrupted by user", _INTERRUPTED)
_SLIPS = (
    "File has not been read yet",
    "File has been modified since read",
    "File has been unexpectedly modified",
    "String to replace not found",
    "No changes to make",
    "InputValidationError",
    "File content (",
)
_QUESTIONS = ("ExitPlanMode", "EnterPlanMode", "AskUserQuestion")
"""To say no to one of these is an answer, not a refusal."""
_LOOKING_TOOLS = (
    *("Glob", "Grep", "LS", "LSP", "WebFetch", "WebSearch", "ToolSearch", "TodoWrite"),
    *("TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "TaskStop", "KillShell", *_QUESTIONS),
)

_BLOCK: "Shape" = (
    "type",
    "text",
    "id",
    "name",
    "input",
    "tool_use_id",
    "is_error",
    ("content", ("type", "text")),
)
_DETAILS: "Shape" = (
    *("agentId", "backgroundTaskId", "interrupted", "returnCodeInterpretation", "persistedOutputPath"),
    ("content", ("type", "text")),
)
_MESSAGE: "Shape" = (
    *("type", "uuid", "timestamp", "isMeta", "isCompactSummary", "isApiErrorMessage", "toolDenialKind"),
    ("message", ("id", "model", "stop_reason", ("content", _BLOCK))),
    ("toolUseResult", _DETAILS),
)


class ClaudeTranscript(Transcript):
    client = "claude"
    purposes = {
        **dict.fromkeys(_LOOKING_TOOLS, "look"),
        **dict.fromkeys(("TaskOutput", "BashOutput"), "read_task"),
        HANDBACK: "report",
    }
    shape = (
        *_MESSAGE,
        *("sessionId", "cwd", "isSidechain", "agentId", "origin", "hookFeedback"),
        ("attachment", ("type", "prompt", "path", "content")),
        ("data", ("agentId", ("message", _MESSAGE))),
    )

    def __init__(self, path: "str | os.PathLike[str]", offset: int = 0) -> None:
        super().__init__(path, offset)
        self._subagents: dict[str, ClaudeTranscript] = {}
        self._reply: object = None
        """The id of the model's reply that `said` belongs to. Each of its blocks has a row."""
        self._invoked = ""
        """The file of the slash command or skill whose text comes next."""

    @staticmethod
    def recognizes(row: Row) -> bool:
        kind = row.get("type")
        if kind in ("user", "assistant"):
            return "message" in row
        return kind in ("summary", "file-history-snapshot") or (kind is not None and "sessionId" in row)

    @staticmethod
    def own_files(folder: str) -> list[str]:
        return _transcripts_under(os.path.join(folder, "projects"))

    @staticmethod
    def files_beside(path: str) -> list[str]:
        return _transcripts_under(os.path.join(os.path.splitext(path)[0], "subagents"))

    def read(self, row: Row) -> "Iterable[Record]":
        kind = row.get("type")
        if kind == "progress":
            return self._progress(row)
        if kind == "assistant":
            return self._assistant(row)
        if kind == "user":
            return self._user(row)
        return self._attachment(row) if kind == "attachment" else ()

    def _enter(self, row: Row) -> str:
        """Gives the row's id."""
        get = row.get
        self.conversation = f"{get('sessionId') or ''}"
        self.agent = f"{get('agentId') or 'sidechain'}" if get("isSidechain") else ""
        self.cwd = f"{get('cwd') or ''}"
        self.at = f"{get('timestamp') or ''}"
        return f"{get('uuid') or ''}"

    def _progress(self, row: Row) -> "Iterable[Record]":
        """Older versions keep a subagent's rows in its parent's file, each inside a row of progress."""
        data = row.get("data")
        if not isinstance(data, dict) or not isinstance(inner := data.get("message"), dict):
            return ()
        agent = string(data.get("agentId")) or "sidechain"
        if agent not in self._subagents:
            self._subagents[agent] = ClaudeTranscript(self.lines.path)
        place = {"sessionId": row.get("sessionId"), "cwd": row.get("cwd"), "timestamp": row.get("timestamp")}
        return self._subagents[agent].read({**place, **inner, "isSidechain": True, "agentId": agent})

    def _attachment(self, row: Row) -> "Iterator[Record]":
        attachment = table(row.get("attachment"))
        kind = attachment.get("type")
        if kind == "queued_command":
            identifier, continued = self._enter(row), self.is_continued
            yield self._prompt(flattened(attachment.get("prompt")), row, identifier)
            self.is_continued = continued
        elif kind == "nested_memory":
            loaded = table(attachment.get("content"))
            text = string(loaded.get("rawContent") or loaded.get("content"))
            yield self.placed(Instructions(string(attachment.get("path")), text), self._enter(row))

    def _assistant(self, row: Row) -> "Iterator[Record]":
        message = table(row.get("message"))
        if row.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        if self.said and self._reply != message.get("id"):
            yield from self.answer()
        blocks, said = _blocks(message), []
        for block in blocks:
            kind = block.get("type")
            if kind == "tool_use":
                yield self._call(block, self._enter(row))
            elif kind == "text" and (text := string(block.get("text"))):
                said.append(text)
        if said and message.get("stop_reason") != "tool_use" and blocks[-1].get("type") != "tool_use":
            self.say("\n".join([self.said.text, *said] if self.said else said), self._enter(row))
            self._reply = message.get("id")

    def _call(self, block: Row, identifier: str) -> ToolCall:
        call_id, tool = string(block.get("id")), string(block.get("name"))
        event = tool_event(tool, block.get("input"), cwd=self.cwd, call_id=call_id)
        self._invoked = _command_file(string(event.input.get("skill"))) if tool == "Skill" else ""
        call = self.call(event, identifier and f"{identifier} {call_id}")
        if tool == HANDBACK:
            call.report = string(event.input.get("message"))
        return call

    def _user(self, row: Row) -> "Iterator[Record]":
        content, identifier, has_results = table(row.get("message")).get("content"), self._enter(row), False
        for block in tables(content):
            if block.get("type") == "tool_result":
                self.said, has_results = None, True
                if waiting := self.waiting.get(string(block.get("tool_use_id"))):
                    yield self.ended(_result(waiting[0], block, row))
        if has_results:
            return
        text = _text(content).lstrip()
        if text.startswith(_INTERRUPTED):
            self.interrupt()
        yield from self.answer()
        if row.get("isCompactSummary"):
            yield self.placed(Compaction(), identifier)
        elif row.get("isMeta"):
            yield from self._loaded(text, row, identifier)
        elif text.startswith("<bash-input>"):
            yield self.placed(OwnCommand(), identifier)
        elif text.startswith("<command-message>"):
            # The client's own commands, such as /clear, begin with <command-name>.
            name = between(text, "command-name")
            self._invoked = _command_file(name.lstrip("/"))
            yield self.prompt(f"{name} {between(text, 'command-args')}".strip(), identifier, "command")
        elif (text := re.sub(_ADDED_TO_A_PROMPT, "", text)) and not text.startswith(_NOT_TYPED):
            self._invoked = ""
            yield self._prompt(text, row, identifier)

    def _loaded(self, text: str, row: Row, identifier: str) -> "Iterator[Record]":
        if "hookFeedback" in row or text.startswith("Stop hook feedback"):
            yield self.prompt(text, identifier, "hook")
        elif text.startswith(_SKILL):
            folder, _, body = text.removeprefix(_SKILL).partition("\n")
            yield self.placed(Instructions(f"{folder.strip()}/SKILL.md", body.lstrip("\n")), identifier)
        elif self._invoked and not text.startswith("<"):
            yield self.placed(Instructions(self._invoked, text), identifier)
        self._invoked = ""

    def _prompt(self, text: str, row: Row, identifier: str) -> Record:
        if not text.startswith(NOTIFICATION) and table(row.get("origin")).get("kind") != "task-notification":
            return self.prompt(text, identifier, "command" if text.startswith(_PLAN) else "person")
        self.is_continued = False
        status = re.search(r"<summary>Background command [^<]*exit code (\d{1,10})\)?</summary>", text)
        end = TaskEnd(text, between(text, "tool-use-id"), int(status[1]) if status else None)
        return self.placed(end, identifier)


def _transcripts_under(folder: str) -> list[str]:
    # A workflow keeps a journal beside the transcripts of its subagents.
    return [path for path in files_under(folder, ".jsonl") if not path.endswith(os.sep + "journal.jsonl")]


def _command_file(name: str) -> str:
    return f".claude/commands/{name.replace(':', '/')}.md"


def _blocks(message: Row) -> list[Row]:
    content = message.get("content")
    return [{"type": "text", "text": content}] if isinstance(content, str) else tables(content)


def _text(content: object) -> str:
    return content if isinstance(content, str) else "\n".join(filter(None, texts(content)))


def _result(call: ToolCall, block: Row, row: Row) -> ToolResult:
    details, kind = table(row.get("toolUseResult")), call.event.kind
    # The parent's copy of a subagent's report is framed and indented; the one in the details is clean.
    output = _text((kind == "agent" and details.get("content")) or block.get("content"))
    result = ToolResult(call, output)
    if block.get("is_error"):
        _read_error(result, string(row.get("toolDenialKind")))
    elif kind == "shell":
        _read_returned_command(result, details)
    elif kind == "write":
        result.created_file = output.startswith("File created")
    elif kind == "agent" and output.startswith("Async agent launched"):
        result.task = str(details.get("agentId") or call.event.call_id)
    return result


def _read_error(result: ToolResult, denial: str) -> None:
    text = result.output = result.output.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    result.outcome = "failed"
    if text.startswith(_BY_THE_PERSON) or denial == "user-rejected":
        reason = text.partition("user said:\n")[2].partition("\n\nNote: The user's next message")[0]
        result.refuse("person", reason)
        if result.call.event.tool in _QUESTIONS:
            result.outcome, result.refused_by = "cancelled", ""
            result.reason = "" if reason.startswith("The user wants to clarify") else result.reason
    elif text.startswith(_BY_A_HOOK):
        result.refuse("hook", re.sub(r"(?s)\A.{0,200}?hook error: (?:\[.{0,500}?\]: )?", "", text))
    elif text.startswith(_CANCELLED) or denial.endswith("unavailable"):
        result.outcome = "cancelled"
    elif text.startswith(_BY_A_PERMISSION) or denial:
        result.refuse("permission", text.partition("Reason: ")[2].partition("\n")[0])
    elif result.call.event.kind == "shell" and (
        status := re.match(r"(?:Error: )?Exit code (\d{1,10})\n?", text)
    ):
        result.heading, result.output, result.status = status[0], text[status.end() :], int(status[1])
        result.is_cut = "characters truncated]" in text
        if result.output.startswith(_INTERRUPTED):
            result.outcome = "cancelled"
    else:
        result.is_slip = text.startswith(_SLIPS) or "matches of the string to replace" in text[:60]


def _read_returned_command(result: ToolResult, details: Row) -> None:
    """A subagent's transcript has no details, so the client's wording is read too."""
    output, event = result.output, result.call.event
    task = output.startswith("Command ") and re.match(r"[^\n]*background[^\n]*?\bID: (\w+)", output[:1000])
    asked = event.call_id if event.input.get("run_in_background") or event.tool == "Monitor" else ""
    result.task = str(details.get("backgroundTaskId") or (task[1] if task else asked))
    result.status = None if details.get("interrupted") or details.get("returnCodeInterpretation") else 0
    saved = output.startswith("<persisted-output>") and re.search(r"saved to: ([^\n]+)", output[:1000])
    result.saved_output = str(details.get("persistedOutputPath") or (saved[1] if saved else ""))
    result.is_cut = bool(result.saved_output)


READER = ClaudeTranscript
