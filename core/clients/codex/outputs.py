"""What Codex's tools and scripts print: a command's output and exit status, or an error."""

import json
import re
from dataclasses import dataclass

from lessonloop.core.clients.codex.scripts import SCRIPT, unescaped
from lessonloop.core.clients.lines import Row
from lessonloop.core.clients.records import ToolCall, ToolResult
from lessonloop.core.clients.tools import string, table, tables

_CUT = re.compile(r"(?:Warning: truncated output[^\n]*\n)?(?:Total output lines: \d+\n\n?)?")
_STATUS = re.compile(r"\bexit(?:_code)?\W{1,3}?(-?\d{1,10})\b", re.IGNORECASE)
_PROCESS = re.compile(r"\bsession(?:_id)?\W{1,3}(\d{1,10})\b", re.IGNORECASE)
_FIELDS_OF_A_COMMAND = {"chunk_id", "exit_code", "session_id", "wall_time_seconds"}
_MARGIN = 120

BY_A_HOOK = re.compile(r"blocked by PreToolUse hook: (.*?)(?:\. (?:Command|Tool): .*)?\Z", re.DOTALL)
_BY_THE_PERSON = re.compile(r"rejected by user(?! approval)")
_BY_A_PERMISSION = re.compile(r"\b[Rr]ejected\b|blocked by policy|approval policy is")
_HEADING = re.compile(
    r"(?:Command: .*\n)?(?:(?:Chunk ID|Wall time|Exit code|Process|Original|Total)\b.*\n)+Output:\n?"
)
_STATUS_IN_HEADING = re.compile(r"(?:Exit code:|exited with code) (-?\d{1,10})")
_PROCESS_IN_HEADING = re.compile(r"running with session ID (\w+)")


@dataclass
class Printed:
    """What one call of a shell tool gave back."""

    output: str | None
    status: int | None = None
    process: str = ""
    """Set while the command is still running. Later calls poll it by this id."""
    is_exact: bool = False
    """The script printed the tool's result as it came."""


def printed_by(script: str, parts: list[str]) -> list[Printed]:
    """One for each result that the script printed, as far as they can be told apart."""
    found: list[Printed] = []
    for part in parts:
        cut = _CUT.match(part)
        text = part[cut.end() :] if cut else part
        if text == "{}":
            continue
        if exact := _exact_results(text):
            found += exact
        elif found and found[-1].output is None:
            found[-1].output = text
        else:
            own = _in_own_words(script, text)
            is_only_a_label = len(text) < _MARGIN // 3 and (own.status is not None or own.process)
            if is_only_a_label and found and found[-1].status is None and not found[-1].is_exact:
                found[-1].status, found[-1].process = own.status, own.process
            else:
                found.append(own)
    return found


def _exact_results(text: str) -> list[Printed]:
    if not any(
        f'"{name}"' in text[:_MARGIN] or f'"{name}"' in text[-_MARGIN:] for name in _FIELDS_OF_A_COMMAND
    ):
        return []
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        # Several results may share one text, and the client cuts the middle out of a long one.
        lines = [line for line in text.split("\n") if line.startswith(('{"chunk_id"', '{"exit_code"'))]
        return list(map(_cut_result, lines)) if sum(map(len, lines)) > len(text) / 2 else []
    rows = tables(value) or [table(value)]
    rows = [
        each
        for row in rows
        for each in (row, *map(table, row.values()))
        if _FIELDS_OF_A_COMMAND & each.keys()
    ]
    return [_exact_result(row) for row in rows]


def _exact_result(row: Row) -> Printed:
    output, status = row.get("output"), row.get("exit_code")
    return Printed(
        output if isinstance(output, str) else None,
        status if isinstance(status, int) else None,
        str(row.get("session_id") or ""),
        is_exact=True,
    )


def _cut_result(line: str) -> Printed:
    heading, _, output = line.partition('"output":"')
    result = _in_own_words("exit_code session_id", heading)
    result.output = unescaped(output.removesuffix('"}'))
    result.is_exact = True
    return result


def _in_own_words(script: str, text: str) -> Printed:
    """A script may print the status beside the output, as in `exit=1`."""
    edges = f"{text[:_MARGIN]}\n{text[-_MARGIN:]}"
    status = _STATUS.search(edges) if "exit_code" in script else None
    process = _PROCESS.search(edges) if "session_id" in script and not status else None
    return Printed(text, int(status[1]) if status else None, process[1] if process else "")


def joined(results: list[Printed]) -> Printed:
    statuses = [each.status for each in results if each.status is not None]
    process = results[-1].process if results else ""
    output = "\n".join(each.output for each in results if each.output)
    return Printed(output, None if process else max(statuses, key=abs, default=None), process)


def parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def unframed(text: str) -> Printed | None:
    """The output of a command or a patch that ran. None for any other text."""
    if heading := _HEADING.match(text):
        status, process = _STATUS_IN_HEADING.search(heading[0]), _PROCESS_IN_HEADING.search(heading[0])
        return Printed(
            text[heading.end() :], int(status[1]) if status else None, process[1] if process else ""
        )
    if text.startswith('{"output"') and (fields := table(parsed(text))):
        status = table(fields.get("metadata")).get("exit_code")
        return Printed(string(fields["output"]), status if isinstance(status, int) else None)
    return Printed(text) if text.startswith("Success.") else None


def result_of_error(call: ToolCall, text: str) -> ToolResult:
    result = ToolResult(call, text, "failed")
    if text.startswith(("apply_patch verification failed", "failed to parse function arguments")):
        result.is_slip = "No such file" not in text
    elif by_a_hook := BY_A_HOOK.search(text):
        result.refuse("hook", by_a_hook[1])
    elif _BY_THE_PERSON.search(text):
        result.refuse("person")
    elif _BY_A_PERMISSION.search(text):
        result.refuse("permission", re.split(r"[Rr]ejected\W+", text)[-1].rstrip('\\")} '))
    elif re.match(r"(?:Wall time.*\n)?aborted", text):
        result.outcome = "cancelled"
    else:
        result.is_slip = call.event.tool == SCRIPT
    return result
