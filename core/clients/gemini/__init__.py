"""Gemini CLI. Its payloads name neither the call nor the agent, so a subagent looks like its parent."""

import os

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.base.home import folder_from
from lessonloop.core.clients.client import TIMEOUT_SECONDS, Call, Obstacle
from lessonloop.core.clients.gemini.tools import TOOLS
from lessonloop.core.clients.protocol import NEXT_CALL, CommonClient, Result, nested, number_after
from lessonloop.core.clients.tools import Fields, flattened, string, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_ENTRY_NAME = "lessonloop"
_STATUS = "Exit Code: "
_TRAILERS = (_STATUS, "Signal: ", "Background PIDs: ", "Process Group PGID: ")


class Gemini(CommonClient):
    name = "gemini"
    title = "Gemini CLI"
    folder_variable = "GEMINI_CLI_HOME"
    folder_name = ".gemini"
    tools = TOOLS
    # PreCompress is left out: it comes before every request to the model, whether or not anything is dropped.
    hook_events = {
        "SessionStart": "session_start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before_tool",
        "AfterTool": "after_tool",
        "AfterAgent": "stop",
    }
    settings_name = "settings.json"
    allows_comments = True
    keys_beside_events = ("enabled", "disabled", "notifications")
    entry_fields = {"type": "command", "name": _ENTRY_NAME, "timeout": TIMEOUT_SECONDS * 1000}
    off_switch = ("hooksConfig.enabled", False)
    switch_files = ("settings.json",)
    project_switch_files = (".gemini/settings.json",)
    instruction_names = ("GEMINI.md",)
    holds_notes_before_tool = True

    def folder(self) -> str:
        return os.path.join(folder_from(self.folder_variable, "~"), self.folder_name)

    def environment(self) -> dict[str, str]:
        return {self.folder_variable: os.path.dirname(self.folder())}

    def read_prompt(self, call: Call) -> str:
        """What hooks said at the start of the conversation comes before the first prompt."""
        prompt = super().read_prompt(call)
        return (
            prompt.partition("</hook_context>")[2].lstrip() if prompt.startswith("<hook_context>") else prompt
        )

    def read_report(self, call: Call) -> str:
        """The payload has all the turn's words, a rejected answer too. The transcript has the last ones."""
        from lessonloop.core.clients.tails import last_row

        words = string(call.payload.get("prompt_response"))
        last = flattened(last_row(call.transcript, '"type":"gemini"').get("content")).strip()
        return last if last and words.rstrip().endswith(last) else words

    def read_tool_call(self, call: Call) -> None:
        super().read_tool_call(call)
        # It adds no words to a tool's error.
        if table(call.payload.get("tool_response")).get("error"):
            call.hold_as = NEXT_CALL
        if call.event and (tool := table(call.payload.get("mcp_context"))):
            call.event.aliases = (f"mcp__{tool.get('server_name')}__{tool.get('tool_name')}",)

    def read_result(self, call: Call, event: Event) -> Result:
        """A failed command counts as a success of the tool. Only a line of its text has the status."""
        response = table(call.payload.get("tool_response"))
        if error := string(table(response.get("error")).get("message")):
            return Result(error, has_failed=True)
        text = flattened(response.get("llmContent"))
        text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
        if event.kind != "shell":
            return Result(text)
        status = None
        while (parts := text.rpartition("\n"))[2].startswith(_TRAILERS):
            text, status = parts[0], status or number_after(parts[2], _STATUS)
        return Result("" if text == "Output: (empty)" else text.removeprefix("Output: "), status)

    def read_subagent_report(self, call: Call, event: Event) -> None:
        """The parent gets it escaped, so it is read from the call with which the subagent ends."""
        if event.tool == "complete_task":
            call.report, call.reporter = event.call_text, "unknown"

    def denying(self, call: Call, reason: str) -> Fields:
        return {"decision": "deny", "reason": reason}

    def adding(self, call: Call, note: str, new_input: Fields | None) -> Fields:
        return nested(call, additionalContext=note, tool_input=new_input)

    def report_fields(self, report: str) -> Fields:
        return {"prompt_response": report, "stop_hook_active": False}

    def result_fields(self, event: Event, result: Result) -> Fields:
        if result.has_failed and not result.status:
            return {"tool_response": {"error": {"message": result.output}}}
        trailer = f"\n{_STATUS}{result.status}" if result.status else ""
        return {"tool_response": {"llmContent": result.output + trailer}}

    def own_obstacles(self, last_heard: float) -> list[Obstacle]:
        from lessonloop.core.clients.obstacles import tables_in, value_at

        path = self.settings_file()
        disabled = value_at(tables_in(path), "hooksConfig.disabled")
        if not (isinstance(disabled, list) and _ENTRY_NAME in disabled):
            return []
        problem = f"`hooksConfig.disabled` in {path} names our hook, so {self.title} does not run it."
        return [Obstacle(problem, f"Type `/hooks enable {_ENTRY_NAME}` in it.")]

    def rules_files(self, project: "Path | None") -> "list[Path]":
        return [(project or self.path("")) / "GEMINI.md"]


CLIENT = Gemini()
