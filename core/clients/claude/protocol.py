"""Claude Code's hook protocol. This module loads on every tool call, so it imports next to nothing."""

import os

from lessonloop.catalog.triggers.event import TOOL_EVENTS, Event
from lessonloop.core.base.storage import read_end
from lessonloop.core.clients.client import Call, HookAnswer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Fields = dict[str, "Any"]

KINDS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "tool_failed",
    "PostToolBatch": "calls_ended",
    "SubagentStop": "stop",
    "Stop": "stop",
    "PreCompact": "compaction",
}
"""The events that we are installed for, and the kind of call that each is."""

TOOLS = {
    "Bash": ("shell", "command"),
    "PowerShell": ("shell", "command"),
    "Read": ("read", "file_path"),
    "NotebookRead": ("read", "notebook_path"),
    "Write": ("write", "content"),
    "Edit": ("write", "new_string"),
    "MultiEdit": ("write", "new_string"),
    "NotebookEdit": ("write", "new_source"),
    "Agent": ("agent", "prompt"),
    "Task": ("agent", "prompt"),
}
"""Each tool's kind, and the field of its input that holds the text."""


NOTIFICATION = "<task-notification>"
HANDBACK = "SubagentHandback"
DENIALS = (
    "PreToolUse:",
    "Permission to use ",
    "Permission for this ",
    "Claude requested permissions to ",
    "The user doesn't want to proceed",
)
_DEEPEST = 20


def tool_event(
    tool: str,
    tool_input: object,
    on: str = "before_tool",
    output: str = "",
    *,
    cwd: str = "",
    call_id: str = "",
) -> Event:
    """A tool call, from a payload or a transcript. After the call, `output` is its result or error."""
    fields = _table(tool_input)
    kind, field = TOOLS.get(tool, ("", ""))
    edits = [_table(edit) for edit in _list(fields.get("edits"))] or [fields]
    text = "\n".join(_text(edit, field) for edit in edits) if kind else flattened(fields)
    return Event(
        on,
        kind=kind,
        tool=tool,
        text=text if on == "before_tool" else output,
        call_text=text,
        old_text="\n".join(_text(edit, "old_string") for edit in edits),
        path=_text(fields, "file_path") or _text(fields, "notebook_path") or _text(fields, "path"),
        input=fields,
        cwd=cwd,
        call_id=call_id,
        powershell=tool == "PowerShell",
    )


def flattened(value: object, depth: int = 0) -> str:
    """All the values in a piece of JSON, one a line. Of a content block, only its text."""
    if isinstance(value, dict):
        value = value["text"] if value.get("type") == "text" and "text" in value else list(value.values())
    if isinstance(value, list):
        return "\n".join(filter(None, (flattened(each, depth + 1) for each in value if depth < _DEEPEST)))
    return "" if value is None else str(value)


def read_call(payload: Fields) -> Call | None:
    """None for what is of no concern to us."""
    name = _text(payload, "hook_event_name")
    compacted = name == "PostCompact" or (name == "SessionStart" and payload.get("source") == "compact")
    kind = "compaction" if compacted else KINDS.get(name)
    if kind is None or _is_internal(name, payload):
        return None
    call = Call(kind, payload)
    call.session, call.agent = _text(payload, "session_id"), _text(payload, "agent_id")
    call.folder = _text(payload, "cwd") or os.environ.get("CLAUDE_PROJECT_DIR", "")
    call.transcript = _text(payload, "agent_transcript_path") or _text(payload, "transcript_path")
    if call.agent and call.transcript and "agent_transcript_path" not in payload:
        folder = os.path.join(os.path.splitext(call.transcript)[0], "subagents")
        call.transcript = os.path.join(folder, f"agent-{call.agent}.jsonl")
    if kind in TOOL_EVENTS:
        _read_tool_call(call, payload)
    elif kind == "prompt":
        _read_prompt(call, _text(payload, "prompt"))
    elif kind == "stop":
        call.report, call.reporter = _text(payload, "last_assistant_message"), call.agent
        continued = bool(payload.get("stop_hook_active"))
        call.event = Event(kind, text=call.report, cwd=call.folder, continued=continued)
        call.is_waiting, call.is_planning = _is_waiting(call), payload.get("permission_mode") == "plan"
    elif kind == "calls_ended":
        call.ended = {
            _text(each, "tool_use_id"): flattened(each.get("tool_response")).startswith(DENIALS)
            for each in map(_table, _list(payload.get("tool_calls")))
        }
    return call


def _is_waiting(call: Call) -> bool | None:
    """A subagent finds itself among the background tasks."""
    if "background_tasks" not in call.payload:
        return None
    tasks = [_table(task) for task in _list(call.payload["background_tasks"])]
    others = [task for task in tasks if task.get("id") != call.agent]
    running = any(task.get("status") not in ("completed", "failed", "killed") for task in others)
    return running or bool(call.payload.get("session_crons"))


def _is_internal(name: str, payload: Fields) -> bool:
    """The client's own helpers, such as the one that compacts, end as subagents do."""
    is_summary = _text(payload, "last_assistant_message").lstrip().startswith(("<summary>", "<analysis>"))
    return name == "SubagentStop" and (payload.get("agent_type") == "" or is_summary)


def _read_tool_call(call: Call, payload: Fields) -> None:
    tool, response = _text(payload, "tool_name"), payload.get("tool_response")
    output = _text(payload, "error") or _output(TOOLS.get(tool, ("",))[0], response)
    call.event = event = tool_event(
        tool,
        payload.get("tool_input"),
        call.kind,
        output,
        cwd=call.folder,
        call_id=_text(payload, "tool_use_id"),
    )
    if event.kind == "agent" and call.kind == "before_tool":
        call.brief = event.text
    elif event.kind == "agent" and call.kind == "after_tool":
        call.report, call.reporter = output, _text(_table(response), "agentId") or "unknown"
    elif tool == HANDBACK and call.kind == "after_tool":
        call.report, call.reporter = _text(event.input, "message"), call.agent or "unknown"


def _output(kind: str, response: object) -> str:
    if not (kind and isinstance(response, dict)):
        return flattened(response)
    if kind == "shell":
        return flattened(
            [response.get("stdout"), response.get("stderr"), read_end(_text(response, "persistedOutputPath"))]
        )
    if kind == "read":
        return _text(_table(response.get("file")), "content")
    return flattened(response.get("content" if kind == "agent" or "content" in response else "newString"))


def _read_prompt(call: Call, prompt: str) -> None:
    if not prompt.lstrip().startswith(NOTIFICATION):
        call.event = Event("prompt", text=prompt, cwd=call.folder)
        return
    call.kind = "task_ended"
    result = prompt.partition("<result>")[2].partition("</result>")[0]
    call.report = result.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    call.reporter = prompt.partition("<task-id>")[2].partition("</task-id>")[0] or "unknown"


def write_answer(call: Call, answer: HookAnswer) -> bytes:
    """Nothing at all when there is nothing to say. The client drops JSON that has any text before it."""
    if not (answer.denials or answer.notes or answer.brief):
        return b""
    import json

    if answer.denials and call.kind == "stop":
        return json.dumps({"decision": "block", "reason": "\n".join(answer.denials + answer.notes)}).encode()
    specific: Fields = {"hookEventName": call.payload["hook_event_name"]}
    said = "\n".join(answer.denials + answer.notes)
    if answer.denials and call.kind == "before_tool":
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": said}
    else:
        if said:
            specific["additionalContext"] = said
        if answer.brief:
            specific["updatedInput"] = {**call.payload["tool_input"], "prompt": answer.brief}
    return json.dumps({"hookSpecificOutput": specific}).encode()


def _table(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> "list[Any]":
    return value if isinstance(value, list) else []


def _text(fields: Fields, name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""
