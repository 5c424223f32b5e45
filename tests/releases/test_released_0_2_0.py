"""What 0.2.0 added to a workspace opens whole. A later format must pass these tests as they are."""

import json
import shutil

import pytest

from support import released
from support.hook import Agent, run_hook, through_shell
from support.operator import workbench
from support.site import git, run, run_json

STORED = released.RELEASED / "0.2.0"


@pytest.fixture
def root(unpack):
    return unpack(STORED)


def verdicts():
    observed = {each["id"]: each["observed"] for each in run_json("stats")["classes"]}
    return {
        name: (each["verdict"], each["before"]["affected"], each["after"]["affected"])
        for name, each in observed.items()
        if each["verdict"] != "unobserved"
    }


def test_the_stored_files_name_no_machine():
    for path in (path for path in STORED.rglob("*") if path.is_file()):
        assert not any(mark in path.read_bytes() for mark in (b"/tmp/", b"/var/", b"/.venv/")), path


def test_findings_and_verdicts_outlive_every_transcript(root):
    stored = verdicts()
    assert stored["C-005"] == ("held", 7, 0) and stored["C-006"][::2] == ("held", 0)
    (waiting,) = (each["id"] for each in run_json("inbox") if "lint-all" in each["text"])
    shutil.rmtree(root / "client/projects")
    found = {each["id"]: each for each in run_json("scan")}
    assert found[waiting]["conversations"] == 19
    assert [each["conversations"] for each in found.values() if "make docs" in each["title"]] == [7]
    assert verdicts() == stored
    assert not [each for each in run_json("inbox") if "make docs" in each["text"]]


def test_a_pause_and_its_outcome_are_still_counted(root):
    (first,) = (each for each in run_json("stats")["classes"] if each["id"] == "C-001")
    assert first["observed"]["pauses"] == {"changed": 0, "repeated": 1, "dropped": 0}


def test_a_lost_decision_is_named_and_restored(root):
    assert "no longer show 1 decision" in run("doctor").stdout
    run_json("restore")
    assert "a stashed one" in (root / "home/lessonloop/unregistered/audit/lessons.md").read_text("utf-8")


def test_every_decision_can_be_undone(root):
    for _ in [each for each in run_json("history") if each["action"] != "undo" and not each["undone"]]:
        run_json("undo")
    assert "nothing to undo" in run("undo").stderr
    assert "- Build the manual with `make docs`." in (root / "shop/CLAUDE.md").read_text("utf-8")
    assert [each["id"] for each in run_json("class", "list")] == ["C-001", "C-002", "C-003", "C-004"]
    assert git("home/references", "status", "--porcelain") == ""


@pytest.mark.parametrize("settings", ["client/settings.json", "codex/hooks.json"])
def test_the_stored_hook_commands_act(root, monkeypatch, settings):
    monkeypatch.delenv("LESSONLOOP_HOME")
    [group] = json.loads((root / settings).read_bytes())["hooks"]["PreToolUse"]
    payload = Agent(root / "shop", "later").shell_payload("reindex --force")
    assert "Is risk 1 under control?" in run_hook(payload, through_shell(group["hooks"][0]["command"])).denial


def test_what_was_installed_is_recognised_and_taken_out(root):
    for client in ("codex", "claude"):
        assert run_json("hooks", "uninstall", "--client", client)["changed"]
    assert not (root / "codex/hooks.json").exists()
    assert "lessonloop" not in (root / "client/settings.json").read_text("utf-8")


async def test_the_workbench_opens_it(root):
    async with workbench() as operator:
        assert "lint-all" in operator.app.sitting.current.text
