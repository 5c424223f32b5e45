"""Reading Codex's transcripts, which it calls rollouts.

Codex calls a tool directly or from a script. Later calls poll a slow command, or a slow script.
Here each command is one call with one result, under the id that began it.
"""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients.codex.outputs import (
    BY_A_HOOK,
    Printed,
    joined,
    parsed,
    printed_by,
    result_of_error,
    unframed,
)
from lessonloop.core.clients.codex.scripts import SCRIPT, calls_in
from lessonloop.core.clients.codex.tools import tool_event
from lessonloop.core.clients.lines import Row
from lessonloop.core.clients.records import (
    Compaction,
    Instructions,
    OwnCommand,
    Record,
    TaskEnd,
    ToolCall,
    ToolResult,
)
from lessonloop.core.clients.tools import string, table
from lessonloop.core.clients.transcript import Transcript, between, files_under, texts

_SHELLS = ("exec_command", "shell_command", "shell", "container.exec", "local_shell")
_POLL = "write_stdin"
_PATCH = "apply_patch"
_OF_NO_USE = ("token_count", "reasoning", "agent_message")
"""Half of all rows."""
_STOPPED_BY_CTRL_C = 130
_LONGEST_POLLED = 2**18

_AGENTS = "# AGENTS.md instructions"
_SCRIPT_ERROR = "Script error:\n"
_SCRIPT_RUNNING = re.compile(r"Script running with cell ID (\w+)")


@dataclass
class _Script:
    call_id: str
    text: str
    at: str
    start: int
    calls: list[tuple[str, object]]
    parts: list[str] = field(default_factory=list)
    recorded: set[int] = field(default_factory=set)
    """Those of `calls` for which the client wrote a record of their own, as newer versions do."""


@dataclass
class _Process:
    """A command that was still running when its call returned."""

    result: ToolResult
    """What is known so far. Each poll gives a new one."""
    start: int


class CodexTranscript(Transcript):
    client = "codex"
    purposes = dict.fromkeys(("update_plan", "request_user_input", "web__run"), "look")
    shape = (
        *("type", "timestamp"),
        (
            "payload",
            (
                *("type", "id", "cwd", "source", "turn_id", "role", "phase", "call_id", "name", "namespace"),
                *("arguments", "input", "action", "output", "item", ("content", ("text",))),
            ),
        ),
    )

    def __init__(self, path: str | os.PathLike[str], offset: int = 0) -> None:
        super().__init__(path, offset)
        self._turn = ""
        self._scripts: dict[str, _Script] = {}
        """By the id of the call whose output is the script's next: its own, or a later `wait`."""
        self._cells: dict[str, _Script] = {}
        """The scripts that are still running, by the id with which they are waited for."""
        self._processes: dict[str, _Process] = {}
        self._polls: dict[str, str] = {}
        """Which process each unanswered poll asks about."""
        self._outdated: set[Record] = set()
        self._background: dict[str, str] = {}
        """The call that began each process which outlived its turn."""
        if offset:
            self._read_header(table(self.first_row().get("payload")))

    @staticmethod
    def own_files(folder: str) -> list[str]:
        places = (os.path.join(folder, name) for name in ("sessions", "archived_sessions"))
        return [path for place in places for path in files_under(place, ".jsonl")]

    @staticmethod
    def recognizes(row: Row) -> bool:
        return "payload" in row and row.get("type") in ("session_meta", "response_item", "event_msg")

    @property
    def resume_at(self) -> int:
        starts = [each.start for each in (*self._scripts.values(), *self._cells.values())]
        return min(
            super().resume_at, *starts, *(each.start for each in self._processes.values()), self.lines.offset
        )

    @property
    def awaits_results(self) -> bool:
        return bool(self.waiting or self._scripts)

    def __iter__(self) -> Iterator[Record]:
        """A polled command's result stands at its last poll, so records are held until that is known."""
        held: list[Record] = []
        for record in super().__iter__():
            if not (held or self._processes):
                yield record
                continue
            held.append(record)
            if not self._processes:
                yield from (each for each in held if each not in self._outdated)
                held.clear()
                self._outdated.clear()
        yield from (each for each in held if each not in self._outdated)

    def _end_turn(self) -> Iterator[Record]:
        self._background |= {name: each.result.call.event.call_id for name, each in self._processes.items()}
        for unfinished in (self._processes, self._scripts, self._cells, self._polls):
            unfinished.clear()
        return self.answer()

    def read(self, row: Row) -> Iterable[Record]:
        kind, payload = row.get("type"), table(row.get("payload"))
        if payload.get("type") in _OF_NO_USE:
            return ()
        self.at = string(row.get("timestamp"))
        if kind == "response_item":
            return self._response(payload)
        if kind == "event_msg":
            return self._event(payload)
        if kind == "turn_context":
            self.cwd, self._turn = string(payload.get("cwd")) or self.cwd, string(payload.get("turn_id"))
        elif kind == "session_meta" and not self.conversation:
            # A fork goes on to repeat its parent's header.
            self._read_header(payload)
        return [self.placed(Compaction())] if kind == "compacted" else ()

    def _read_header(self, header: Row) -> None:
        self.conversation, self.cwd = string(header.get("id")), string(header.get("cwd"))
        if subagent := table(header.get("source")).get("subagent"):
            parent = table(table(subagent).get("thread_spawn")).get("parent_thread_id")
            self.agent, self.conversation = self.conversation, string(parent) or self.conversation

    def _event(self, payload: Row) -> Iterable[Record]:
        kind = payload.get("type")
        if kind == "item_completed":
            return self._item(table(payload.get("item")))
        if kind == "task_complete":
            return self._end_turn()
        if kind == "task_started":
            self._turn = string(payload.get("turn_id"))
        elif kind == "turn_aborted":
            self.interrupt()
            return self._end_turn()
        return ()

    def _response(self, payload: Row) -> Iterable[Record]:
        kind, call_id = payload.get("type"), string(payload.get("call_id"))
        if kind == "message":
            return self._message(payload)
        if kind == "function_call":
            name = string(payload.get("name"))
            namespace = string(payload.get("namespace"))
            name = f"{namespace.rstrip('_')}__{name}" if namespace.startswith("mcp__") else name
            return self._direct_call(name, parsed(string(payload.get("arguments"))), call_id)
        if kind == "custom_tool_call":
            return self._direct_call(string(payload.get("name")), payload.get("input"), call_id)
        if kind == "local_shell_call":
            return self._direct_call("local_shell", payload.get("action"), call_id)
        if kind in ("function_call_output", "custom_tool_call_output"):
            output = payload.get("output")
            return self._output(call_id, texts(table(output).get("content", output)))
        return ()

    def _message(self, message: Row) -> Iterator[Record]:
        parts = [part.strip() for part in texts(message.get("content"))]
        if message.get("role") == "assistant" and message.get("phase") != "commentary":
            self.say("\n".join(parts), self._id_of("\n".join(parts)))
        if message.get("role") != "user":
            return
        yield from self.answer()
        typed = []
        for text in parts:
            if text.startswith((_AGENTS, "<user_instructions>")):
                body = between(text, "INSTRUCTIONS") or between(text, "user_instructions")
                # The user's own file comes first.
                yield self.placed(
                    Instructions("AGENTS.md", body.rpartition("--- project-doc ---")[2].strip())
                )
            elif text.startswith("<skill>"):
                body = text.partition("</path>")[2].removesuffix("</skill>")
                yield self.placed(Instructions(between(text, "path"), body.strip()))
            elif text.startswith("<user_shell_command>"):
                yield self.placed(OwnCommand())
            elif text.startswith("<hook_prompt"):
                yield self.prompt(re.sub(r"</?hook_prompt[^>]*>", "", text), self._id_of(text), "hook")
            elif text and not (text.startswith("<") and text.endswith(">")):
                typed.append(text.rpartition("## My request for Codex:")[2].strip())
        if text := "\n".join(typed):
            yield self.prompt(text, self._id_of(text))

    def _id_of(self, text: str) -> str:
        return f"{self._turn or self.at} {zlib.crc32(text.encode(errors='replace')):x}"

    def _direct_call(self, name: str, argument: object, call_id: str) -> Iterator[Record]:
        self.said = None
        if name == SCRIPT and isinstance(argument, str):
            self._scripts[call_id] = _Script(call_id, argument, self.at, self.lines.start, calls_in(argument))
        elif name == "wait" and "cell_id" in table(argument):
            if script := self._cells.pop(str(table(argument)["cell_id"]), None):
                self._scripts[call_id] = script
        elif name == _POLL:
            self._polls[call_id] = str(table(argument).get("session_id"))
        else:
            yield self.call(self._tool_event(name, argument, call_id), call_id)

    def _tool_event(self, name: str, argument: object, call_id: str) -> Event:
        fields, cwd = table(argument), self.cwd
        if name in _SHELLS:
            command = fields.get("cmd") or fields.get("command")
            if folder := string(fields.get("workdir") or fields.get("working_directory")):
                is_absolute = re.match(r"[/\\]|[A-Za-z]:", folder)
                cwd = folder if is_absolute else f"{cwd}/{folder}".removesuffix("/.")
            if isinstance(command, list) and command[:1] == [_PATCH]:
                name, fields = _PATCH, {"command": command[-1]}
            else:
                name, fields = "Bash", {**fields, "command": _command_line(command)}
        elif name == _PATCH:
            fields = {"command": string(fields.get("input", argument))}
        elif isinstance(argument, str):
            fields = {"input": argument}
        return tool_event(name, fields, cwd=cwd, call_id=call_id)

    def _output(self, call_id: str, parts: list[str]) -> Iterable[Record]:
        if script := self._scripts.pop(call_id, None):
            return self._script_output(script, parts)
        text = "\n".join(parts)
        if call_id in self._polls:
            return self._polled(self._polls.pop(call_id), unframed(text) or Printed(""))
        if call_id not in self.waiting:
            return ()
        call, start = self.waiting[call_id]
        if printed := unframed(text):
            return self._ran(call, start, printed)
        can_only_be_an_error = call.event.kind in ("shell", "write") or BY_A_HOOK.search(text[:80])
        return [self.ended(result_of_error(call, text) if can_only_be_an_error else ToolResult(call, text))]

    def _ran(self, call: ToolCall, start: int, printed: Printed) -> Iterator[Record]:
        result = ToolResult(call, printed.output or "")
        result.exit_with(printed.status)
        if printed.process and printed.status is None and call.event.kind == "shell":
            result.task = printed.process
            self._processes[printed.process] = _Process(result, start)
        elif call.event.kind == "write":
            result.status, result.is_slip = None, result.outcome == "failed"
            result.created_file = "\nA " in result.output
        yield self.ended(result)

    def _polled(self, process_id: str, printed: Printed) -> Iterator[Record]:
        if process := self._processes.pop(process_id, None):
            earlier = process.result
            self._outdated.add(earlier)
            result = ToolResult(earlier.call, (earlier.output + (printed.output or ""))[-_LONGEST_POLLED:])
            result.exit_with(printed.status)
            if printed.status is None:
                # A script that prints only the output does not show whether the command has ended.
                result.task = printed.process
                self._processes[process_id] = _Process(result, process.start)
            elif printed.status == _STOPPED_BY_CTRL_C:
                result.outcome = "cancelled"
            yield self.ended(result)
        elif printed.status is not None and process_id in self._background:
            yield self.placed(TaskEnd(printed.output or "", self._background.pop(process_id), printed.status))

    def _item(self, item: Row) -> Iterator[Record]:
        """Newer versions record the end of each command and patch, also inside a script."""
        kind, item_id = item.get("type"), string(item.get("id"))
        if kind not in ("CommandExecution", "FileChange") or item.get("source") == "user_shell":
            return
        if item.get("status") == "declined":
            return
        output = string(item.get("aggregated_output")) or string(item.get("stdout")) + string(
            item.get("stderr")
        )
        status = item.get("exit_code", int(item.get("status") == "failed"))
        printed = Printed(output, status if isinstance(status, int) else None)
        if process := self._processes.pop(str(item.get("process_id")), None):
            self._outdated.add(process.result)
            yield from self._ran(process.result.call, 0, printed)
        elif str(item.get("process_id")) in self._background:
            yield from self._polled(str(item.get("process_id")), printed)
        elif item_id in self.waiting:
            yield from self._ran(self.waiting[item_id][0], 0, printed)
        elif scripts := [*self._cells.values(), *self._scripts.values()]:
            call = self.call(self._recorded_event(item, scripts[-1]), item_id)
            call.at = scripts[-1].at
            yield call
            yield from self._ran(call, 0, printed)

    def _recorded_event(self, item: Row, script: _Script) -> Event:
        """Also marks which of the script's calls the item is."""
        is_patch, command = item["type"] == "FileChange", _command_line(item.get("command"))
        open_calls = [
            (number, argument)
            for number, (name, argument) in enumerate(script.calls)
            if number not in script.recorded and (name == _PATCH if is_patch else name in _SHELLS)
        ]
        same = [each for each in open_calls if table(each[1]).get("cmd") == command]
        number, argument = (same or open_calls or [(-1, None)])[0]
        script.recorded.add(number)
        if is_patch:
            files = "".join(f"*** Update File: {path}\n" for path in table(item.get("changes")))
            patch = string(argument) or f"*** Begin Patch\n{files}*** End Patch"
            return self._tool_event(_PATCH, patch, string(item.get("id")))
        folder = re.sub(r"\Afile://(?:/(?=[A-Za-z]:))?", "", unquote(string(item.get("cwd"))))
        return self._tool_event(_SHELLS[0], {"cmd": command, "workdir": folder}, string(item.get("id")))

    def _script_output(self, script: _Script, parts: list[str]) -> Iterator[Record]:
        heading, _, rest = (parts or [""])[0].partition("Output:\n")
        script.parts += filter(None, [rest, *parts[1:]])
        if running := _SCRIPT_RUNNING.match(heading):
            self._cells[running[1]] = script
            return
        error = "" if heading.startswith(("Script completed", "Script failed")) else "aborted"
        if heading.startswith("Script failed") and script.parts:
            script.parts[-1], _, error = script.parts[-1].rpartition(_SCRIPT_ERROR)
        printed = printed_by(script.text, [part for part in script.parts if part])
        thrower = _thrower(script, error, len(printed))
        for number, name, argument, own in _with_outputs(script.calls[:thrower], printed):
            if name == _POLL:
                yield from self._polled(str(table(argument).get("session_id")), own)
            elif number not in script.recorded:
                yield (call := self._scripted_call(script, number, name, argument))
                yield from self._ran(call, script.start, own)
        if error and thrower is not None:
            name, argument = script.calls[thrower] if thrower < len(script.calls) else (SCRIPT, script.text)
            if name != _POLL:
                yield (call := self._scripted_call(script, thrower, name, argument))
                yield self.ended(result_of_error(call, error))

    def _scripted_call(self, script: _Script, number: int, name: str, argument: object) -> ToolCall:
        event = self._tool_event(name, argument, script.call_id)
        if event.kind == "shell" and not event.text:
            event = self._tool_event(SCRIPT, script.text, script.call_id)
        call = self.call(event, f"{script.call_id} {number}" if number else script.call_id)
        call.at = script.at
        return call


def _thrower(script: _Script, error: str, printed: int) -> int | None:
    """Which call ended the script with this error. One past the last means the script's own code."""
    if not error:
        return None
    unfinished = [number for number in range(len(script.calls)) if number not in script.recorded]
    named = [number for number in unfinished if error.startswith(script.calls[number][0])]
    if named or re.match(r"\w*Error\b", error):
        return named[0] if named else len(script.calls)
    able = [
        number for number in unfinished if script.calls[number][0] in (*_SHELLS, _PATCH, _POLL)
    ] or unfinished
    return next((number for number in able if number >= printed), able[0] if able else len(script.calls))


def _with_outputs(
    calls: list[tuple[str, object]], printed: list[Printed]
) -> Iterator[tuple[int, str, object, Printed]]:
    """Each call with its number and its output. Commands whose outputs are mixed become one call."""
    if len(calls) == len(printed) == 1:
        yield 0, *calls[0], printed[0]
        return
    commands = [number for number, (name, _) in enumerate(calls) if name in (*_SHELLS, _POLL)]
    exact = [each for each in printed if each.is_exact]
    outputs: dict[int, Printed] = {}
    merged: list[int] = []
    for numbers, results in ((commands, exact), (commands, printed), (list(range(len(calls))), printed)):
        if numbers and len(numbers) == len(results):
            outputs = dict(zip(numbers, results, strict=True))
            break
    else:
        merged = [number for number in commands if calls[number][0] != _POLL]
        outputs = {(merged or commands or [0])[0]: joined(exact or printed)}
    for number, (name, argument) in enumerate(calls):
        if number in merged[:1]:
            lines = [_command_line(table(calls[each][1]).get("cmd")) for each in merged]
            argument = {**table(argument), "cmd": "\n".join(filter(None, lines))}
        if number not in merged[1:]:
            yield number, name, argument, outputs.get(number, Printed(""))


def _command_line(command: object) -> str:
    if not isinstance(command, list):
        return string(command)
    words = [str(word) for word in command]
    is_in_a_shell = len(words) > 2 and words[-2].lower() in ("-c", "-lc", "-command", "/c")
    return words[-1] if is_in_a_shell else " ".join(words)


READER = CodexTranscript
