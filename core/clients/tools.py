"""From a call of any client's tool to an `Event`. On the hook path: imports next to nothing.

Claude Code's names of tools serve as the common names, and each client has a table that leads to them.
"""

from lessonloop.catalog.triggers.event import ANY_SERVER, MCP, Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lessonloop.catalog.triggers.tools import ToolNames

Fields = dict[str, "Any"]

KINDS = {
    "Bash": "shell",
    "PowerShell": "shell",
    "Monitor": "shell",
    "Read": "read",
    "NotebookRead": "read",
    "Write": "write",
    "Edit": "write",
    "MultiEdit": "write",
    "NotebookEdit": "write",
    "Agent": "agent",
    "Task": "agent",
}
"""By common name. The first of a kind is its usual tool."""
OTHERS = ("Grep", "Glob", "WebFetch", "WebSearch", "SendMessage", "TodoWrite", "Skill")
"""The common names of tools that have no kind."""

PATCH = "patch"
"""In the place of a common name: a tool that takes a patch, which is a `Write` or an `Edit` of each file."""
BACKGROUND = "run_in_background"
_DEEPEST = 20
_MOST_JOINTS = 8


class Tools:
    """
    named       by the client's own name: the common name, and the field of the input that holds the text
    others      the names of its other tools, so that a misspelt name in a trigger can be told from them
    path        the fields that may name a file; `old_text` are those for what an edit replaces
    workdir     the field that names the folder in which a command runs
    background  the values in an input that send a call to the background
    mcp         each way to name an MCP tool: how the name begins, and what joins the server and the tool.
                With no joint, the server is not named
    has_windows_bash  on Windows its `Bash` is a real bash. In most clients it is PowerShell there
    """

    def __init__(
        self,
        named: dict[str, tuple[str, str]],
        *,
        others: str = "",
        path: tuple[str, ...] = ("file_path", "path"),
        old_text: tuple[str, ...] = ("old_string",),
        workdir: str = "",
        background: tuple[tuple[str, object], ...] = (),
        mcp: tuple[tuple[str, str], ...] = (),
        has_windows_bash: bool = False,
    ) -> None:
        self.named = named
        self.others = others
        self.path = path
        self.old_text = old_text
        self.workdir = workdir
        self.background = background
        self.mcp = mcp
        self.has_windows_bash = has_windows_bash

    def kind_of(self, tool: str) -> str:
        common, _ = self.named.get(tool, ("", ""))
        return "write" if common == PATCH else KINDS.get(common, "")

    def event(self, tool: str, tool_input: object, *, cwd: str = "", call_id: str = "") -> Event:
        """A call before it runs, from a payload or a transcript."""
        common, field = self.named.get(tool, ("", ""))
        fields: Fields = {field or "input": tool_input} if isinstance(tool_input, str) else table(tool_input)
        for name, value in self.background:
            if fields.get(name) == value:
                fields = {**fields, BACKGROUND: True}
        event = Event(
            "before_tool", kind=self.kind_of(tool), tool=tool, input=fields, cwd=cwd, call_id=call_id
        )
        if common == PATCH:
            from lessonloop.core.clients.patches import read_patch

            read_patch(string(fields.get(field)), event)
            return event
        if edits := tables(fields.get("edits")):
            text = "\n".join([string(edit.get(field)) for edit in edits])
            event.old_text = "\n".join([first_string(edit, self.old_text) for edit in edits])
        else:
            text, event.old_text = string(fields.get(field)), first_string(fields, self.old_text)
        event.text = event.call_text = text if event.kind else flattened(fields)
        event.path = first_string(fields, self.path)
        event.aliases = (common,) if common else self._mcp_names(tool)
        is_on_windows = cwd[1:2] == ":"
        event.powershell = common == "PowerShell" or (
            common == "Bash" and is_on_windows and not self.has_windows_bash
        )
        return event

    def _mcp_names(self, tool: str) -> tuple[str, ...]:
        """Its common names. `a-b-c` does not show where the server's name ends, so each joint gives one."""
        for start, joint in self.mcp:
            if tool.startswith(start) and not tool.startswith(MCP) and tool not in self.others.split():
                name = tool.removeprefix(start)
                if not joint:
                    return (f"{ANY_SERVER}{name}",)
                places = [at for at, each in enumerate(name) if each == joint][:_MOST_JOINTS]
                return tuple(f"{MCP}{name[:at]}__{name[at + 1 :]}" for at in places)
        return ()

    def call_of(self, event: Event) -> tuple[str, Fields] | None:
        """The tool and the input that give this event. None if this client has no such tool."""
        tool = self._tool_for(event)
        if tool is None:
            return None
        common, field = self.named.get(tool, ("", ""))
        if common == PATCH:
            from lessonloop.core.clients.patches import patch_of

            return tool, {field: patch_of(event)} | event.input
        fields = {
            self.path[0]: event.path,
            field or "text": event.call_text,
            self.old_text[0]: event.old_text,
        }
        if event.kind == "read":
            fields[field] = event.path or event.call_text
        return tool, {name: value for name, value in fields.items() if value} | event.input

    def _tool_for(self, event: Event) -> str | None:
        if event.tool in self.named or not event.kind:
            return event.tool
        fitting = (event.tool, PATCH) if event.tool in ("Write", "Edit") else (event.tool,)
        return next(
            (name for name, (common, field) in self.named.items() if field and common in fitting), None
        )


def tool_names(clients: list[Tools]) -> "ToolNames":
    """The common names, and those of these clients."""
    from lessonloop.catalog.triggers.tools import ToolNames

    own = {name: each.kind_of(name) for each in clients for name in (*each.others.split(), *each.named)}
    return ToolNames(
        kinds=KINDS,
        editor="Edit",
        powershell=("PowerShell", "powershell"),
        others=OTHERS,
        prefixes=(MCP,),
        background={BACKGROUND: True},
        own_names={name: kind for name, kind in own.items() if name not in KINDS},
    )


def flattened(value: object, depth: int = 0) -> str:
    """All the values in a piece of JSON, one a line. Of a content block, only its text."""
    if isinstance(value, dict):
        value = value["text"] if value.get("type") == "text" and "text" in value else list(value.values())
    if isinstance(value, list):
        return "\n".join(filter(None, (flattened(each, depth + 1) for each in value if depth < _DEEPEST)))
    return "" if value is None else str(value)


def table(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Fields]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def first_string(fields: Fields, names: tuple[str, ...]) -> str:
    for name in names:
        if (value := fields.get(name)) and isinstance(value, str):
            return value
    return ""
