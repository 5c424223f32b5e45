"""The one reader of past conversations: which files, in whose form, and what could not be read."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import explain_os_errors
from lessonloop.core.clients import all_clients, client_named
from lessonloop.core.clients.lines import JsonLines
from lessonloop.core.clients.records import Record, ToolCall, Transcript

Progress = Callable[[int, int], None]
"""Gets the bytes done, and the bytes in all."""

_PROGRESS_STEPS = 200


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


class PastConversations:
    """Iterating gives each record with the transcript that it is in, file by file.

    `given` are transcripts or folders of them; with none, every client's own are read. A given file that
    cannot be read is refused. Any other is named in `problems`, and the rest is read.
    """

    def __init__(
        self, given: Sequence[Path] = (), *, with_commands: bool = False, progress: Progress | None = None
    ) -> None:
        self.problems: list[str] = []
        self.skipped_lines: dict[Path, int] = {}
        """For each file that was read."""
        self._named = {Path(os.path.abspath(path)) for path in given}
        self._sizes = _sizes_of(given)
        self._with_commands = with_commands
        self._progress = progress or (lambda done, total: None)

    def __iter__(self) -> Iterator[tuple[Transcript, Record]]:
        total, done, shown = sum(self._sizes.values()), 0, 0
        self._progress(0, total)
        for path, size in self._sizes.items():
            try:
                for transcript, record in self._read(path, size):
                    yield transcript, record
                    reached = done + min(size, transcript.lines.offset)
                    if reached - shown > total / _PROGRESS_STEPS:
                        self._progress(shown := reached, total)
            except Refusal as refusal:
                if path in self._named:
                    raise
                self.problems.append(str(refusal))
            done += size
        self._progress(total, total)

    def _read(self, path: Path, size: int) -> Iterator[tuple[Transcript, Record]]:
        with explain_os_errors("read", path):
            transcript, is_empty = self._open(path), True
            for record in transcript:
                is_empty = False
                yield transcript, record
        if is_empty and size and path in self._named:
            commands = ', or of commands such as {"command": "ls"}' if self._with_commands else ""
            raise Refusal(f"{path} holds no conversation. Give UTF-8 JSON Lines of a transcript{commands}.")
        self.skipped_lines[path] = transcript.lines.skipped

    def _open(self, path: Path) -> Transcript:
        if self._with_commands and "command" in next(iter(JsonLines(path)), {}):
            return CommandList(path)
        return client_named().open_transcript(path)


def records_of(conversation: str) -> Iterator[Record]:
    """Of one conversation and its subagents, in whichever client it took place."""
    for client in all_clients():
        for path in client.transcripts_of(conversation):
            with explain_os_errors("read", Path(path)):
                yield from client.open_transcript(path)


def _sizes_of(given: Sequence[Path]) -> dict[Path, int]:
    """Each file once."""
    sizes = {}
    places: list[str | None] = [str(path) for path in given]
    for place in places or [None]:
        for name in (name for client in all_clients() for name in client.find_transcripts(place)):
            path = Path(os.path.abspath(name))
            if path.is_file():
                with explain_os_errors("read", path):
                    sizes[path] = path.stat().st_size
            elif name == place:
                raise Refusal(f"{place} is not a file or a folder.")
    return sizes
