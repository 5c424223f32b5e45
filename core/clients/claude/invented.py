"""Writing an invented conversation as Claude Code would have kept it."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from lessonloop.core.base.files import write_bytes
from lessonloop.core.clients.lines import Row
from lessonloop.core.clients.turns import Turn

_REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
_SECONDS_A_ROW = 9


def write_conversation(home: Path, name: str, folder: Path, start: datetime, turns: Sequence[Turn]) -> None:
    rows = (row for number, turn in enumerate(turns) for row in _rows(turn, f"{name}-{number}"))
    lines = []
    for number, row in enumerate(rows):
        at = start + timedelta(seconds=number * _SECONDS_A_ROW)
        place = {
            "sessionId": name,
            "cwd": str(folder),
            "uuid": f"{name}.{number}",
            "timestamp": at.isoformat(),
        }
        lines.append(json.dumps(row | place) + "\n")
    project = re.sub(r"[^A-Za-z0-9]", "-", str(folder))
    write_bytes(home / "projects" / project / f"{name}.jsonl", "".join(lines).encode())


def _rows(turn: Turn, call: str) -> Iterator[Row]:
    def row(kind: str, content: object) -> Row:
        return {"type": kind, "message": {"id": call, "content": content}}

    if turn.kind == "say":
        yield row("user", turn.text)
    elif turn.kind == "answer":
        yield row("assistant", [{"type": "text", "text": turn.text}])
    else:
        tool, field = ("Edit", "file_path") if turn.kind == "edit" else ("Bash", "command")
        output = {"fail": f"Exit code 1\n{turn.output}", "refuse": _REFUSAL + turn.output}.get(turn.kind)
        yield row("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": {field: turn.text}}])
        result = {"type": "tool_result", "tool_use_id": call, "content": output or turn.output}
        yield row("user", [result | {"is_error": output is not None}])
