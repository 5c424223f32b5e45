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


class Call:
    """`kind` is a trigger's `on`, or one of:

    - `session_start`: a conversation starts or is resumed;
    - `compaction`: the agent is about to lose, or has just lost, what it was told;
    - `calls_ended`: all tool calls of one model turn are over;
    - `task_ended`: background work reports back, in the place of a prompt.
    """

    session = ""
    agent = ""
    """Empty for the main agent."""
    folder = ""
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


class Client:
    """A plain class, since the hook cannot afford `typing`. Slow parts load when they are first asked for."""

    name = ""
    """As typed in commands."""
    title = ""
    folder_variable = ""
    """The environment variable that moves its user folder."""
    folder_name = ""
    """Of its folder in the user's home, and in a project."""
    cannot: tuple[str, ...] = ()
    """What its protocol does not allow, a sentence each."""

    def folder(self) -> str:
        return folder_from(self.folder_variable, os.path.join("~", self.folder_name))

    def environment(self) -> dict[str, str]:
        """The variables with which another process finds the same folders."""
        return {self.folder_variable: self.folder()}

    # Payloads and answers.

    def read_call(self, payload: "dict[str, Any]") -> Call | None:
        """None for what is of no concern to us."""
        raise NotImplementedError

    def write_answer(self, call: Call, answer: HookAnswer) -> bytes:
        raise NotImplementedError

    def payload_of(self, event: "Event") -> "dict[str, Any]":
        """What the client would send for this event."""
        raise NotImplementedError

    def denial_of(self, event: "Event") -> "dict[str, Any]":
        """What it would send next if someone else denied that call."""
        raise NotImplementedError

    def effect_of(self, answer: bytes) -> tuple[bool, str]:
        """Whether our answer denies the call, and what the model reads."""
        raise NotImplementedError

    # Tools.

    def tools(self) -> Tools:
        tools: Tools = __import__(f"{__package__}.{self.name}.tools", fromlist=["TOOLS"]).TOOLS
        return tools

    def tool_names(self) -> "ToolNames":
        return tool_names([self.tools()])

    def tool_event(self, tool: str, tool_input: object, cwd: str = "") -> "Event":
        """A call of one of its tools, before it runs."""
        raise NotImplementedError

    # Installing.

    hook_events: dict[str, str] = {}
    """Its names of the events that we are installed for, and the kind of call that each is."""

    def settings_file(self) -> "Path":
        """The user's file in which our hook is installed."""
        raise NotImplementedError

    def project_settings_files(self, project: "Path") -> "list[Path]":
        """A project's files whose hooks it runs too."""
        raise NotImplementedError

    def hook_entry(self, command: list[str], timeout: int) -> "dict[str, Any]":
        raise NotImplementedError

    def why_hooks_are_off(self, settings: "dict[str, Any]") -> str:
        """The setting that keeps it from running any hook; empty if there is none."""
        raise NotImplementedError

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

    def rules_file(self, project: "Path | None") -> "Path":
        """Where our always-loaded rules go: for one project, or for all."""
        raise NotImplementedError

    def notes_folder(self, project: "Path") -> "Path":
        """Where it and its plugins keep notes about a project."""
        raise NotImplementedError
