"""What we need of an agent client, and a call of the hook with its answer in no client's form."""

import os

from lessonloop.core.base.home import folder_from
from lessonloop.core.clients.tools import Tools, tool_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

    from lessonloop.catalog.triggers.event import Event
    from lessonloop.catalog.triggers.tools import ToolNames
    from lessonloop.core.clients.transcript import Transcript

MODULE = "lessonloop.core.hook"
TIMEOUT_SECONDS = 10


class Call:
    """`kind` is a trigger's `on`, or one of:

    - `session_start`: a conversation starts or is resumed;
    - `subagent_start`: a subagent starts, and we could not add to its brief;
    - `compaction`: the agent is about to lose, or has just lost, what it was told;
    - `calls_ended`: all tool calls of one model turn are over;
    - `task_ended`: background work reports back, in the place of a prompt;
    - `turn_ended`: the agent has stopped, and its answer came with an earlier call.
    """

    session = ""
    agent = ""
    """Empty for the main agent."""
    folder = ""
    start_folder = ""
    """Where the conversation began."""
    transcript = ""
    """The agent's own: a subagent has another file than its parent."""
    event: "Event | None" = None
    """What triggers look at."""
    brief = ""
    """Of a subagent that is about to start."""
    report = ""
    """An agent's or subagent's closing words."""
    reporter = ""
    """The subagent whose report it is."""
    is_waiting: bool | None = None
    """At `stop`: whether background or scheduled work will wake the agent. None if we are not told."""
    is_planning = False
    """At `stop`: the agent may only read."""
    hold_as: str | None = None
    """If the client would drop our words now: the key under which they wait for a later call."""
    releases: tuple[str, ...] = ()
    """The keys of the waiting words that go with the answer to this call."""

    client: "Client"
    """Who sent it."""

    def __init__(self, kind: str, payload: "dict[str, Any]") -> None:
        self.kind = kind
        self.payload = payload
        self.ended: dict[str, bool] = {}
        """At `calls_ended`: each call's id, and whether its result says that it was denied."""


class HookAnswer:
    """Jobs add to it. There is no way to approve a call: that is the user's to do."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        """For the model to read. At `stop` a note costs a whole model turn."""
        self.denials: list[str] = []
        """Reasons not to run the tool, or not to stop."""
        self.brief = ""
        """In place of the call's own."""


class Obstacle:
    """Why a client does not run our hook, and what the user can do about it."""

    def __init__(self, problem: str, fix: str, *, is_everywhere: bool = True) -> None:
        self.problem = problem
        self.fix = fix
        self.is_everywhere = is_everywhere
        """Otherwise it is in one project."""


class Client:
    """A plain class, since the hook cannot afford `typing`. Slow parts load when they are first asked for."""

    name = ""
    """As typed in commands."""
    title = ""
    folder_variable = ""
    """The environment variable that moves its user folder."""
    folder_name = ""
    """Of its folder in the user's home, and in a project."""
    is_default = False
    """It is meant wherever no client is named: in commands, in the hook's arguments and in file names."""

    def folder(self) -> str:
        return folder_from(self.folder_variable, os.path.join("~", self.folder_name))

    def path(self, name: str) -> "Path":
        """In its user folder."""
        from pathlib import Path

        return Path(self.folder(), name)

    def environment(self) -> dict[str, str]:
        """The variables with which another process finds the same folders."""
        return {self.folder_variable: self.folder()}

    # Payloads and answers.

    def read_call(self, payload: "dict[str, Any]") -> Call | None:
        """None for what is of no concern to us."""
        raise NotImplementedError

    def write_answer(self, call: Call, answer: HookAnswer) -> bytes:
        raise NotImplementedError

    def payload_of(self, event: "Event") -> "dict[str, Any] | None":
        """What the client would send for this event. None if it has no such tool or event."""
        raise NotImplementedError

    def denial_of(self, event: "Event") -> "dict[str, Any] | None":
        """What it would send next if someone else denied that call. None if it would not tell us."""
        raise NotImplementedError

    def release_of(self, event: "Event") -> "dict[str, Any] | None":
        """The later payload whose answer carries our words about this event, if they have to wait."""
        raise NotImplementedError

    def effect_of(self, answer: bytes) -> tuple[bool, str]:
        """Whether our answer denies the call, and what the model reads."""
        raise NotImplementedError

    # Tools.

    tools: Tools

    def tool_names(self) -> "ToolNames":
        return tool_names([self.tools])

    def tool_event(self, tool: str, tool_input: object, cwd: str = "") -> "Event":
        """A call of one of its tools, before it runs."""
        return self.tools.event(tool, tool_input, cwd=cwd)

    # Installing.

    hook_events: dict[str, str] = {}
    """Its names of the events that we are installed for, and the kind of call that each is."""
    settings_name = "hooks.json"
    """In its user folder: the file in which our hook is installed."""
    required_settings: dict[str, object] = {}
    """What that file must hold beside the hooks."""
    groups_entries = True
    """An event has a list of groups, each with its `hooks`. Otherwise it has the entries themselves."""
    allows_comments = False
    keys_beside_events: tuple[str, ...] = ()
    """What else its `hooks` may hold."""
    entry_fields: dict[str, object] = {"type": "command", "timeout": TIMEOUT_SECONDS}
    """Of our entry, beside its `command`."""
    after_install = "Restart running conversations."

    off_switch: tuple[str, bool] | None = None
    """A dotted key of its settings, and the value with which it runs no hook."""
    switch_files: tuple[str, ...] = ()
    """In its user folder: the files that may hold that key."""
    project_switch_files: tuple[str, ...] = ()
    """The same in a project. A later file overrides an earlier one."""

    def settings_file(self) -> "Path":
        return self.path(self.settings_name)

    def plugin(self) -> str:
        """Of a client whose hooks are code: the whole file, with COMMAND in the place of our command."""
        return ""

    def own_obstacles(self, last_heard: float) -> "list[Obstacle]":
        """What keeps our installed hook from running, other than `off_switch`."""
        return []

    # Transcripts.

    has_transcripts = True
    """Whether we can read them. The reader is READER in its folder's `transcripts.py`."""

    def reader(self) -> "type[Transcript]":
        module = __import__(f"{__package__}.{self.name}.transcripts", fromlist=["READER"])
        reader: type[Transcript] = module.READER
        return reader

    def open_transcript(self, path: "str | os.PathLike[str]", offset: int = 0) -> "Transcript":
        return self.reader().open(os.fspath(path), offset)

    # Instruction files.

    instruction_names: tuple[str, ...] = ()
    """Of the files in a project that it always loads."""

    def rules_files(self, project: "Path | None") -> "list[Path]":
        """Where our always-loaded rules can go, for one project or for all.

        The client loads the first of these that exists, so creating one hides those after it.
        """
        return []

    def rules_file(self, project: "Path | None") -> "Path":
        """The one to create if the user has none of them."""
        return self.rules_files(project)[0]

    most_rules_bytes: int | None = None
    """It leaves out what lies past this in a project's file."""
    rules_heading = ""
    """What such a new file must begin with."""

    def notes_folder(self, project: "Path") -> "Path":
        """Where it and its plugins keep notes about a project."""
        raise NotImplementedError

    def memory_folder(self, project: "Path") -> "Path":
        """Where its agent keeps what it has learnt about a project."""
        raise NotImplementedError
