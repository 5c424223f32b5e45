"""Cursor, from its documentation. It has never been run with this hook."""

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.base.storage import parse_json
from lessonloop.core.clients.client import TIMEOUT_SECONDS, Call
from lessonloop.core.clients.cursor.tools import TOOLS
from lessonloop.core.clients.protocol import NEXT_CALL, CommonClient, Result
from lessonloop.core.clients.tools import Fields, first_string, flattened, string, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_ANSWER = "answer"
"""The key of our words about an answer, which wait for the `stop` that follows it."""


class Cursor(CommonClient):
    name = "cursor"
    title = "Cursor"
    folder_variable = "LESSONLOOP_CURSOR_FOLDER"
    """Ours, since Cursor has none."""
    folder_name = ".cursor"
    has_transcripts = False
    tools = TOOLS
    hook_events = {
        "sessionStart": "session_start",
        "beforeSubmitPrompt": "prompt",
        "preToolUse": "before_tool",
        "postToolUse": "after_tool",
        "postToolUseFailure": "tool_failed",
        "afterAgentResponse": "stop",
        "stop": "turn_ended",
        "subagentStop": "stop",
        "preCompact": "compaction",
    }
    required_settings = {"version": 1}
    groups_entries = False
    entry_fields = {"timeout": TIMEOUT_SECONDS}
    after_install = "Restart Cursor. This follows its documentation, and has never been run with it."
    rules_heading = "---\nalwaysApply: true\n---\n"
    holds_notes_before_tool = True

    def read_call(self, payload: Fields) -> Call | None:
        call, name = super().read_call(payload), payload.get("hook_event_name")
        if call is None:
            return None
        if name in ("beforeSubmitPrompt", "postToolUseFailure"):
            call.hold_as = NEXT_CALL
        elif name == "afterAgentResponse":
            call.hold_as = _ANSWER
        elif name == "stop":
            call.releases = (_ANSWER,)
        if payload.get("failure_type") == "permission_denied" and call.event:
            call.kind, call.ended, call.event = "calls_ended", {call.event.call_id: True}, None
        return call

    def read_origin(self, call: Call) -> None:
        payload = call.payload
        call.session = first_string(payload, ("parent_conversation_id", "conversation_id", "session_id"))
        if payload["hook_event_name"] == "subagentStop":
            call.agent = first_string(payload, ("subagent_id", "subagent_type")) or "unknown"
        roots = payload.get("workspace_roots")
        root = string(roots[0]) if isinstance(roots, list) and roots else ""
        # On Windows a root may be written as /c:/work.
        call.start_folder = root[1:] if root[2:3] == ":" else root
        call.folder = string(payload.get("cwd")) or call.start_folder

    def read_report(self, call: Call) -> str:
        return first_string(call.payload, ("text", "summary"))

    def read_result(self, call: Call, event: Event) -> Result:
        if call.kind == "tool_failed":
            return Result(string(call.payload.get("error_message")))
        output = call.payload.get("tool_output")
        if isinstance(output, str) and output.startswith("{"):
            try:
                output = parse_json(output.encode(errors="replace"))
            except (ValueError, RecursionError):
                return Result(string(output))
        fields = table(output)
        if "exitCode" not in fields:
            return Result(flattened(output))
        return Result(
            flattened([fields.get(name) for name in ("output", "stdout", "stderr")]), fields["exitCode"]
        )

    def denying(self, call: Call, reason: str) -> Fields:
        return {"permission": "deny", "agent_message": reason, "user_message": reason}

    def adding(self, call: Call, note: str, new_input: Fields | None) -> Fields:
        return {"updated_input": new_input} if new_input else {"additional_context": note}

    def sending_back(self, call: Call, reason: str, *, is_denial: bool) -> Fields:
        """Only once in a row, and never after the person has stopped the agent."""
        may_go_on = call.payload.get("status", "completed") == "completed" and not call.payload.get(
            "loop_count"
        )
        return {"followup_message": reason} if may_go_on else {}

    def report_fields(self, report: str) -> Fields:
        return {"text": report}

    def result_fields(self, event: Event, result: Result) -> Fields:
        import json

        if result.has_failed and not result.status:
            return {"hook_event_name": "postToolUseFailure", "error_message": result.output}
        output = (
            {"exitCode": result.status, "stdout": result.output}
            if event.kind == "shell"
            else {"": result.output}
        )
        return {"tool_output": json.dumps(output)}

    def denial_of(self, event: Event) -> Fields | None:
        payload = self.payload_of(event)
        return payload and payload | {
            "hook_event_name": "postToolUseFailure",
            "failure_type": "permission_denied",
        }

    def release_of(self, event: Event) -> Fields | None:
        if event.on == "stop":
            return {"hook_event_name": "stop", "status": "completed", "loop_count": 0}
        return super().release_of(event)

    def rules_files(self, project: "Path | None") -> "list[Path]":
        """The user's own rules are in its settings, and in no file."""
        return [project / self.folder_name / "rules/lessonloop.mdc"] if project else []


CLIENT = Cursor()
