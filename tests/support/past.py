"""A small history with one mistake in it, written where Claude Code keeps its transcripts."""

import os
from pathlib import Path

from support.transcripts import Conversation

WRONG, RIGHT = "cargo test --lib cart", "cargo test --bin shop cart"
ERROR = "error: no library targets found in package `shop`"


def dated(talk, day):
    """Also gives its calls ids that no other conversation has."""
    for second, row in enumerate(talk.rows):
        row["timestamp"] = f"2026-03-{day:02}T10:00:{second:02}.000Z"
        for block in row["message"]["content"]:
            for key in {"id", "tool_use_id"} & set(block) if isinstance(block, dict) else ():
                block[key] = row["sessionId"] + "-" + block[key].rpartition("-")[2]
    return talk


def mistaken(name, folder, wrong=WRONG, error=ERROR):
    talk = Conversation(name, folder).prompt("Fix the cart").run("git status", "clean")
    return (
        talk.run(wrong, f"Exit code 101\n{error}", is_error=True)
        .run(RIGHT, "test result: ok")
        .answer("Done.")
    )


def save_own(talk, day=1):
    name = talk.common["sessionId"]
    return dated(talk, day).save(Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", "any", f"{name}.jsonl"))


def own_history(folder, conversations=4, prefix="talk", **mistake):
    return [
        save_own(mistaken(f"{prefix}{day}", folder, **mistake), day) for day in range(1, conversations + 1)
    ]
