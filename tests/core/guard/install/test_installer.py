import json
import os
import random
import sys

import pytest

from lessonloop.core.clients import client_named
from lessonloop.core.clients.hook_settings import settings_path
from support.hook import Agent, armed_class, run_hook, through_shell, write_catalog
from support.site import run, run_json

KINDS = client_named().hook_events
FOREIGN = {"type": "command", "command": "python lessons_gate.py"}
BUSY = {
    "model": "opus",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [FOREIGN]}]},
    "env": {"И": "я"},
}


@pytest.fixture
def settings(home):
    home.mkdir(parents=True, exist_ok=True)
    return settings_path()


def tables(settings):
    return json.loads(settings.read_bytes())


def command_in(settings):
    return through_shell(tables(settings)["hooks"]["PreToolUse"][-1]["hooks"][0]["command"])


@pytest.mark.parametrize(
    "before",
    [
        *(None, b"", b"\n", b"{}", b"{ }\n", b'{"hooks": {}}', b'{"hooks": {"Stop": [ ]}, "n": 1.50}'),
        json.dumps(BUSY).encode(),
        json.dumps(BUSY, indent="\t", ensure_ascii=False).encode() + b"\n\n",
        b"\xef\xbb\xbf" + json.dumps(BUSY, indent=4).replace("\n", "\r\n").encode(),
    ],
)
def test_install_is_repeatable_and_uninstall_restores_every_byte(settings, before):
    if before is not None:
        settings.write_bytes(before)
    assert run_json("hooks", "install")["changed"]
    once = settings.read_bytes()
    assert not run_json("hooks", "install")["changed"]
    assert settings.read_bytes() == once
    assert all(json.dumps(tables(settings)["hooks"][event]).count("core.hook") == 1 for event in KINDS)
    assert run_json("hooks", "uninstall")["changed"]
    assert (settings.read_bytes() if settings.exists() else None) == before
    assert not run_json("hooks", "uninstall")["changed"]


def test_any_layout_survives(settings):
    chance = random.Random(3)
    for _ in range(25):
        events = chance.sample([*KINDS, "Notification"], chance.randrange(4))
        hooks = {event: [{"hooks": [FOREIGN]}] * chance.randrange(3) for event in events}
        members = chance.sample([("hooks", hooks), ("a", '}],"\\'), ("b", [{}])], chance.randrange(4))
        separators = chance.choice([(",", ":"), (" , ", " : ")])
        before = json.dumps(dict(members), indent=chance.choice([None, 0, 3]), separators=separators).encode()
        settings.write_bytes(before)
        run_json("hooks", "install")
        assert KINDS.keys() <= tables(settings)["hooks"].keys()
        run_json("hooks", "uninstall")
        assert settings.read_bytes() == before


def test_what_others_added_meanwhile_stays(settings):
    run_json("hooks", "install")
    edited = tables(settings)
    edited["hooks"]["Stop"][0]["hooks"].append(FOREIGN)
    settings.write_text(json.dumps({**edited, "theme": "dark"}))
    run_json("hooks", "uninstall")
    assert tables(settings) == {"hooks": {"Stop": [{"hooks": [FOREIGN]}]}, "theme": "dark"}


def test_an_older_install_is_replaced(settings):
    old = {"type": "command", "command": '"/gone/python" -I -m lessonloop.core.hook'}
    settings.write_text(json.dumps({"hooks": {"PreToolUse": [{"hooks": [old, FOREIGN]}]}}))
    run_json("hooks", "install")
    assert "/gone/" not in settings.read_text()
    [group] = tables(settings)["hooks"]["PreToolUse"]
    assert "core.hook" in group["hooks"][0]["command"] and group["hooks"][1:] == [FOREIGN]


@pytest.mark.parametrize("action", ["install", "uninstall"])
@pytest.mark.parametrize(
    "broken", [b'{"a": 1,}', b"[]", b'{"hooks": []}', b'{"hooks": {"Stop": {}}}', "{}".encode("utf-16")]
)
def test_a_file_that_cannot_be_read_is_left_alone(settings, action, broken):
    settings.write_bytes(broken)
    result = run("hooks", action)
    assert (result.exit_code, settings.read_bytes()) == (1, broken)
    assert "settings.json" in result.stderr


def test_the_command_carries_its_home_and_needs_no_environment(settings, tmp_path, monkeypatch):
    elsewhere = tmp_path / ("мой дом; 'x'" if os.name == "nt" else "мой дом $HOME; 'x'")
    monkeypatch.setenv("LESSONLOOP_HOME", str(elsewhere))
    write_catalog(elsewhere / "references" / "error-classes.md", armed_class(1, pattern="dropdb"))
    assert run_json("hooks", "install")["command"][:4] == [sys.executable, "-I", "-m", "lessonloop.core.hook"]
    bare = {"PATH": "", "HOME": str(tmp_path), "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    assert run_hook(Agent(tmp_path).shell_payload("dropdb x"), command_in(settings), env=bare).denial


def test_the_kill_switch_works_whatever_else_is_broken(site, settings):
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block"))
    payload = Agent(site.shop).shell_payload("dropdb x")
    assert run_hook(payload).denial
    settings.write_text("{,")
    site.workspace.config_path.write_text("[[[")
    assert run("hooks", "off").exit_code == 0
    assert run_hook(payload).silent
    assert run("hooks", "on").exit_code == 0
    assert run_hook(payload).denial
