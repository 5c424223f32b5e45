"""What a backtest replays: transcripts, and JSON Lines of commands."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.files import explained
from lessonloop.core.clients.claude.protocol import tool_event
from lessonloop.core.clients.claude.transcripts import Transcript, find_transcripts
from lessonloop.core.clients.past.lines import JsonLines
from lessonloop.core.clients.past.records import Record, ToolCall


class Commands:
    """Lines such as `{"command": "ls", "tool": "Bash", "s": 1}`, where `s` groups a conversation."""

    def __init__(self, path: Path) -> None:
        self.lines = JsonLines(path)

    def __iter__(self) -> Iterator[Record]:
        for row in self.lines:
            if not isinstance(row.get("command"), str):
                self.lines.skipped += 1
                continue
            tool, cwd = str(row.get("tool") or "shell"), str(row.get("cwd", ""))
            call = ToolCall(tool_event("Bash" if tool == "shell" else tool, row, cwd=cwd))
            call.conversation, call.cwd = f"s {row['s']}" if "s" in row else "", cwd
            yield call


def open_source(path: Path) -> Transcript | Commands:
    first = next(iter(JsonLines(path)), {})
    return Commands(path) if "command" in first else Transcript(path)


def source_files(given: Sequence[Path]) -> dict[Path, int]:
    """Each file once, with its size. With nothing given, the user's own transcripts."""
    sizes = {}
    places: list[str | None] = [str(path) for path in given]
    for place in places or [None]:
        for name in find_transcripts(place):
            path = Path(os.path.abspath(name))
            if path.is_file():
                with explained("read", path):
                    sizes[path] = path.stat().st_size
            elif name == place:
                raise Refusal(f"{place} is not a file or a folder.")
    return sizes
