"""Claude Code itself against a scripted model: offline, in a scratch home, through drive_claude.py alone."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

VARIABLE = "REAL_CLAUDE"
DRIVER = Path(__file__).with_name("drive_claude.py")
CLIENT = os.environ.get(VARIABLE, "")

needs_real_client = pytest.mark.skipif(
    not CLIENT or sys.platform != "linux",
    reason=f"needs Linux, and {VARIABLE} naming a fresh Claude Code executable (docs/hooks.md)",
)


def tool(name, **tool_input):
    """A model turn that calls one tool."""
    return {"tools": [{"name": name, "input": tool_input}]}


@dataclass
class Conversation:
    record: dict

    def heard(self, lane="main"):
        """For each request to the model in a lane, all its messages as one text."""
        requests = (each for each in self.record["requests"] if each["lane"] == lane)
        return [json.dumps(each["body"]["messages"], ensure_ascii=False) for each in requests]


def converse(folder, turns, *, prompts=("Go.",), subagents=None, tools="Bash,Agent,Read,Write,Edit"):
    """A new conversation in `folder`, under the test's scratch home and the settings installed there."""
    config = Path(os.environ["CLAUDE_CONFIG_DIR"])
    scratch = Path(tempfile.mkdtemp(dir=config.parents[1]))
    script, out = scratch / "script.json", scratch / "run.json"
    script.write_text(json.dumps({"prompts": list(prompts), "turns": turns, "subagents": subagents or {}}))
    for kept in (path for path in (config / "rules", config / "references") if path.is_dir()):
        shutil.copytree(kept, scratch / "client-home/.claude" / kept.name)
    options = {
        "--client": CLIENT,
        "--settings": config / "settings.json",
        "--home": scratch / "client-home",
        "--cwd": folder,
        "--script": script,
        "--out": out,
    }
    arguments = [str(word) for option in options.items() for word in option]
    client_arguments = ["--permission-mode", "default", "--allowedTools", tools]
    done = subprocess.run(
        [sys.executable, DRIVER, *arguments, "--", *client_arguments], capture_output=True, encoding="utf-8"
    )
    record = json.loads(out.read_text(encoding="utf-8")) if out.exists() else {}
    assert done.returncode == 0, (done.stderr, record.get("runs"))
    assert not record["unused_turns"]
    return Conversation(record)
