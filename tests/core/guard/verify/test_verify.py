import json

import pytest

from lessonloop.core.clients.hook_settings import settings_path
from lessonloop.core.guard.verify.records import verifications
from lessonloop.core.guard.verify.running import verify
from support.hook import Agent, armed_class, write_catalog
from support.site import run, run_json
from support.transcripts import Conversation

GOOD = {"pattern": "dropdb", "fires": ["dropdb x"], "quiet": ["createdb x"]}


def states(site):
    return {name: each.state for name, each in verifications(site.workspace).items()}


def test_an_edited_trigger_acts_at_once_and_is_unverified_until_it_passes(site):
    write_catalog(site.catalog_path, armed_class(1, **GOOD), armed_class(2, **GOOD, mode="block"))
    run_json("hooks", "install")
    assert states(site) == {"C-001": "unverified", "C-002": "unverified"}
    assert [(each["id"], each["ok"]) for each in run_json("trigger", "verify")] == [
        ("C-001", True),
        ("C-002", True),
    ]
    assert not any(
        (site.workspace.state / name).exists() for name in ("firings.jsonl", "calls", "conversations")
    )
    edited = armed_class(1, **GOOD | {"pattern": "dropdb|dropuser"})
    write_catalog(
        site.catalog_path, edited, armed_class(2, **GOOD, mode="block").replace("on trust", "as read")
    )
    assert Agent(site.shop).shell("dropuser x").denial
    assert states(site) == {"C-001": "unverified", "C-002": "verified"}
    steps = []
    assert len(verify(site.workspace, ["c-1"], lambda *step: steps.append(step)).results) == 1
    assert (steps, set(states(site).values())) == ([(1, 2), (2, 2)], {"verified"})


def test_every_kind_of_example_survives_the_trip_through_a_payload(site):
    def after(text, *earlier):
        return [{"text": text, "earlier": list(earlier)}]

    triggers = [
        {"tools": ["write"], "path": "*.py", "pattern": "eval", "fires": ["eval(x)"], "quiet": ["x"]},
        {"tools": ["write"], "new_file": True, "fires": [{}], "quiet": [{"new_file": False}]},
        {"tools": ["write"], "removes": "assert", "fires": [{"old_text": "assert x"}], "quiet": ["x"]},
        {"tools": ["read"], "path": ".env", "fires": [".env"], "quiet": ["a.py"]},
        {"tools": ["WebFetch"], "pattern": "^http:", "fires": ["http://a"], "quiet": ["https://a"]},
        {"tools": ["agent"], "input": {"model": "big"}, "fires": ["Go"], "quiet": [{"input": {}}]},
        {"projects": ["далеко"], "fires": ["ls"], "quiet": [{"text": "ls", "project": "shop"}]},
        {
            "unless_read": r"\S+\.py",
            "fires": ["python a.py"],
            "quiet": after("python a.py", {"path": "a.py"}),
        },
        {"after_block": True, "fires": after("b", {"text": "a", "denied": True}), "quiet": after("b", "a")},
        {"pattern": "poll", "count": 2, "mode": "ask", "fires": after("poll", "poll"), "quiet": ["poll"]},
        *(
            {"on": on, "pattern": "oops", "fires": ["oops"], "quiet": ["fine"]}
            for on in ("after_tool", "tool_failed", "prompt", "stop")
        ),
    ]
    write_catalog(site.catalog_path, armed_class(1, *triggers))
    [result] = verify(site.workspace).results
    assert (result.problems, result.state) == ((), "verified")


@pytest.mark.parametrize(
    "change, said",
    [
        ({"fires": ["drop db"]}, "stayed quiet on `fires` example 1: drop db"),
        ({"quiet": ["ls", "dropdb --help"]}, "fired on `quiet` example 2"),
        ({"quiet": []}, "no `quiet` example"),
        ({"patern": "x"}, "`patern` is not a known key"),
    ],
)
def test_a_failure_names_its_cause(site, change, said):
    write_catalog(site.catalog_path, armed_class(1, **GOOD | change))
    result = run("trigger", "verify", "--json")
    [entry] = json.loads(result.stdout)
    assert (result.exit_code, entry["ok"], states(site)) == (1, False, {"C-001": "failed"})
    assert said in entry["problems"][0]


def test_it_says_what_it_did_when_the_hook_is_not_installed_or_off(site):
    write_catalog(site.catalog_path, armed_class(1, **GOOD))
    result = run("trigger", "verify")
    assert result.exit_code == 0 and "not installed" in result.stderr and "would write" in result.stderr
    run_json("hooks", "install")
    run_json("hooks", "off")
    assert "switched off" in run("trigger", "verify").stderr


def test_a_dead_hook_verifies_nothing(site):
    write_catalog(site.catalog_path, armed_class(1, **GOOD))
    run_json("hooks", "install")
    settings_path().write_text(settings_path().read_text().replace("python", "gone-python"))
    result = run("trigger", "verify", "--json")
    assert (result.exit_code, json.loads(result.stdout)[0]["ok"]) == (1, False)
    assert "dead" in result.stderr and states(site) == {"C-001": "unverified"}


def test_the_trigger_group_also_backtests(site, tmp_path):
    write_catalog(site.catalog_path, armed_class(1, **GOOD))
    (tmp_path / "calls.jsonl").write_text('{"command": "dropdb x"}\n{"command": "ls"}\n')
    report = run_json("trigger", "backtest", tmp_path / "calls.jsonl")
    assert (report["calls"], report["fired"]) == (2, 1)


def history(site, *commands, tool="Bash"):
    past = Conversation()
    for command in commands:
        past.call(tool, {"command": command})
    path = site.root / "past.jsonl"
    past.save(path)
    return "--history", path


@pytest.mark.parametrize(
    ("commands", "state"),
    [
        (["cd a && git push -f", "git -C b push"], "proven"),
        (["cd a && git push -f", "cd a && git status"], "examples only"),
        (["git push", "git push origin"], "examples only"),
    ],
)
def test_a_proof_takes_a_real_call_and_a_real_near_miss(site, commands, state):
    pushing = {"pattern": "git push -f", "fires": ["git push -f"], "quiet": ["git push"]}
    write_catalog(site.catalog_path, armed_class(1, **pushing))
    [result] = run_json("trigger", "verify", *history(site, *commands))
    assert (result["ok"], result["state"], result["proven"]) == (True, state, state == "proven")


def test_a_proof_outlasts_the_history_but_not_an_edit(site):
    write_catalog(site.catalog_path, armed_class(1, **GOOD, unless_text="--help"))
    run_json("trigger", "verify", *history(site, "dropdb a", "dropdb --help"))
    assert "C-001  proven" in run("trigger", "verify").stdout
    write_catalog(site.catalog_path, armed_class(1, **GOOD))
    assert "C-001  examples only" in run("trigger", "verify").stdout


@pytest.mark.parametrize(
    ("name", "ok", "said"),
    [
        ("send_mail", False, "Did you mean `mcp__post__send_mail`?"),
        ("WebFetsh", False, "Did you mean `WebFetch`?"),
        ("Teleport", True, "No client is known to have a tool `Teleport`"),
        ("mcp__db__*", True, "never used one"),
        ("mcp__post__*", True, ""),
        ("Bash|Edit", True, ""),
    ],
)
def test_a_tool_that_nothing_has_is_flagged(site, name, ok, said):
    write_catalog(site.catalog_path, armed_class(1, **GOOD, tools=[name]))
    past = history(site, "hello", tool="mcp__post__send_mail")
    [result] = json.loads(run("trigger", "verify", "--json", *past).stdout)
    flagged = " ".join(result["problems"] + result["warnings"])
    assert (result["ok"], bool(flagged)) == (ok, bool(said)) and said in flagged
