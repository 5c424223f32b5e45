"""A past record as the event that the hook would have been sent."""

from copy import copy

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.records import Answer, Prompt, Record, ToolCall, ToolResult


def event_of(record: Record) -> Event | None:
    if isinstance(record, ToolCall):
        return record.event
    if isinstance(record, ToolResult):
        return finished_call(record)
    if isinstance(record, Answer):
        return Event("stop", text=record.text, cwd=record.cwd, continued=record.continued)
    if isinstance(record, Prompt) and record.source in ("person", "command"):
        return Event("prompt", text=record.text, cwd=record.cwd)
    return None


def finished_call(result: ToolResult) -> Event:
    event = copy(result.call.event)
    event.on = "tool_failed" if result.outcome == "failed" else "after_tool"
    event.text = result.heading + result.output
    # Today's disk cannot say whether a file was new then.
    event.new_file = event.new_file or result.created_file
    return event
