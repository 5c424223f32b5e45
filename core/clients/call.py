"""One call of the hook and our answer to it, in no client's form."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lessonloop.catalog.triggers.event import Event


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

    def __init__(self, kind: str, payload: "dict[str, Any]") -> None:
        self.kind = kind
        self.payload = payload
        self.ended: dict[str, bool] = {}
        """At `calls_ended`: each call's id, and whether its result says that it was denied."""


class Answer:
    """Jobs add to it. There is no way to approve a call: that is the user's to do."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        """For the model to read. At `stop` a note costs a whole model turn."""
        self.denials: list[str] = []
        """Reasons not to run the tool, or not to stop."""
        self.brief = ""
        """In place of the call's own."""
