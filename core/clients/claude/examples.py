"""The payloads that Claude Code would send for our events, and what it would make of an answer."""

import json

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.claude.protocol import KINDS, TOOLS, Fields

_NAMES = {kind: name for name, kind in KINDS.items()} | {"stop": "Stop"}


def payload_of(event: Event) -> Fields:
    payload: Fields = {"hook_event_name": _NAMES[event.on], "cwd": event.cwd}
    if event.on == "prompt":
        return payload | {"prompt": event.text}
    if event.on == "stop":
        return payload | {"last_assistant_message": event.text, "stop_hook_active": False}
    payload |= {"tool_name": event.tool, "tool_input": _tool_input(event), "tool_use_id": event.call_id}
    if event.on == "after_tool":
        payload["tool_response"] = {"stdout": event.text} if event.kind == "shell" else event.text
    elif event.on == "tool_failed":
        payload["error"] = event.text
    return payload


def _tool_input(event: Event) -> Fields:
    _, text_field = TOOLS.get(event.tool, ("", "text"))
    fields = {"file_path": event.path, text_field: event.call_text, "old_string": event.old_text}
    if event.kind == "read":
        fields[text_field] = event.path or event.call_text
    return {name: value for name, value in fields.items() if value} | event.input


def denial_of(event: Event) -> Fields:
    """What follows when someone else denies that call."""
    ended = {"tool_name": event.tool, "tool_use_id": event.call_id, "tool_response": "PreToolUse: denied"}
    return {"hook_event_name": _NAMES["calls_ended"], "cwd": event.cwd, "tool_calls": [ended]}


def effect_of(answer: bytes) -> tuple[bool, str]:
    """Whether the call is denied, and what the model reads."""
    try:
        specific = json.loads(answer)["hookSpecificOutput"]
    except (ValueError, KeyError):
        return False, ""
    denied = specific.get("permissionDecision") == "deny"
    return denied, specific.get("permissionDecisionReason" if denied else "additionalContext", "")
