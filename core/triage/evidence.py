"""A finding's evidence in words and counts, and the real calls around one of its occurrences."""

import re
from collections import Counter, deque
from collections.abc import Iterable
from datetime import date
from typing import Literal, NamedTuple

from lessonloop.catalog.dates import moment_of
from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.triggers.text import cut
from lessonloop.catalog.wording import counted
from lessonloop.core.base.colour import without_colour
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients.records import Answer, Prompt, Record, ToolResult
from lessonloop.core.store.findings import Finding, Occurrence

_BEFORE, _AFTER = 3, 6
_LONGEST_TEXT = 1200
_MOST_LINES = 6


def days_of(finding: Finding) -> list[date]:
    """On which day each affected conversation first showed it."""
    first = {each.conversation: each.at for each in reversed(finding.occurrences) if each.at}
    return sorted(moment.date() for moment in map(moment_of, first.values()) if moment)


def last_day_of(findings: Iterable[Finding], project: str) -> date:
    """On which any mistake was last made there. A plot that ran on to today would show idle days as clean."""
    last = moment_of(max((each.last_seen for each in findings if project in each.projects), default=""))
    return last.date() if last else date.today()


def seen_in_words(finding: Finding, total: int = 0) -> str:
    """`total` is how many conversations its projects have."""
    times = len(finding.occurrences)
    conversations = counted(finding.conversations, "conversation")
    if total > finding.conversations:
        conversations = f"{finding.conversations:,} of {total:,} conversations"
    return f"{times:,} times in {conversations}" if times > finding.conversations else f"in {conversations}"


def period_in_words(finding: Finding) -> str:
    first, last = moment_of(finding.first_seen), moment_of(finding.last_seen)
    if not (first and last):
        return ""
    return f"on {last.date()}" if first.date() == last.date() else f"{first.date()} to {last.date()}"


def cost_in_words(finding: Finding) -> str:
    cost, parts = finding.cost, []
    if cost.calls:
        parts.append(counted(cost.calls, "call"))
    if cost.seconds >= 2 * 3600:
        parts.append(counted(round(cost.seconds / 3600), "hour"))
    elif cost.seconds >= 90:
        parts.append(counted(round(cost.seconds / 60), "minute"))
    elif cost.seconds:
        parts.append(counted(cost.seconds, "second"))
    spent = " and ".join(parts)
    stepped_in = f"you stepped in {counted(cost.interventions, 'time')}" if cost.interventions else ""
    return "; ".join(filter(None, [spent, stepped_in]))


def counts_over_time(days: list[date], last: date, most_columns: int) -> list[int]:
    """From the first of `days` until `last`, in columns of equally many days."""
    if not days:
        return []
    span = (max(last, days[-1]) - days[0]).days + 1
    days_a_column = -(-span // most_columns)
    counts = Counter((day - days[0]).days // days_a_column for day in days)
    return [counts[column] for column in range(-(-span // days_a_column))]


class Moment(NamedTuple):
    """One call, prompt or answer of a past conversation. All text is masked."""

    who: Literal["person", "agent", "tool"]
    text: str
    tool: str = ""
    how: str = ""
    """Of a call: as the judge says."""
    output: str = ""
    is_the_occurrence: bool = False


def moments_around(occurrence: Occurrence) -> list[Moment]:
    """From the transcript itself. Refuses if its client has deleted it since."""
    from lessonloop.core.clients.past.reading import open_transcript, records_in

    before: deque[Record] = deque(maxlen=_BEFORE)
    after: list[Record] = []
    for record in records_in(open_transcript(occurrence.transcript)):
        if record.agent != occurrence.agent or not _is_shown(record):
            continue
        call = record.call.event.call_id if isinstance(record, ToolResult) else None
        if after or occurrence.call in (call, record.id):
            after.append(record)
        else:
            before.append(record)
        if len(after) > _AFTER:
            break
    if not after:
        raise Refusal(f"{occurrence.transcript} no longer holds that call.")
    return [_moment(record, record is after[0]) for record in [*before, *after]]


def _is_shown(record: Record) -> bool:
    if isinstance(record, Prompt):
        return record.source in ("person", "command")
    return isinstance(record, ToolResult | Answer)


def _moment(record: Record, is_the_occurrence: bool) -> Moment:
    from lessonloop.core.clients.past.judge import judge

    if not isinstance(record, ToolResult):
        assert isinstance(record, Prompt | Answer)
        who: Literal["person", "agent"] = "person" if isinstance(record, Prompt) else "agent"
        return Moment(who, _masked(record.text), is_the_occurrence=is_the_occurrence)
    event, ending = record.call.event, judge(record)
    text = event.path if event.kind == "write" and event.path else event.text
    if event.path not in text:
        text = f"{text} {event.path}"
    lines = list(ending.errors) or ending.reason.splitlines()
    if not lines and (event.kind == "shell" or ending.went_wrong):
        lines = mask(without_colour(record.output)).strip().splitlines()[-_MOST_LINES:]
    output = _masked(_relative("\n".join(lines[:_MOST_LINES]), record.cwd))
    tool = "" if event.kind == "shell" else event.tool
    return Moment("tool", _masked(_relative(text, record.cwd)), tool, ending.how, output, is_the_occurrence)


def _relative(text: str, folder: str) -> str:
    if not folder.strip("/"):
        return text
    return re.sub(
        rf"(?<![\w/\\]){re.escape(folder)}(?:([/\\])|(?![\w.-]))", lambda found: "" if found[1] else ".", text
    )


def _masked(text: str) -> str:
    return cut(mask(text).strip(), _LONGEST_TEXT)
