"""Claude Code's tools, whose names are the common ones."""

from lessonloop.core.clients.tools import Tools

NOTIFICATION = "<task-notification>"
"""Begins the prompt with which background work reports back."""
HANDBACK = "SubagentHandback"
"""The tool through which a subagent reports in auto mode."""

_TEXT_FIELDS = {
    "Bash": "command",
    "PowerShell": "command",
    "Monitor": "command",
    "Read": "file_path",
    "NotebookRead": "notebook_path",
    "Write": "content",
    "Edit": "new_string",
    "MultiEdit": "new_string",
    "NotebookEdit": "new_source",
    "Agent": "prompt",
    "Task": "prompt",
}

TOOLS = Tools(
    {name: (name, field) for name, field in _TEXT_FIELDS.items()},
    others="""
        Artifact AskUserQuestion BashOutput CronCreate CronDelete CronList EnterPlanMode EnterWorktree
        ExitPlanMode ExitWorktree KillShell LSP ListAgents ListMcpResourcesTool PushNotification
        ReadMcpResourceTool RemoteTrigger ScheduleWakeup SubagentHandback TaskCreate TaskGet TaskList
        TaskOutput TaskStop TaskUpdate ToolSearch Workflow
    """,
    path=("file_path", "notebook_path", "path"),
    has_windows_bash=True,
)
tool_event = TOOLS.event
