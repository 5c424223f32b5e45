"""Calling the hook as Claude Code does, and catalogs with triggers to call it on."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from lessonloop.core.base.home import Places
from lessonloop.core.clients import home_folder
from lessonloop.core.dispatch.dispatcher import dispatch

HOOK = [sys.executable, "-I", "-m", "lessonloop.core.hook"]
PAYLOADS = Path(__file__).parents[1] / "fixtures" / "payloads"


def recorded(name, **changes):
    return {**json.loads((PAYLOADS / f"claude-{name}.json").read_bytes()), **changes}


def question_of(number):
    return f"Is risk {number} under control?"


def armed_class(number, *triggers, status="OPEN", **keys):
    """A class's Markdown. Each trigger is a dict of keys; with none given, `keys` are its one trigger."""
    blocks = []
    for trigger in triggers or [keys]:
        usual = {} if "on" in trigger else {"on": "before_tool", "tools": ["shell"], "mode": "pause"}
        lines = (f"{key} = {_toml(value)}" for key, value in {**usual, **trigger}.items())
        blocks.append("\n".join(["[[trigger]]", *lines]))
    machine = "\n\n".join(["irreversible = true", *blocks])
    return (
        f"## C-{number:03} — Risk {number}\n\n**Statement.** Something is taken on trust.\n\n"
        f"**Manifestations.** shop:W-{number:03} (2026-03-02)\n\n**Trigger-signature.** A risky call.\n\n"
        f"```toml lessonloop\n{machine}\n```\n\n**Question.** {question_of(number)}\n\n"
        f"**Current measure.** The trigger.\n\n**Status.** {status}\n"
    )


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def write_catalog(path, *classes):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("\n".join(["# Error classes\n", *classes]).encode())


@dataclass
class Reply:
    output: bytes

    def __post_init__(self):
        self.whole = json.loads(self.output or b"{}")
        self.specific = self.whole.get("hookSpecificOutput", {})
        assert self.specific.get("permissionDecision", "deny") == "deny"
        assert "systemMessage" not in self.whole
        self.denial = self.specific.get("permissionDecisionReason") or self.whole.get("reason", "")
        self.note = self.specific.get("additionalContext", "")
        self.silent = not self.output


def through_shell(line):
    """The command with which a client runs an entry's line."""
    return (
        [shutil.which("powershell"), "-NoProfile", "-Command", line]
        if os.name == "nt"
        else ["/bin/sh", "-c", line]
    )


def run_hook(payload, command=HOOK, **options):
    """As a process of its own."""
    data = payload if isinstance(payload, bytes) else json.dumps(payload, ensure_ascii=False).encode()
    done = subprocess.run(command, input=data, capture_output=True, timeout=60, **options)
    assert done.returncode == 0, done.stderr
    return Reply(done.stdout)


class Agent:
    """One agent of one conversation. It calls the dispatcher in this process, which is quicker."""

    def __init__(self, folder, session="s1", agent=None):
        self.common = {"cwd": str(folder), "session_id": session}
        if agent:
            self.common |= {"agent_id": agent, "agent_type": "general-purpose"}

    def payload(self, event, **fields):
        return {**self.common, "hook_event_name": event, **fields}

    def send(self, event, **fields):
        return self.replay(self.payload(event, **fields))

    def replay(self, payload):
        return Reply(dispatch(Places(home_folder()), json.dumps({**payload, **self.common}).encode()))

    def shell_payload(self, command):
        return self.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def use(self, tool, **tool_input):
        """The reply before the call. Unless that denies it, the call succeeds."""
        reply = self.send("PreToolUse", tool_name=tool, tool_input=tool_input)
        if not reply.denial:
            self.send("PostToolUse", tool_name=tool, tool_input=tool_input, tool_response={"stdout": ""})
        return reply

    def shell(self, command):
        return self.use("Bash", command=command)

    def prompt(self, text="Go on."):
        return self.send("UserPromptSubmit", prompt=text)

    def stop(self, text, **fields):
        event = "SubagentStop" if "agent_id" in self.common else "Stop"
        return self.send(event, last_assistant_message=text, **fields)
