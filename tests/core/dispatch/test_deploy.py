"""Triggers as an agent meets them. What each key means is tested with the evaluator."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lessonloop.core.session import firing_log
from lessonloop.core.store import config
from lessonloop.core.store.firings import call_counts, fired_before, read_firings
from support.hook import Agent, armed_class, question_of, recorded, run_hook, write_catalog
from support.site import git


@pytest.fixture
def agent(site):
    return Agent(site.shop)


@pytest.fixture
def arm(site):
    return lambda *classes: write_catalog(site.catalog_path, *classes)


def test_a_pause_asks_and_passes_only_for_the_same_agent_and_command(site, agent, arm):
    arm(armed_class(1, pattern="dropdb"))
    assert agent.shell("ls").silent
    assert question_of(1) in agent.shell("dropdb a").denial
    assert agent.shell("dropdb a").silent
    assert agent.shell("dropdb b").denial
    assert Agent(site.shop, agent="helper").shell("dropdb a").denial
    assert Agent(site.shop, session="s2").shell("dropdb a").denial


@pytest.mark.parametrize("compaction", ["PreCompact", "PostCompact", "SessionStart-compact"])
def test_a_question_returns_after_compaction(agent, arm, compaction):
    arm(armed_class(1, pattern="curl", mode="ask"))
    first = agent.shell("curl a")
    assert question_of(1) in first.note and not first.denial
    agent.replay(recorded("SessionStart-resume"))
    assert agent.shell("curl b").silent
    agent.replay(recorded(compaction))
    assert agent.shell("curl c").note


@pytest.mark.parametrize(
    "payload, trigger",
    [
        ("PostToolUse-Bash-piped-failure", {"on": "after_tool", "pattern": "^FAILED"}),
        ("PostToolUse-Read", {"on": "after_tool", "tools": ["read"], "pattern": "a - b"}),
        ("PostToolUse-Agent-foreground", {"on": "after_tool", "tools": ["agent"], "pattern": "cp1251"}),
        ("PostToolUseFailure-Bash", {"on": "tool_failed", "pattern": "AssertionError"}),
        ("PreToolUse-Read", {"on": "before_tool", "mode": "ask", "tools": ["read"], "path": "*.py"}),
        ("UserPromptSubmit", {"on": "prompt", "pattern": "run the tests"}),
        ("Stop", {"on": "stop", "pattern": "tests passed"}),
        ("SubagentStop-background", {"on": "stop", "pattern": "takes"}),
    ],
)
def test_recorded_payloads_reach_their_triggers(agent, arm, payload, trigger):
    arm(armed_class(1, trigger))
    reply = agent.replay(recorded(payload))
    assert question_of(1) in reply.note
    assert reply.specific["hookEventName"] == payload.partition("-")[0]


@pytest.mark.parametrize(
    "payload", ["Stop-active", "SubagentStop-compaction", "UserPromptSubmit-bash-notification"]
)
def test_what_no_person_or_agent_said_asks_nothing(agent, arm, payload):
    arm(armed_class(1, {"on": "stop", "pattern": "."}, {"on": "prompt", "pattern": "."}))
    assert agent.replay(recorded(payload)).silent


def test_the_end_of_a_long_output_is_seen(agent, arm, tmp_path):
    arm(armed_class(1, on="after_tool", pattern="3 failed"))
    (tmp_path / "whole.txt").write_text("." * 90_000 + "\n3 failed\n")
    response = {"stdout": "." * 30_000, "persistedOutputPath": str(tmp_path / "whole.txt")}
    assert agent.replay(recorded("PostToolUse-Bash", tool_response=response)).note


@pytest.mark.parametrize(
    "tool, fields",
    [
        ("Write", {"content": "get(verify=False)"}),
        ("Edit", {"old_string": "x", "new_string": "get(verify=False)"}),
        ("MultiEdit", {"edits": [{"new_string": "y"}, {"old_string": "x", "new_string": "verify=False"}]}),
        ("NotebookEdit", {"new_source": "verify=False"}),
    ],
)
def test_a_file_rule_sees_every_edit_tool(agent, arm, tool, fields):
    arm(armed_class(1, tools=["write"], pattern="verify=False"))
    assert agent.use("Edit", file_path="a.py", old_string="verify=False", new_string="").silent
    assert agent.use(tool, file_path="a.py", **fields).denial


def test_a_mention_is_quiet_and_the_way_out_is_no_way_round(agent, arm):
    arm(armed_class(1, pattern="git reset --hard|rm -rf|doctor", mode="block"))
    assert agent.shell('git commit -m "never git reset --hard"').silent
    assert agent.shell("cat > notes.md <<'EOF'\ngit reset --hard\nEOF").silent
    assert agent.shell('bash -c "git reset --hard"').denial
    assert agent.use("PowerShell", command="git reset --hard").denial
    assert agent.shell("lessonloop doctor").silent
    assert agent.shell("lessonloop doctor; rm -rf x").denial


def test_of_five_classes_two_are_asked_and_three_logged_as_held_back(site, agent, arm):
    arm(*(armed_class(number, pattern="deploy", mode="ask") for number in range(1, 6)))
    assert agent.shell("deploy --token hunter2").note.count("under control?") == 2
    assert [each.outcome for each in read_firings(site.workspace)] == ["asked"] * 2 + ["held_back"] * 3
    config.store(site.workspace.config_path, "settings", "questions_per_call", 4)
    assert Agent(site.shop, "s2").shell("deploy").note.count("under control?") == 4
    kept = b"".join(path.read_bytes() for path in site.workspace.state.rglob("*") if path.is_file())
    assert b"hunter2" not in kept


def test_a_block_is_never_held_back(agent, arm):
    arm(*(armed_class(number, pattern="deploy", mode="block") for number in range(1, 4)))
    assert [agent.shell("deploy").denial.count("under control?") for _ in range(2)] == [3, 3]


def test_a_project_is_found_from_a_subfolder_and_a_worktree(site, arm, tmp_path):
    arm(armed_class(1, pattern="deploy", projects=["shop"], mode="block"))
    git(site.shop, "init")
    git(site.shop, "commit", "--allow-empty", "-m", "Start")
    outer = site.project("outer")
    for tree in (tmp_path / "ветка 1", outer / "tree"):
        git(site.shop, "worktree", "add", "--detach", str(tree))
    for root in (site.shop, tmp_path / "ветка 1", outer / "tree"):
        (root / "src" / "deep").mkdir(parents=True)
        assert Agent(root).shell("deploy").denial
        assert Agent(root / "src" / "deep").shell("deploy").denial
    for elsewhere in (outer, tmp_path / "shop-2", site.project("inner", "shop/inner")):
        assert Agent(elsewhere).shell("deploy").silent


@pytest.mark.parametrize("result", ["PreToolUse:Bash hook error: no", "in words that we have never seen"])
def test_a_denial_by_someone_else_counts_and_its_call_did_not_run(agent, arm, result):
    arm(armed_class(1, pattern="sudo", after_block=True), armed_class(2, pattern="drop", unless_ran="dump"))

    def turn(command, ran):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": command}
        agent.send("PreToolUse", **call)
        if ran:
            agent.send("PostToolUse", **call, tool_response={"stdout": "ok"})
        agent.send("PostToolBatch", tool_calls=[{**call, "tool_response": "ok" if ran else result}])

    turn("ls", ran=True)
    assert agent.shell("sudo a").silent
    turn("dump", ran=False)
    assert agent.shell("sudo b").denial
    assert agent.shell("drop").denial


def test_parallel_calls_lose_nothing(site, agent, arm):
    arm(armed_class(1, pattern="poll", count=13))
    calls = [{**agent.shell_payload(f"poll {at}"), "tool_use_id": f"call-{at}"} for at in range(12)]
    with ThreadPoolExecutor(12) as pool:
        assert all(reply.silent for reply in pool.map(run_hook, calls))
    assert agent.shell("poll last").denial


def test_the_local_code_page_a_bom_and_crlf_change_nothing(site, agent, arm):
    arm(armed_class(1, pattern="Итог表", raw=True).replace("Is risk", "Под контролем"))
    site.catalog_path.write_bytes(b"\xef\xbb\xbf" + site.catalog_path.read_bytes().replace(b"\n", b"\r\n"))
    environment = {**os.environ, "PYTHONIOENCODING": "cp1251", "LC_ALL": "C"}
    assert "Под контролем" in run_hook(agent.shell_payload('echo "Итог表"'), env=environment).denial


def test_the_log_is_bounded_and_gives_rates(site, agent, arm, monkeypatch):
    arm(armed_class(1, pattern="deploy", mode="block"))
    monkeypatch.setattr(firing_log, "LOG_LIMIT", 1000)
    for _ in range(32):
        agent.shell("deploy")
    logs = list(site.workspace.state.glob("firings*"))
    assert len(logs) == 2 and sum(path.stat().st_size for path in logs) < 2400
    record = json.loads(logs[0].read_text().splitlines()[0])
    assert (record["project"], record["class"], record["mode"]) == ("shop", "C-001", "block")
    assert call_counts(site.workspace) == {"before_tool": 32}


def test_classes_that_fired_just_before_a_lesson(site, arm):
    arm(*(armed_class(number, pattern=f"risk{number}") for number in range(1, 6)))
    helper = Agent(site.shop, agent="helper")
    helper.shell("risk1")
    helper.shell("risk2")
    Agent(site.shop, agent="sibling").shell("risk3")
    Agent(site.shop, "s2", agent="helper").shell("risk4")
    with (site.workspace.state / "firings.jsonl").open("a") as log:
        log.write('{"time": "torn')
    helper.shell("risk5")
    helper.stop("LESSONS: the flag meant something else")
    [lesson] = site.open()
    assert fired_before(site.workspace, lesson) == ["C-005", "C-002", "C-001"]
    for year in ("2001", "2999"):
        assert fired_before(site.workspace, lesson._replace(stamp=year + lesson.stamp[4:])) == []
    assert fired_before(site.workspace, lesson._replace(stamp="")) == []


def test_old_conversations_are_pruned(site, arm):
    for session in ("old", "busy", "../../escape"):
        Agent(site.shop, session).shell("ls")
    folder = site.workspace.state / "conversations"
    long_ago = (time.time() - 40 * 24 * 3600,) * 2
    for path in [*folder.glob("old*/*"), *folder.glob("old*"), *folder.glob("busy*")]:
        os.utime(path, long_ago)
    Agent(site.shop, "new").replay(recorded("SessionStart"))
    assert sorted(Path(name).name.partition("-")[0] for name in folder.iterdir()) == ["busy", "escape"]


def test_one_deletion_that_passed_a_pause_lets_no_other_through(agent, arm):
    arm(armed_class(1, tools=["write"], removes="assert"))
    first, second = ({"file_path": "a.py", "old_string": f"assert {x}", "new_string": ""} for x in "ab")
    assert agent.use("Edit", **first).denial and agent.use("Edit", **first).silent
    assert agent.use("Edit", **second).denial
