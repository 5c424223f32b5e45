"""Cursor's tools. It reports an edit as a `Write` too."""

from lessonloop.core.clients.tools import Tools

TOOLS = Tools(
    {
        "Shell": ("Bash", "command"),
        "Read": ("Read", "file_path"),
        "Write": ("Write", "content"),
        "Delete": ("Edit", ""),
        "Task": ("Agent", "prompt"),
    },
    workdir="working_directory",
    background=(("is_background", True),),
    mcp=(("MCP:", ""),),
)
