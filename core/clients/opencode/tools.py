"""OpenCode's tools. Those that are left out have the common names, in lower case."""

from lessonloop.core.clients.tools import PATCH, Tools

TOOLS = Tools(
    {
        "bash": ("Bash", "command"),
        "read": ("Read", "filePath"),
        "write": ("Write", "content"),
        "edit": ("Edit", "newString"),
        "multiedit": ("MultiEdit", "newString"),
        "apply_patch": (PATCH, "patchText"),
        "task": ("Agent", "prompt"),
    },
    others="list lsp plan_enter plan_exit question",
    path=("filePath", "path"),
    old_text=("oldString",),
    workdir="workdir",
    background=(("background", True),),
    mcp=(("", "_"),),
)
tool_event = TOOLS.event
