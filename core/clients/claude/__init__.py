"""Claude Code."""

from lessonloop.core.clients.claude import protocol
from lessonloop.core.clients.client import Call, Client, HookAnswer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

    from lessonloop.catalog.triggers.event import Event

_RULES_FILE = "rules/lessonloop.md"


class ClaudeCode(Client):
    name = "claude"
    title = "Claude Code"
    folder_variable = "CLAUDE_CONFIG_DIR"
    folder_name = ".claude"
    hook_events = protocol.KINDS
    instruction_names = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")

    def read_call(self, payload: "dict[str, Any]") -> Call | None:
        return protocol.read_call(payload)

    def write_answer(self, call: Call, answer: HookAnswer) -> bytes:
        return protocol.write_answer(call, answer)

    def payload_of(self, event: "Event") -> "dict[str, Any]":
        from lessonloop.core.clients.claude.examples import payload_of

        return payload_of(event)

    def denial_of(self, event: "Event") -> "dict[str, Any]":
        from lessonloop.core.clients.claude.examples import denial_of

        return denial_of(event)

    def effect_of(self, answer: bytes) -> tuple[bool, str]:
        from lessonloop.core.clients.claude.examples import effect_of

        return effect_of(answer)

    def tool_event(self, tool: str, tool_input: object, cwd: str = "") -> "Event":
        return protocol.tool_event(tool, tool_input, cwd=cwd)

    def settings_file(self) -> "Path":
        return self._path("settings.json")

    def project_settings_files(self, project: "Path") -> "list[Path]":
        return [project / self.folder_name / name for name in ("settings.json", "settings.local.json")]

    def hook_entry(self, command: list[str], timeout: int) -> "dict[str, Any]":
        # With `args` the client starts no shell, so neither quoting nor PATH can go wrong.
        return {"type": "command", "command": command[0], "args": command[1:], "timeout": timeout}

    def why_hooks_are_off(self, settings: "dict[str, Any]") -> str:
        return "`disableAllHooks` is set" if settings.get("disableAllHooks") is True else ""

    def rules_file(self, project: "Path | None") -> "Path":
        return project / self.folder_name / _RULES_FILE if project else self._path(_RULES_FILE)

    def notes_folder(self, project: "Path") -> "Path":
        name = "".join(each if each.isascii() and each.isalnum() else "-" for each in str(project))
        return self._path("projects") / name

    def _path(self, name: str) -> "Path":
        from pathlib import Path

        return Path(self.folder(), name)


CLIENT = ClaudeCode()
