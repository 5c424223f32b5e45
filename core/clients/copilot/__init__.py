"""GitHub Copilot CLI. VS Code's agent runs the same file of hooks."""

import os
import time

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.client import TIMEOUT_SECONDS, Call
from lessonloop.core.clients.copilot.tools import TOOLS, tool_event
from lessonloop.core.clients.protocol import CommonClient, Result, nested, number_after
from lessonloop.core.clients.tools import Fields, string, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_STATUS = " with exit code "
_LAG_SECONDS = 2.0
_PAUSE_SECONDS = 0.02


class Copilot(CommonClient):
    name = "copilot"
    title = "Copilot CLI"
    folder_variable = "COPILOT_HOME"
    folder_name = ".copilot"
    tools = TOOLS
    hook_events = {
        "SessionStart": "session_start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PostToolUseFailure": "tool_failed",
        "Stop": "stop",
        "SubagentStop": "stop",
        "PreCompact": "compaction",
    }
    settings_name = "hooks/lessonloop.json"
    required_settings = {"version": 1}
    entry_fields = {"type": "command", "timeoutSec": TIMEOUT_SECONDS}
    off_switch = ("disableAllHooks", True)
    switch_files = (settings_name,)
    project_switch_files = (
        *(".claude/settings.json", ".claude/settings.local.json"),
        *(".github/copilot/settings.json", ".github/copilot/settings.local.json"),
    )

    def tool_event(self, tool: str, tool_input: object, cwd: str = "") -> Event:
        return tool_event(tool, tool_input, cwd=cwd)

    def kind_of(self, payload: Fields) -> str:
        """A subagent's end comes twice, and only SubagentStop has its report."""
        is_repeat = payload.get("hook_event_name") == "Stop" and payload.get("agent_id")
        return "" if is_repeat else super().kind_of(payload)

    def read_origin(self, call: Call) -> None:
        """A subagent has a session id of its own."""
        super().read_origin(call)
        call.session = (
            string(call.payload.get("parent_agent_id") or call.payload.get("sessionId")) or call.session
        )

    def read_report(self, call: Call) -> str:
        """The main agent's is only in the transcript, which is written a moment late."""
        from lessonloop.core.clients.tails import last_row

        if os.path.isfile(call.transcript) or (call.transcript and not call.agent):
            _wait_for_stop(call.transcript, "subagentStop" if call.agent else "agentStop")
        if report := super().read_report(call):
            return report
        row = last_row(call.transcript, '"type":"assistant.message"', '"type":"user.message"')
        is_own = row.get("type") == "assistant.message" and string(row.get("agentId")) == call.agent
        return string(table(row.get("data")).get("content")) if is_own else ""

    def read_result(self, call: Call, event: Event) -> Result:
        """A failed command counts as a success of the tool. Only its last line has the status."""
        if "tool_result" not in call.payload:
            return super().read_result(call, event)
        text = string(table(call.payload["tool_result"]).get("text_result_for_llm"))
        output, _, last = text.rstrip().rpartition("\n")
        if event.kind == "shell" and last.startswith("<") and _STATUS in last:
            return Result(output, number_after(last, _STATUS))
        return Result(text)

    def adding(self, call: Call, note: str, new_input: Fields | None) -> Fields:
        """The CLI takes a note only at the top level, and VS Code only nested."""
        if call.kind == "before_tool":
            return super().adding(call, note, new_input)
        return {"additionalContext": note} | nested(call, additionalContext=note)

    def result_fields(self, event: Event, result: Result) -> Fields:
        if result.has_failed and not result.status:
            return self.failure_fields(result)
        ending = f"\n<shellId: 0 completed{_STATUS}{result.status}>" if event.kind == "shell" else ""
        return {"tool_result": {"result_type": "success", "text_result_for_llm": result.output + ending}}

    def rules_files(self, project: "Path | None") -> "list[Path]":
        """In a project it loads Claude Code's rules."""
        return [project / ".claude/rules/lessonloop.md" if project else self.path("copilot-instructions.md")]


def _wait_for_stop(transcript: str, hook: str) -> None:
    """Until the transcript shows the start of this very hook, and so all that came before it."""
    from lessonloop.core.clients.tails import last_row

    # Another program's transcript, such as VS Code's, never shows it.
    if os.path.basename(transcript) != "events.jsonl":
        return
    give_up = time.monotonic() + _LAG_SECONDS
    while (
        time.monotonic() < give_up
        and last_row(transcript, f'"hookType":"{hook}"').get("type") != "hook.start"
    ):
        time.sleep(_PAUSE_SECONDS)


CLIENT = Copilot()
