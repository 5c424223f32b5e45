"""The one reader of past conversations: in whose form each is, and what could not be read."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.wording import counted
from lessonloop.core.base.files import explain_os_errors
from lessonloop.core.clients import client_named
from lessonloop.core.clients.bulk import parse_outline, parser_for
from lessonloop.core.clients.lines import JsonLines
from lessonloop.core.clients.past.sources import own_sources, readers, sources_at
from lessonloop.core.clients.records import Record, ToolCall
from lessonloop.core.clients.transcript import IN_DATABASE, Transcript

Progress = Callable[[int, int], None]
"""Gets the bytes done, and the bytes in all."""

_PROGRESS_STEPS = 200
_ROWS_TO_TELL_BY = 100
_SHORT_ID = 8
"""Some clients put only so much of a conversation's id into its file's name."""


class CommandList(Transcript):
    """Lines such as `{"command": "ls", "tool": "shell", "s": 1}`, where `s` groups a conversation."""

    def __iter__(self) -> Iterator[Record]:
        client = client_named()
        for row in self.lines:
            if not isinstance(row.get("command"), str):
                self.lines.skipped += 1
                continue
            _, tool = client.tool_names().resolve(str(row.get("tool") or "shell"))
            cwd = str(row.get("cwd", ""))
            call = ToolCall(client.tool_event(tool, row, cwd))
            call.conversation, call.cwd = f"s {row['s']}" if "s" in row else "", cwd
            yield call


def open_transcript(address: str, *, with_commands: bool = False) -> Transcript:
    """Tells the client by the content. Refuses a file that is gone, or in no known form."""
    database = address.rpartition(IN_DATABASE)[0]
    with explain_os_errors("read", Path(address)):
        if os.path.isfile(database) and not os.path.exists(address):
            transcript = next(each for each in readers() if each.has_a_database).open(address)
        else:
            transcript = _recognized(address, with_commands)
    transcript.lines.parse = parser_for(transcript.shape)
    return transcript


def _recognized(path: str, with_commands: bool) -> Transcript:
    lines, rows = JsonLines(path), 0
    lines.parse = parse_outline
    for row in islice(lines, _ROWS_TO_TELL_BY):
        if with_commands and not rows and "command" in row:
            return CommandList(path)
        for reader in readers():
            if reader.recognizes(row):
                return reader(path)
        rows += 1
    if not (rows or lines.skipped) or (rows and path.endswith(".json")):
        # An empty file has nothing to lose, and clients keep small JSON files beside their transcripts.
        return Transcript(path)
    titles = ", ".join(client_named(reader.client).title for reader in readers())
    commands = ', or of commands such as {"command": "ls"}' if with_commands else ""
    raise Refusal(f"{path} holds no conversation. Only UTF-8 JSON of {titles} is read{commands}.")


def records_in(transcript: Transcript) -> Iterator[Record]:
    with explain_os_errors("read", Path(transcript.address)):
        yield from transcript


def damage_in(transcript: Transcript) -> str:
    """A sentence on what was passed over, once the transcript has been read. Empty if nothing was."""
    lines, faults = transcript.lines, []
    if lines.skipped:
        faults.append(f"{counted(lines.skipped, 'line')} could not be read")
    if lines.is_growing:
        faults.append("its end is unfinished, as when it is still being written")
    return f"{transcript.address}: {', and '.join(faults)}." if faults else ""


class PastConversations:
    """Iterating gives each record with the transcript that it is in, file by file.

    `given` are transcripts or folders of them; with none, every client's own are read. What cannot be read
    is named in `problems`, and the rest is read. If that is all that was given, it is refused.
    """

    def __init__(
        self, given: Sequence[Path] = (), *, with_commands: bool = False, progress: Progress | None = None
    ) -> None:
        self.problems: list[str] = []
        self.skipped_lines: dict[Path, int] = {}
        """For each transcript that was read."""
        self._sources = sources_at(given, self.problems) if given else own_sources(self.problems)
        self._named = {os.path.abspath(path) for path in given}
        self._with_commands = with_commands
        self._progress = progress or (lambda done, total: None)

    def __iter__(self) -> Iterator[tuple[Transcript, Record]]:
        total, done, shown, has_records = sum(source.size for source in self._sources), 0, 0, False
        self._progress(0, total)
        for source in self._sources:
            try:
                transcript = open_transcript(source.address, with_commands=self._with_commands)
                is_empty = True
                for record in records_in(transcript):
                    is_empty, has_records = False, True
                    yield transcript, record
                    reached = done + min(source.size, transcript.lines.offset)
                    if reached - shown > total / _PROGRESS_STEPS:
                        self._progress(shown := reached, total)
                self._note(transcript, is_empty and bool(source.size))
            except Refusal as refusal:
                self.problems.append(str(refusal))
            done += source.size
        self._progress(total, total)
        if self._named and self.problems and not has_records:
            raise Refusal("\n".join(self.problems))

    def _note(self, transcript: Transcript, has_no_messages: bool) -> None:
        if type(transcript) is not Transcript:
            self.skipped_lines[Path(transcript.address)] = transcript.lines.skipped
        if has_no_messages and transcript.address in self._named:
            self.problems.append(f"{transcript.address} holds no conversation.")
        elif damage := damage_in(transcript):
            self.problems.append(damage)


def records_of(conversation: str) -> Iterator[Record]:
    """Of one conversation and its subagents, in whichever client it took place."""
    for source in own_sources([]):
        if conversation[:_SHORT_ID] in source.address:
            records = records_in(open_transcript(source.address))
            yield from (record for record in records if record.conversation == conversation)
