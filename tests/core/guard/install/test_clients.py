"""Installing in each client, and what `doctor` and `trigger verify` then say."""

import errno
import json
import os
import subprocess
import sys

import pytest

from lessonloop.core.base import storage
from lessonloop.core.clients import NAMES, client_named
from lessonloop.core.clients.hook_settings import settings_path
from lessonloop.core.guard.install.installer import hook_command
from lessonloop.tui.cli.invocation import Invocation
from support.clients import line_of, send, trust_in_codex
from support.faults import KILLED, die_at, needs_fork, run_in_child
from support.hook import Agent, armed_class, run_hook, through_shell, write_catalog
from support.site import run, run_json

ALL = [word for name in NAMES for word in ("--client", name)]
THEIRS = {"type": "command", "command": "notify-send done"}
COMMENTED = (
    b'// mine\r\n{ "url": "http://a/*b*/", /* old: { */ "hooks": {\r\n'
    b' // none yet\r\n }, "n": 1 // last\r\n}\r\n'
)


@pytest.fixture(autouse=True)
def catalog(site):
    write_catalog(site.catalog_path)


def written(client, name, text):
    path = client_named(client).path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def problems():
    return "\n".join(each["problem"] for each in json.loads(run("doctor", "--json").stdout))


def test_every_client_is_installed_once_and_leaves_nothing_behind(site):
    before = set(site.root.rglob("*"))
    assert [each["installed"] for each in run_json("hooks", "install", *ALL)["clients"]] == [True] * len(
        NAMES
    )
    files = site.files()
    assert not run_json("hooks", "install", *ALL)["changed"] and site.files() == files
    assert run("doctor").stdout.count("installed, alive") == len(NAMES)
    assert run_json("hooks", "uninstall")["other_clients"] == list(NAMES[1:])
    assert run_json("hooks", "uninstall", *ALL)["changed"]
    assert not [
        path for path in set(site.root.rglob("*")) - before if not path.is_relative_to(site.workspace.state)
    ]


@pytest.mark.parametrize(
    ("client", "before"),
    [
        ("codex", json.dumps({"hooks": {"PreToolUse": [{"hooks": [THEIRS]}]}}).encode()),
        ("cursor", json.dumps({"version": 1, "hooks": {"stop": [THEIRS], "afterFileEdit": []}}).encode()),
        ("cursor", b'\xef\xbb\xbf{"hooks": {}}'),
        ("gemini", b'{"hooks": {"enabled": true}}'),
        ("gemini", COMMENTED),
    ],
)
def test_the_users_own_text_comes_back_byte_for_byte(client, before):
    path = written(client, client_named(client).settings_name, before)
    assert run_json("hooks", "install", "--client", client)["installed"]
    assert all(
        kept in path.read_bytes() for kept in (b"none yet", b"// last", b"notify-send") if kept in before
    )
    run_json("hooks", "uninstall", "--client", client)
    assert path.read_bytes() == before


def test_each_entry_is_in_its_clients_form():
    run_json("hooks", "install", *ALL)
    tables = {
        name: json.loads(client_named(name).settings_file().read_text())
        for name in NAMES
        if name != "opencode"
    }
    assert '"args"' not in json.dumps(tables)
    assert tables["gemini"]["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] == 10_000
    assert tables["cursor"]["hooks"]["preToolUse"] == [{"command": line_of("cursor"), "timeout": 10}]
    assert tables["cursor"]["version"] == tables["copilot"]["version"] == 1


@pytest.mark.parametrize("client", [name for name in NAMES if name != "opencode"])
def test_an_entry_whose_python_is_gone_does_not_fail(client):
    run_json("hooks", "install", "--client", client)
    done = subprocess.run(through_shell(line_of(client).replace("python", "gone")), capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


def test_one_file_that_cannot_be_used_changes_no_client(site):
    written("opencode", "plugins/lessonloop.js", "// mine")
    files = site.files()
    assert "not the plugin" in run("hooks", "install", *ALL).stderr
    assert not run_json("hooks", "uninstall", *ALL)["changed"] and site.files() == files


def test_other_clients_are_named_and_are_no_problem():
    written("gemini", "settings.json", "{}")
    assert (
        "Also found: Gemini CLI. Run `lessonloop hooks install --client gemini`."
        in run("hooks", "install").stdout
    )
    assert problems() == "" and "Gemini CLI has no hook" in run("doctor").stdout
    run_json("hooks", "uninstall")
    run_json("hooks", "install", "--client", "gemini")
    assert problems() == ""
    written("gemini", "settings.json", "{,")
    assert "not valid JSON" in problems()


def test_codex_acts_only_once_it_is_trusted_and_an_upgrade_keeps_the_trust(site):
    path = written("codex", "hooks.json", json.dumps({"hooks": {"Stop": [{"hooks": [THEIRS]}]}}))
    assert "Nothing acts until you have trusted" in run("hooks", "install", "--client", "codex").stdout
    assert problems() == "Nothing acts in Codex until you have trusted the hook there."
    trust_in_codex()
    assert problems() == ""
    tables = json.loads(path.read_text())
    tables["hooks"]["PreToolUse"].append({"hooks": [THEIRS]})
    del tables["hooks"]["PreCompact"]
    path.write_text(json.dumps(tables))
    assert run_json("hooks", "install", "--client", "codex")["changed"] and problems() == ""
    config = path.with_name("config.toml")
    config.write_text(config.read_text().replace("sha256:", "sha256:0", 1) + "enabled = false\n")
    assert problems().endswith("switched off, for Stop, PreCompact.")


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        ("claude", "shop/.claude/settings.local.json", '\ufeff{"disableAllHooks": true}'),
        ("gemini", "shop/.gemini/settings.json", '{"hooksConfig": {"enabled": false}} // quiet'),
        ("codex", "user/.codex/config.toml", "[features]\nhooks = false"),
        ("copilot", "shop/.claude/settings.json", '{"disableAllHooks": true}'),
    ],
)
def test_a_switch_that_silences_all_hooks_is_named(site, client, name, text):
    run_json("hooks", "install", "--client", client)
    (path := site.root / name).parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    assert f"in {path}, so {client_named(client).title} runs no hook" in problems()


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"cleanupPeriodDays": "30"}, "cleanupPeriodDays"),
        ({"model": None}, "model"),
        ({"permissions": {"allow": "Bash"}}, "permissions.allow"),
        ({"hooks": {"PreToolUse": [THEIRS]}}, "hooks.PreToolUse"),
        ({"cleanupPeriodDays": 30, "attribution": False, "new": [], "hooks": {"Stop": [THEIRS]}}, None),
    ],
)
def test_settings_that_claude_code_rejects_are_named(settings, key):
    settings_path().write_text(json.dumps(settings))
    warned = run("hooks", "install").stderr
    assert (f"`{key}` has" in problems() and "rejects" in warned) if key else problems() == warned == ""


def test_an_old_entry_works_and_doctor_updates_it(site, monkeypatch):
    write_catalog(site.catalog_path)
    python, *words = hook_command(site.workspace)
    group = {"hooks": [{"type": "command", "command": python, "args": words, "timeout": 10}]}
    events = [event for event in client_named().hook_events if event != "SubagentStart"]
    settings_path().write_text(
        json.dumps({"hooks": {event: [group, {"hooks": [THEIRS]}] for event in events}})
    )
    assert problems() == "" and "earlier release" in run("doctor").stdout
    os.mkdir(client_named("cursor").folder())
    assert "earlier release" in problems()
    monkeypatch.setattr(Invocation, "may_ask", property(lambda call: not call.as_json))
    assert run("doctor", stdin="n\n").exit_code == 1 and "args" in settings_path().read_text()
    assert run("doctor", stdin="y\n").exit_code == 0 and "args" not in settings_path().read_text()
    assert json.loads(settings_path().read_text())["hooks"]["Stop"][1:] == [{"hooks": [THEIRS]}]


def test_an_old_plugin_is_named_and_replaced():
    run_json("hooks", "install", "--client", "opencode")
    path = client_named("opencode").settings_file()
    path.write_text(path.read_text() + "// older\n")
    assert "not the plugin that this release writes" in problems()
    assert run_json("hooks", "install", "--client", "opencode")["changed"] and problems() == ""


@pytest.mark.parametrize("client", NAMES[1:])
def test_verify_goes_through_each_clients_protocol(site, client):
    denied = {"text": "b", "earlier": [{"text": "a", "denied": True}]}
    write_catalog(
        site.catalog_path,
        armed_class(1, pattern="rm", mode="ask", fires=["rm a"], quiet=["ls"]),
        armed_class(2, tools=["write"], removes="a", fires=[{"text": "b", "old_text": "a"}], quiet=["a"]),
        armed_class(3, on="tool_failed", pattern="code 3\nx", fires=["Exit code 3\nx"], quiet=["x"]),
        armed_class(4, on="stop", pattern="fine", fires=["fine"], quiet=["bad"]),
        armed_class(5, on="prompt", pattern="Go", fires=["Go"], quiet=["Stop"]),
        armed_class(6, pattern="b", after_block=True, fires=[denied], quiet=["b"]),
    )
    run_json("hooks", "install", "--client", client)
    assert [each["problems"] for each in run_json("trigger", "verify")] == [[]] * 6


def test_verify_fails_for_one_dead_client(site):
    write_catalog(site.catalog_path, armed_class(1, pattern="rm", fires=["rm a"], quiet=["ls"]))
    run_json("hooks", "install", "--client", "claude", "--client", "gemini")
    path = client_named("gemini").settings_file()
    path.write_text(path.read_text().replace("python", "gone"))
    result = run("trigger", "verify")
    assert result.exit_code == 1 and "hooks install --client gemini" in result.stderr
    assert "dead in Gemini CLI" in problems() and "Claude Code" not in problems()


@pytest.mark.parametrize("command", ["hooks", "schedule"])
def test_an_environment_in_a_cache_is_refused(site, tmp_path, monkeypatch, command):
    (environment := tmp_path / "cache/uv/archive-v0/x1").mkdir(parents=True)
    monkeypatch.setattr(sys, "prefix", str(environment))
    monkeypatch.setenv("PATH", "")
    result = run(command, "install")
    assert result.exit_code == 1 and "uv tool install" in result.stderr and not settings_path().exists()


@needs_fork
def test_the_kill_switch_works_when_no_byte_can_be_written(site):
    import resource

    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block"))
    assert run_in_child(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)), "hooks", "off")[0] == 0
    assert run_hook(Agent(site.shop).shell_payload("dropdb x")).silent


def test_the_kill_switch_works_when_no_file_can_be_created(site, monkeypatch):
    def full(path):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block"))
    payload = Agent(site.shop).shell_payload("dropdb x")
    assert send("claude", payload)
    monkeypatch.setattr(storage, "claim", full)
    assert run_json("hooks", "off")["off"] and run_hook(payload).silent
    assert not run_json("hooks", "on")["off"] and run_hook(payload).denial


@needs_fork
@pytest.mark.parametrize("step", [1, 2, 3, 4])
def test_a_hand_over_that_is_killed_and_repeated_gives_their_hook_back_once(step):
    gate = {"matcher": "Agent", "hooks": [{"type": "command", "command": "lessons_gate.py"}]}
    settings_path().write_text(before := json.dumps({"hooks": {"PreToolUse": [gate]}}))
    run_json("hooks", "install")
    assert run_in_child(lambda: die_at(step), "hooks", "install", "--switch-off", "theirs")[0] == KILLED
    run_json("hooks", "install", "--switch-off", "theirs")
    run_json("hooks", "uninstall")
    assert settings_path().read_text() == before


def test_a_hook_that_was_disabled_by_name_in_gemini_is_named():
    written("gemini", "settings.json", '{"hooksConfig": {"disabled": ["lessonloop"]}}')
    assert "names our hook" in run("hooks", "install", "--client", "gemini").stderr
    assert "names our hook" in problems()


def test_verify_names_the_client_that_reads_an_example_in_another_way(site):
    fires = ["Exit code 2\nboom", "no status"]
    write_catalog(
        site.catalog_path, armed_class(1, on="tool_failed", pattern=r"boom|\Ano", fires=fires, quiet=["x"])
    )
    run_json("hooks", "install", "--client", "claude", "--client", "copilot")
    assert "In Copilot CLI: It stayed quiet on `fires` example 2" in run("trigger", "verify").stdout
