"""What the person typed while the agent was at work, and the signs that it was a correction."""

from typing import NamedTuple

from lessonloop.catalog.markdown import one_line
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients.records import Answer, Prompt, Record, ToolCall, ToolResult

REMARKS_FORMAT = 2
WIDTH = 300
_SOON = 4
"""Within so many calls, an edit counts as the agent's response."""


class Remark(NamedTuple):
    id: str
    conversation: str
    at: str
    text: str
    """Masked, on one line, and at most WIDTH long."""
    stops_the_agent: bool
    """Typed when refusing a call, or just after interrupting."""
    causes_rework: bool
    """The agent had just edited files, and now edits at once again."""
    refused_call: str
    """The id of the call for whose refusal it is the reason, if any."""
    project: str = ""
    transcript: str = ""


class Remarks:
    """Collects those of one transcript. The prompt that opens a conversation corrects nothing."""

    def __init__(self) -> None:
        self._remarks: list[Remark] = []
        self._latest: Remark | None = None
        self._has_worked = self._had_edited = False
        self._calls = 0
        self._first_edit: int | None = None

    def add(self, record: Record) -> None:
        if record.agent:
            return
        if isinstance(record, ToolCall):
            self._has_worked = True
            self._calls += 1
            if self._first_edit is None and record.event.kind == "write":
                self._first_edit = self._calls
        elif isinstance(record, ToolResult):
            if record.reason and record.refused_by in ("person", ""):
                self._note(record, record.reason, True, record.call.event.call_id)
        elif isinstance(record, Answer):
            self._has_worked = True
        elif isinstance(record, Prompt) and record.source == "person" and self._has_worked:
            self._note(record, record.text, record.interrupts)

    def _note(self, record: Record, text: str, stops_the_agent: bool, refused_call: str = "") -> None:
        self._close()
        self._had_edited, self._calls, self._first_edit = self._first_edit is not None, 0, None
        identifier = record.id or f"{record.conversation} {record.at} {len(self._remarks)}"
        if own_words := _own_words(text):
            self._latest = Remark(
                identifier, record.conversation, record.at, own_words, stops_the_agent, False, refused_call
            )

    def _close(self) -> None:
        if self._latest:
            is_rework = self._had_edited and self._first_edit is not None and self._first_edit <= _SOON
            self._remarks.append(self._latest._replace(causes_rework=is_rework))
        self._latest = None

    def to_stored(self) -> object:
        self._close()
        return [remark[:-2] for remark in self._remarks]


def _own_words(text: str) -> str:
    """In a long prompt, what follows the first paragraph is usually pasted."""
    text = text.strip()
    if len(text) > WIDTH:
        text = text.partition("\n\n")[0].partition("```")[0]
    if len(text) > 2 * WIDTH:
        # Half of a secret is no longer recognised, so the cut falls between words.
        text = text[: 2 * WIDTH].rpartition(" ")[0]
    return one_line(mask(text))[:WIDTH]
