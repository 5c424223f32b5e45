"""Real clients against a scripted model: offline, in a scratch home, through the two drivers alone."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

PACKAGES = {
    "claude": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "copilot": "@github/copilot",
    "opencode": "opencode-ai",
}
VARIABLE = "REAL_CLIENTS"
"""Names the folder into which npm has installed them."""
CLAUDE_DRIVER = Path(__file__).with_name("drive_claude.py")
_FOLDER = os.path.abspath(os.environ[VARIABLE]) if os.environ.get(VARIABLE) else ""


def executable(client):
    return Path(_FOLDER, "node_modules", ".bin", client)


def needs(client):
    return pytest.mark.skipif(
        not (_FOLDER and executable(client).exists() and sys.platform == "linux"),
        reason=f"needs Linux, and a fresh {client} under {VARIABLE} (dev.py clients)",
    )


needs_real_client = needs("claude")
in_every_client = pytest.mark.parametrize(
    "client", [pytest.param(name, marks=needs(name)) for name in PACKAGES]
)


def tool(name, /, **tool_input):
    """A model turn that calls one tool. Bash, Write and Edit become each client's own."""
    return {"tools": [{"name": name, "input": tool_input}]}


@dataclass
class Conversation:
    record: dict

    def heard(self, lane="main"):
        """For each request to the model in a lane, all its messages as one text."""
        bodies = (each["body"] for each in self.record["requests"] if each["lane"] == lane)
        return [
            json.dumps(body.get("messages") or body.get("input") or body["contents"], ensure_ascii=False)
            for body in bodies
        ]

    def first_heard(self, words, lane="main"):
        """The number of model turns that came before these words; None if they never came."""
        return next((number for number, text in enumerate(self.heard(lane)) if words in text), None)

    @property
    def opening(self):
        """The whole first request, with the system prompt."""
        return json.dumps(next(each["body"] for each in self.record["requests"] if each["lane"] == "main"))


def converse(
    folder, turns, *, prompts=("Go.",), subagents=None, tools="Bash,Agent,Read,Write,Edit", options=()
):
    """A new conversation of Claude Code in `folder`, with the test's settings and a home of its own."""
    config = Path(os.environ["CLAUDE_CONFIG_DIR"])
    home = Path(tempfile.mkdtemp(dir=config.parents[1]))
    for kept in (path for path in (config / "rules", config / "references") if path.is_dir()):
        shutil.copytree(kept, home / ".claude" / kept.name)
    script = {"prompts": list(prompts), "turns": turns, "subagents": subagents or {}}
    return _drive("claude", folder, home, script, [*_claude_options(tools), *options])


def converse_in(client, folder, turns, *, prompts=("Go.",), subagents=None, options=(), may_end_early=False):
    """A new conversation of any client, in the test's scratch home, where its transcript stays."""
    script = {"prompts": list(prompts), "turns": turns, "subagents": subagents or {}}
    options = _claude_options("Bash,Agent,Read,Write,Edit") if client == "claude" else options
    return _drive(client, folder, Path(os.environ["HOME"]), script, options, may_end_early)


def _claude_options(tools):
    settings = Path(os.environ["CLAUDE_CONFIG_DIR"], "settings.json")
    return ["--settings", settings, "--", "--permission-mode", "default", "--allowedTools", tools]


def _drive(client, folder, home, script, options, may_end_early=False):
    scratch = Path(tempfile.mkdtemp(dir=home.parent))
    (scratch / "script.json").write_text(json.dumps(script))
    out = scratch / "run.json"
    driver = [CLAUDE_DRIVER] if client == "claude" else [CLAUDE_DRIVER.with_name("drive_client.py"), client]
    command = [sys.executable, "-B", *driver]
    command += ["--client", executable(client), "--home", home, "--cwd", folder]
    command += ["--script", scratch / "script.json", "--out", out]
    node = os.path.dirname(shutil.which("node") or "/usr/bin/node")
    command += ["--path", f"/usr/local/bin:/usr/bin:/bin:{node}", *options]
    # The driver refuses the home of whoever starts it, and the test's HOME is already the scratch one.
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env={"PATH": os.environ["PATH"]})
    record = json.loads(out.read_text(encoding="utf-8")) if out.exists() else {}
    assert done.returncode == 0, (done.stderr, record.get("runs"))
    assert may_end_early or not record["unused_turns"]
    return Conversation(record)
