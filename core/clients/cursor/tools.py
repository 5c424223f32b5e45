"""Cursor's tools. It reports an edit as a `Write` too."""

from lessonloop.core.clients.tools import Tools

TOOLS = Tools(
    {
        "Shell": ("Bash", "command"),
        "Read": ("Read", "file_path"),
        "Write": ("Write", "content"),
        "StrReplace": ("Edit", "new_string"),
        "Delete": ("Edit", ""),
        "Task": ("Agent", "prompt"),
    },
    background=(("is_background", True),),
)
