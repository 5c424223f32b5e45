"""What a transcript holds. Plain classes, so that the hook can afford to read one."""

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.lines import JsonLines

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Iterator


class Record:
    """
    agent  empty for the main agent
    at     the client's timestamp. They are not in order: go by the order of records
    """

    conversation = ""
    agent = ""
    cwd = ""
    at = ""
    id = ""
    """The same in each copy of the record: a forked conversation repeats its past."""


class Prompt(Record):
    """`source` is `person`, `brief` (a subagent's task), `notification` (of background work) or `hook`."""

    def __init__(self, text: str, source: str = "person") -> None:
        self.text = text
        self.source = source


class TaskEnd(Prompt):
    """Background work reports back. `status` is a command's exit status, and None for anything else."""

    def __init__(self, text: str, call_id: str, status: int | None) -> None:
        super().__init__(text, "notification")
        self.call_id = call_id
        self.status = status


class OwnCommand(Record):
    """The person ran a command in the agent's terminal."""


class ToolCall(Record):
    purpose = ""
    """Of a tool that has no kind, where we know it: `look` changes no file and runs nothing, `read_task`
    fetches the output of background work, and `report` hands a subagent's answer back."""
    report = ""

    def __init__(self, event: Event) -> None:
        self.event = event
        """As `before_tool`."""


class ToolResult(Record):
    """`outcome` is `returned` (which is not success: a pipe hides a failure), `failed` or `denied`."""

    def __init__(self, call: ToolCall, output: str, outcome: str, details: dict[str, object]) -> None:
        self.call = call
        self.output = output
        self.outcome = outcome
        self.details = details
        """The client's structured result, where it keeps one."""
        self.created_file = False
        self.status: int | None = None
        """Of a shell call: the exit status of the whole line, if it is known."""
        self.task = ""
        """The id of the background task that the call became."""
        self.is_cut = False
        """`output` lacks its end."""
        self.saved_output = ""
        """The file in which the client kept all of a long output."""


class Answer(Record):
    """The text with which an agent stopped. `continued`: after a stop hook had sent it back."""

    def __init__(self, text: str, continued: bool) -> None:
        self.text = text
        self.continued = continued


class Compaction(Record):
    pass


class Transcript:
    """Iterating gives the records from byte `offset` on, in the order of the file.

    A result comes after its call and holds it. To read on later, start from `resume_at`: it lies before any
    call whose result is still to come, so the records after such a call are then given again.
    """

    def __init__(self, path: "str | os.PathLike[str]", offset: int = 0) -> None:
        self.lines = JsonLines(path, offset)

    @property
    def resume_at(self) -> int:
        return self.lines.offset

    @property
    def awaits_results(self) -> bool:
        return False

    def __iter__(self) -> "Iterator[Record]":
        raise NotImplementedError
