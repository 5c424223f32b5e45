"""Codex."""

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.client import Call, Obstacle
from lessonloop.core.clients.codex.tools import TOOLS
from lessonloop.core.clients.protocol import CommonClient, Result, number_after
from lessonloop.core.clients.tools import Fields, flattened, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_STATUS = "Exit code: "
_OUTPUT = "\nOutput:\n"


class Codex(CommonClient):
    name = "codex"
    title = "Codex"
    folder_variable = "CODEX_HOME"
    folder_name = ".codex"
    tools = TOOLS
    # The user's trust is tied to each entry and its place. Adding an event is safe; changing an entry is not.
    hook_events = {
        "SessionStart": "session_start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "Stop": "stop",
        "SubagentStart": "subagent_start",
        "SubagentStop": "stop",
        "PreCompact": "compaction",
    }
    after_install = (
        "Nothing acts until you have trusted the hook: start `codex`, which asks, or type /hooks in it."
    )
    off_switch = ("features.hooks", False)
    switch_files = ("config.toml",)
    project_switch_files = (".codex/config.toml",)
    # A brief may be encrypted, and is rewritten only for a hook that also approves the call.
    can_rewrite_briefs = False
    most_rules_bytes = 32 * 2**10

    def kind_of(self, payload: Fields) -> str:
        is_internal = string(payload.get("prompt")).startswith("## Memory Writing Agent")
        return "" if is_internal else super().kind_of(payload)

    def read_result(self, call: Call, event: Event) -> Result:
        """A patch's status is in its output. A command's is only in the transcript."""
        text = flattened(call.payload.get("tool_response"))
        heading, has_heading, output = text.partition(_OUTPUT)
        if has_heading and heading.startswith(_STATUS):
            return Result(output, number_after(heading, _STATUS))
        if event.kind != "shell" or not event.call_id:
            return Result(text)
        from lessonloop.core.clients.tails import last_line

        return Result(
            text, number_after(last_line(call.transcript, f'"id":"{event.call_id}"'), '"exit_code":')
        )

    def read_subagent_report(self, call: Call, event: Event) -> None:
        """The tool returns at once, with no report."""

    def result_fields(self, event: Event, result: Result) -> Fields | None:
        if result.has_failed and not result.status:
            return None
        heading = f"{_STATUS}{result.status}{_OUTPUT}" if result.status else ""
        return {"tool_response": heading + result.output}

    def own_obstacles(self, last_heard: float) -> list[Obstacle]:
        from lessonloop.core.clients.codex.trust import missing_trust

        return missing_trust(self, last_heard)

    def rules_files(self, project: "Path | None") -> "list[Path]":
        from lessonloop.core.clients.obstacles import tables_in

        others = (
            tables_in(self.path("config.toml")).get("project_doc_fallback_filenames") if project else None
        )
        names = ["AGENTS.override.md", "AGENTS.md", *(others if isinstance(others, list) else ())]
        return [(project or self.path("")) / str(name) for name in names]

    def rules_file(self, project: "Path | None") -> "Path":
        return (project or self.path("")) / "AGENTS.md"


CLIENT = Codex()
