"""Gemini CLI's tools."""

from lessonloop.core.clients.tools import Tools

TOOLS = Tools(
    {
        "run_shell_command": ("Bash", "command"),
        "read_file": ("Read", "file_path"),
        "write_file": ("Write", "content"),
        "replace": ("Edit", "new_string"),
        "invoke_agent": ("Agent", "prompt"),
        "grep_search": ("Grep", ""),
        "search_file_content": ("Grep", ""),
        "web_fetch": ("WebFetch", ""),
        "google_web_search": ("WebSearch", ""),
        "write_todos": ("TodoWrite", ""),
        "activate_skill": ("Skill", ""),
    },
    others="ask_user complete_task enter_plan_mode exit_plan_mode list_directory read_many_files save_memory",
    path=("file_path", "absolute_path", "path"),
    workdir="dir_path",
    background=(("is_background", True),),
    mcp=(("mcp_", "_"),),
)
tool_event = TOOLS.event
