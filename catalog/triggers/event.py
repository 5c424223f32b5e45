"""One thing that an agent did or was told, in no client's dialect. On the hook path: imports nothing."""

EVENTS = ("before_tool", "after_tool", "tool_failed", "prompt", "stop")
TOOL_EVENTS = EVENTS[:3]
TOOL_KINDS = ("shell", "read", "write", "agent")
MCP = "mcp__"
"""Begins the common name of an MCP tool, which is `mcp__SERVER__TOOL`."""
ANY_SERVER = "mcp__*__"
"""Begins it where the client does not name the server."""


FileChange = tuple[str, str, str, bool | None]
"""Of one file: `path`, the new text, `old_text` and `new_file`, as in `Event`."""


class Event:
    """
    on         one of EVENTS
    kind       one of TOOL_KINDS; empty for any other tool, and for `prompt` and `stop`
    tool       the client's own name for the tool
    aliases    the common names of that tool, by which one trigger serves every client
    text       what `pattern` searches: before a call the command, new content or brief (for another
               tool, its input as text); after one the output or error; else the prompt or the answer
    call_text  after a call, the `text` that it had before it ran; before one it is `text` itself
    old_text   what an edit replaces
    path       the file that is read or written
    input      the tool's input as the client gave it
    call_id    ties the events of one call together, and a denial to its call
    continued  a `stop` that follows a turn which a stop hook forced
    new_file   whether `path` is yet to be created; None means that the disk knows
    files      of a call that changes several files, each change. `path` is then the first file
    powershell the command is written for PowerShell
    """

    __slots__ = (
        "aliases",
        "call_id",
        "call_text",
        "continued",
        "cwd",
        "files",
        "input",
        "kind",
        "new_file",
        "old_text",
        "on",
        "path",
        "powershell",
        "project",
        "text",
        "tool",
    )

    def __init__(
        self,
        on: str,
        *,
        kind: str = "",
        tool: str = "",
        aliases: tuple[str, ...] = (),
        text: str = "",
        call_text: str = "",
        old_text: str = "",
        path: str = "",
        input: dict[str, object] | None = None,
        project: str = "",
        cwd: str = "",
        call_id: str = "",
        continued: bool = False,
        new_file: bool | None = None,
        files: tuple[FileChange, ...] = (),
        powershell: bool = False,
    ) -> None:
        self.on = on
        self.kind = kind
        self.tool = tool
        self.aliases = aliases
        self.text = text
        self.call_text = text if on == "before_tool" else call_text
        self.old_text = old_text
        self.path = path or (files[0][0] if files else "")
        self.input = input or {}
        self.project = project
        self.cwd = cwd
        self.call_id = call_id
        self.continued = continued
        self.new_file = new_file
        self.files = files
        self.powershell = powershell

    @property
    def paths(self) -> list[str]:
        return [path for path, *_ in self.files] or ([self.path] if self.path else [])

    def of_file(self, change: FileChange) -> "Event":
        """The same call, as if it had changed this file alone."""
        event = Event(**{name: getattr(self, name) for name in self.__slots__})
        event.files, (event.path, event.call_text, event.old_text, event.new_file) = (), change
        if self.on == "before_tool":
            event.text = event.call_text
        return event

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name in self.__slots__ if (value := getattr(self, name)))
        return f"Event({', '.join(fields)})"
