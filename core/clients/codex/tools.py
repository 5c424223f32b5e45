"""Codex's tools, as its hooks name them."""

from lessonloop.core.clients.tools import PATCH, Tools

TOOLS = Tools(
    {
        "Bash": ("Bash", "command"),
        "apply_patch": (PATCH, "command"),
        "spawn_agent": ("Agent", "message"),
        # Its brief is encrypted, so it has no text for us.
        "collaborationspawn_agent": ("Agent", ""),
        "view_image": ("Read", "path"),
        "update_plan": ("TodoWrite", ""),
        "web_search": ("WebSearch", ""),
    }
)
tool_event = TOOLS.event
