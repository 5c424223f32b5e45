"""What a transcript holds. Plain classes, so that the hook can afford to read one."""

from lessonloop.catalog.triggers.event import Event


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
    """`source` is `person`, `command` (the person chose a slash command or a plan), `brief` (a subagent's
    task), `notification` (of background work) or `hook`."""

    interrupts = False
    """The person stopped the agent, or refused its call, just before."""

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


class Instructions(Record):
    """Text that the client loaded for the agent to follow. `file` may be a guess."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text


class ToolCall(Record):
    purpose = ""
    """Of a tool that has no kind, where we know it: `look` changes no file and runs nothing, `read_task`
    fetches the output of background work, and `report` hands a subagent's answer back."""
    report = ""

    def __init__(self, event: Event) -> None:
        self.event = event
        """As `before_tool`."""


class ToolResult(Record):
    """`outcome` is `returned` (which is not success: a pipe hides a failure), `failed`, `denied`, or
    `cancelled` (the person interrupted, or a call beside it failed)."""

    heading = ""
    """What the client wrote before `output`, and the hook sees too, such as the exit status."""
    created_file = False
    status: int | None = None
    """Of a shell call: the exit status of the whole line, if it is known."""
    task = ""
    """The id of the background task that the call became."""
    is_cut = False
    """`output` lacks its end."""
    saved_output = ""
    """The file in which the client kept all of a long output."""
    refused_by = ""
    """Of a denied call: `person`, `permission` or `hook`."""
    reason = ""
    """What the person or the hook said, without the client's own words."""
    is_slip = False
    """The client itself rejected the form of the call, such as an edit of a file that was not read."""

    def __init__(self, call: ToolCall, output: str, outcome: str = "returned") -> None:
        self.call = call
        self.output = output
        self.outcome = outcome

    def refuse(self, by: str, reason: str = "") -> None:
        self.outcome, self.refused_by, self.reason = "denied", by, reason.strip()

    def exit_with(self, status: object) -> None:
        """Anything but a number means that the status is not known."""
        if isinstance(status, int):
            self.status, self.outcome = status, "failed" if status else "returned"


class Answer(Record):
    """The text with which an agent stopped. `continued`: after a stop hook had sent it back."""

    def __init__(self, text: str, continued: bool) -> None:
        self.text = text
        self.continued = continued


class Compaction(Record):
    pass
