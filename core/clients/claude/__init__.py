"""Claude Code."""

import os

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.base.storage import files_in, read_end
from lessonloop.core.clients.claude.tools import HANDBACK, NOTIFICATION, TOOLS
from lessonloop.core.clients.client import Call, Obstacle
from lessonloop.core.clients.protocol import CommonClient, Result, nested
from lessonloop.core.clients.tools import Fields, flattened, string, table, tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_RULES_FILE = "rules/lessonloop.md"
_DENIALS = (
    "PreToolUse:",
    "Permission to use ",
    "Permission for this ",
    "Claude requested permissions to ",
    "The user doesn't want to proceed",
)


class ClaudeCode(CommonClient):
    name = "claude"
    title = "Claude Code"
    is_default = True
    folder_variable = "CLAUDE_CONFIG_DIR"
    folder_name = ".claude"
    tools = TOOLS
    hook_events = {
        "SessionStart": "session_start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PostToolUseFailure": "tool_failed",
        "PostToolBatch": "calls_ended",
        "Stop": "stop",
        "SubagentStart": "subagent_start",
        "SubagentStop": "stop",
        "PreCompact": "compaction",
    }
    settings_name = "settings.json"
    off_switch = ("disableAllHooks", True)
    switch_files = ("settings.json",)
    project_switch_files = (".claude/settings.json", ".claude/settings.local.json")
    instruction_names = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")

    def read_call(self, payload: Fields) -> Call | None:
        call = super().read_call(payload)
        if call is None:
            return None
        if call.kind == "prompt" and string(payload.get("prompt")).lstrip().startswith(NOTIFICATION):
            _read_notification(call, payload["prompt"])
        elif call.kind == "stop":
            call.is_waiting = _is_waiting(call)
        elif call.kind == "calls_ended":
            call.ended = {
                string(each.get("tool_use_id")): flattened(each.get("tool_response")).startswith(_DENIALS)
                for each in tables(payload.get("tool_calls"))
            }
        return call

    def kind_of(self, payload: Fields) -> str:
        name = payload.get("hook_event_name")
        if name == "SubagentStop" and _is_internal(payload):
            return ""
        # Any other subagent comes from a call whose brief we have seen.
        if name == "SubagentStart" and not _is_of_a_workflow(payload):
            return ""
        return "compaction" if name == "PostCompact" else super().kind_of(payload)

    def read_origin(self, call: Call) -> None:
        super().read_origin(call)
        if call.agent and call.transcript and "agent_transcript_path" not in call.payload:
            call.transcript = os.path.join(_subagents_folder(call.payload), f"agent-{call.agent}.jsonl")

    def read_result(self, call: Call, event: Event) -> Result:
        response = call.payload.get("tool_response")
        if call.payload.get("error") or not (event.kind and isinstance(response, dict)):
            return super().read_result(call, event)
        if event.kind == "shell":
            saved = read_end(string(response.get("persistedOutputPath")))
            return Result(flattened([response.get("stdout"), response.get("stderr"), saved]))
        if event.kind == "read":
            return Result(string(table(response.get("file")).get("content")))
        has_content = event.kind == "agent" or "content" in response
        return Result(flattened(response.get("content" if has_content else "newString")))

    def read_subagent_report(self, call: Call, event: Event) -> None:
        if event.kind == "agent":
            agent = string(table(call.payload.get("tool_response")).get("agentId"))
            call.report, call.reporter = event.text, agent or "unknown"
        elif event.tool == HANDBACK:
            call.report, call.reporter = string(event.input.get("message")), call.agent or "unknown"

    def sending_back(self, call: Call, reason: str, *, is_denial: bool) -> Fields:
        """A note forces another turn too, and is not shown as an error."""
        if is_denial:
            return super().sending_back(call, reason, is_denial=is_denial)
        return nested(call, additionalContext=reason)

    def result_fields(self, event: Event, result: Result) -> Fields:
        if result.has_failed:
            return self.failure_fields(Result(event.text))
        return {"tool_response": {"stdout": result.output} if event.kind == "shell" else result.output}

    def denial_of(self, event: Event) -> Fields:
        ended = {"tool_name": event.tool, "tool_use_id": event.call_id, "tool_response": "PreToolUse: denied"}
        return {"hook_event_name": self.event_name("calls_ended"), "cwd": event.cwd, "tool_calls": [ended]}

    def own_obstacles(self, last_heard: float) -> list[Obstacle]:
        from lessonloop.core.clients.claude.settings import rejections

        return rejections(self.settings_file())

    def rules_files(self, project: "Path | None") -> "list[Path]":
        return [project / self.folder_name / _RULES_FILE if project else self.path(_RULES_FILE)]

    def notes_folder(self, project: "Path") -> "Path":
        from lessonloop.core.clients.claude.notes import notes_folder

        return notes_folder(self.path("projects"), project)

    def memory_folder(self, project: "Path") -> "Path":
        from lessonloop.core.clients.claude.notes import memory_folder

        settings = [project / name for name in reversed(self.project_switch_files)]
        return memory_folder(self.path("projects"), project, [*settings, self.settings_file()])


def _read_notification(call: Call, prompt: str) -> None:
    call.kind, call.event = "task_ended", None
    result = prompt.partition("<result>")[2].partition("</result>")[0]
    call.report = result.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    call.reporter = prompt.partition("<task-id>")[2].partition("</task-id>")[0] or "unknown"


def _is_waiting(call: Call) -> bool | None:
    """A subagent finds itself among the background tasks."""
    if "background_tasks" not in call.payload:
        return None
    others = [task for task in tables(call.payload["background_tasks"]) if task.get("id") != call.agent]
    running = any(task.get("status") not in ("completed", "failed", "killed") for task in others)
    return running or bool(call.payload.get("session_crons"))


def _is_internal(payload: Fields) -> bool:
    """The client's own helpers, such as the one that compacts, end as subagents do."""
    is_summary = (
        string(payload.get("last_assistant_message")).lstrip().startswith(("<summary>", "<analysis>"))
    )
    return payload.get("agent_type") == "" or is_summary


def _subagents_folder(payload: Fields) -> str:
    return os.path.join(os.path.splitext(string(payload.get("transcript_path")))[0], "subagents")


def _is_of_a_workflow(payload: Fields) -> bool:
    """A workflow may give its subagent any type. Then only the journal of its run tells."""
    if payload.get("agent_type") == "workflow-subagent":
        return True
    runs = files_in(os.path.join(_subagents_folder(payload), "workflows"))
    started = f'"agentId":"{string(payload.get("agent_id"))}"'
    return any(started in read_end(os.path.join(run, "journal.jsonl"), 2**20) for run in runs)


CLIENT = ClaudeCode()
