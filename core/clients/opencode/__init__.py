"""OpenCode. Its hooks are JavaScript, so `plugin.js` turns its events into the common protocol."""

import os

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.base.home import folder_from
from lessonloop.core.clients.client import Call
from lessonloop.core.clients.opencode.tools import TOOLS
from lessonloop.core.clients.protocol import NEXT_CALL, CommonClient, Result
from lessonloop.core.clients.tools import Fields, string, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_DENIALS = ("The user rejected permission", "The user has specified a rule")


class OpenCode(CommonClient):
    name = "opencode"
    title = "OpenCode"
    folder_variable = "OPENCODE_CONFIG_DIR"
    folder_name = ".opencode"
    tools = TOOLS
    hook_events = {
        "SessionStart": "session_start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PostToolUseFailure": "tool_failed",
        "Stop": "stop",
        "PreCompact": "compaction",
    }
    settings_name = "plugins/lessonloop.js"
    after_install = "Restart OpenCode."
    holds_notes_before_tool = True

    def folder(self) -> str:
        usual = os.path.join(folder_from("XDG_CONFIG_HOME", "~/.config"), "opencode")
        return folder_from(self.folder_variable, usual)

    def environment(self) -> dict[str, str]:
        return super().environment() | {"XDG_DATA_HOME": _data_folder()}

    def plugin(self) -> str:
        from pathlib import Path

        return Path(__file__).with_name("plugin.js").read_text(encoding="utf-8")

    def read_call(self, payload: Fields) -> Call | None:
        call = super().read_call(payload)
        if call is None:
            return None
        if call.kind == "stop":
            database = os.path.join(_data_folder(), "opencode", "opencode.db")
            call.transcript = f"{database}#{call.agent or call.session}"
        elif call.event and payload["hook_event_name"] == "PostToolUseFailure":
            # A tool's error is only shown to us, and we cannot add to it.
            call.hold_as = NEXT_CALL
            if call.event.text.removeprefix("Error: ").startswith(_DENIALS):
                call.kind, call.ended, call.event = "calls_ended", {call.event.call_id: True}, None
        return call

    def read_result(self, call: Call, event: Event) -> Result:
        response = table(call.payload.get("tool_response"))
        return Result(string(call.payload.get("error") or response.get("output")), response.get("exit"))

    def read_subagent_report(self, call: Call, event: Event) -> None:
        """It has come with the subagent's own stop."""

    def result_fields(self, event: Event, result: Result) -> Fields:
        if result.has_failed and not result.status:
            return self.failure_fields(result)
        return {"tool_response": {"output": result.output, "exit": result.status}}

    def denial_of(self, event: Event) -> Fields | None:
        payload = self.payload_of(event)
        return payload and payload | self.failure_fields(Result(_DENIALS[0]))

    def rules_files(self, project: "Path | None") -> "list[Path]":
        """Where it has no AGENTS.md, it loads Claude Code's file."""
        from pathlib import Path

        if project:
            return [project / "AGENTS.md", project / "CLAUDE.md"]
        return [self.path("AGENTS.md"), Path(folder_from("", "~/.claude"), "CLAUDE.md")]


def _data_folder() -> str:
    return folder_from("XDG_DATA_HOME", "~/.local/share")


CLIENT = OpenCode()
