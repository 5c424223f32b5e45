"""Copilot CLI's tools. Its hooks give them Claude Code's names, and its transcripts their own."""

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.tools import PATCH, Tools, string, table

TOOLS = Tools(
    {
        "Bash": ("Bash", "command"),
        "Read": ("Read", "path"),
        "Write": ("Write", "file_text"),
        "Edit": ("Edit", "new_str"),
        "Agent": ("Agent", "prompt"),
        "bash": ("Bash", "command"),
        "powershell": ("PowerShell", "command"),
        "view": ("Read", "path"),
        "create": ("Write", "file_text"),
        "edit": ("Edit", "new_str"),
        "str_replace_editor": ("Edit", "new_str"),
        "apply_patch": (PATCH, "input"),
        "task": ("Agent", "prompt"),
        "rg": ("Grep", ""),
        "web_fetch": ("WebFetch", ""),
        "web_search": ("WebSearch", ""),
        # VS Code's agent, which runs the same hooks.
        "run_in_terminal": ("Bash", "command"),
        "read_file": ("Read", "filePath"),
        "create_file": ("Write", "content"),
        "replace_string_in_file": ("Edit", "newString"),
    },
    others="ask_user read_agent read_bash sql stop_bash write_agent write_bash",
    path=("path", "filePath"),
    old_text=("old_str", "oldString"),
    background=(("mode", "async"), ("mode", "background"), ("detach", True)),
    # The first is VS Code's.
    mcp=(("mcp_", "_"), ("", "-")),
)


def tool_event(tool: str, tool_input: object, *, cwd: str = "", call_id: str = "") -> Event:
    """Several tools reach the hook as `Edit`, and only the input tells them apart."""
    if tool in ("Edit", "str_replace_editor"):
        fields = table(tool_input)
        if string(fields.get("input") or fields.get("patch") or tool_input):
            tool = "apply_patch"
        elif fields.get("command") in ("view", "create"):
            tool = fields["command"]
    if tool == "apply_patch":
        tool_input = table(tool_input).get("patch", tool_input)
    return TOOLS.event(tool, tool_input, cwd=cwd, call_id=call_id)
