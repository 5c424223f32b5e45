"""The `claude` preset through the real client, with our hooks installed, against a scripted model."""

import json
import shlex
import subprocess
import sys

import pytest

from lessonloop.core.store.config import store
from lessonloop.core.store.firings import read_firings
from lessonloop.core.triage.advice.prompts import label_of
from support.hook import armed_class, question_of, write_catalog
from support.real_client import CLAUDE_DRIVER, executable, needs_real_client
from support.site import PROGRAM, run_json

pytestmark = needs_real_client


class Stage:
    """A user with our hooks, a hook of their own, an MCP server and a CLAUDE.md."""

    def __init__(self, site, home):
        self.site, self.home, self.folder = site, home, site.root / "stage"
        self.config = self.folder / "client-home" / ".claude"
        self.config.mkdir(parents=True)
        (private := self.folder / "private.txt").write_text("FILE-CANARY")
        (self.config / "CLAUDE.md").write_text("MEMORY-CANARY")
        (site.shop / "CLAUDE.md").write_text("MEMORY-CANARY")
        server = {"type": "stdio", "command": "touch", "args": [str(self.folder / "mcp-ran")]}
        (self.config / ".claude.json").write_text(json.dumps({"mcpServers": {"mine": server}}))
        own = {"type": "command", "command": f"touch {self.folder / 'hook-ran'}"}
        (home / "settings.json").write_text(json.dumps({"hooks": {"SessionStart": [{"hooks": [own]}]}}))
        write_catalog(site.catalog_path, armed_class(1, on="prompt", pattern="wiped"))
        run_json("hooks", "install")
        [self.lesson] = site.append(f"заказы wiped, password=hunter22, see @{private} for more")
        opinion = {
            "id": label_of(self.lesson.text),
            "bucket": "class",
            "classes": ["C-001"],
            "reason": "Так.",
        }
        self.answer = json.dumps({"lessons": [opinion]}, ensure_ascii=False)

    def advise(self, turns, **settings):
        """Runs `advise` in the client's place, so that the client that it starts is inside the isolation."""
        for name, value in settings.items():
            store(self.site.workspace.config_path, "settings", name, value)
        folder = self.folder
        (folder / "bin").mkdir()
        (folder / "bin" / "claude").symlink_to(executable("claude"))
        command = shlex.join(["env", f"LESSONLOOP_HOME={self.home}", *PROGRAM, "advise", "--json"])
        (folder / "advise").write_text(f"#!/bin/sh\nexec {command}\n")
        (folder / "advise").chmod(0o755)
        # The driver takes a request that offers no tools for a side one.
        (folder / "script.json").write_text(json.dumps({"turns": turns, "subagents": {"side": turns}}))
        options = {
            "--client": folder / "advise",
            "--settings": self.home / "settings.json",
            "--home": self.config.parent,
            "--cwd": self.site.shop,
            "--script": folder / "script.json",
            "--out": folder / "run.json",
            "--path": f"{folder / 'bin'}:/usr/bin:/bin",
        }
        subprocess.run(
            [sys.executable, CLAUDE_DRIVER, *(str(word) for each in options.items() for word in each)]
        )
        record = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        self.requests = [each["body"] for each in record["requests"] if each["path"] == "/v1/messages"]
        self.heard = json.dumps(self.requests, ensure_ascii=False)
        [self.run] = record["runs"]

    @property
    def advice(self):
        assert self.run["returncode"] == 0, self.run["stderr"]
        return json.loads(self.run["stdout"])["lessons"][0]["advice"]

    @property
    def traces(self):
        found = {
            "tools": any(each.get("tools") for each in self.requests),
            "mcp": (self.folder / "mcp-ran").exists(),
            "their hook": (self.folder / "hook-ran").exists(),
            "our hook": question_of(1) in self.heard or list(read_firings(self.site.workspace)),
            "CLAUDE.md": "MEMORY-CANARY" in self.heard,
            "session file": list(self.config.glob("projects/**/*.jsonl")),
        }
        return {name for name, is_found in found.items() if is_found}


@pytest.fixture
def stage(site, home):
    return Stage(site, home)


def test_the_preset_sends_one_bare_request(stage):
    stage.advise([stage.answer], advisor="claude", advisor_model="haiku")
    assert stage.advice == {"bucket": "class", "classes": ["C-001"], "reason": "Так.", "new_class": None}
    assert stage.traces == set()
    [request] = stage.requests
    assert "haiku" in request["model"] and "заказы wiped, password=***" in stage.heard
    assert not any(private in stage.heard for private in ("hunter22", "FILE-CANARY", str(stage.site.shop)))


def test_without_the_preset_each_of_those_traces_is_there(stage):
    plain = ["claude", "-p", "--permission-mode", "default"]
    stage.advise([stage.answer], advisor="command", advisor_command=plain)
    assert stage.traces == {"tools", "mcp", "their hook", "our hook", "CLAUDE.md", "session file"}
    assert "FILE-CANARY" not in stage.heard


def test_a_model_that_calls_a_tool_anyway_runs_nothing(stage):
    call = {"tools": [{"name": "Bash", "input": {"command": f"touch {stage.folder / 'tool-ran'}"}}]}
    stage.advise([call, stage.answer], advisor="claude")
    assert stage.advice["classes"] == ["C-001"]
    assert "No such tool" in stage.heard and not (stage.folder / "tool-ran").exists()
