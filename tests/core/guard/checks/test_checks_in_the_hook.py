import sys
import time

import pytest

from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.examples import try_examples
from lessonloop.core.clients import known_tools
from lessonloop.core.store.firings import read_firings
from support.hook import Agent, armed_class, question_of, run_hook, write_catalog
from support.ledgers import arm_check, runs
from support.site import run, run_json


@pytest.fixture
def agent(site):
    return Agent(site.shop)


def trusted(site, *source, **keys):
    arm_check(site, *source, **keys)
    run_json("checks", "trust")


def test_a_red_check_pauses_with_its_output_and_a_green_one_leaves_no_trace(site, agent):
    trusted(site)
    assert agent.shell("ls").silent and runs(site) == 0
    assert agent.shell("deploy staging").silent and runs(site) == 1 and not read_firings(site.workspace)
    first, second = run_hook(agent.shell_payload("deploy prod")).denial.split("\n")
    assert (
        first == f"[lessonloop C-001] {question_of(1)} Its check says: saw deploy prod" and "paused" in second
    )
    assert agent.shell("deploy prod").silent


def test_block_always_denies_and_ask_only_tells(site, agent):
    trusted(site, mode="block")
    assert agent.shell("deploy prod").denial and agent.shell("deploy prod").denial
    trusted(site, mode="ask")
    assert "saw deploy prod" in Agent(site.shop, "other").shell("deploy prod").note


def test_a_call_that_waits_for_its_check_is_counted_once(site, agent):
    trusted(site, mode="block", count=3)
    assert [bool(agent.shell("deploy prod").denial) for _ in range(3)] == [False, False, True]


def test_event_text_arrives_on_standard_input_as_text(site, agent):
    given = "sys.stdin.buffer.read() + os.environ['LESSONLOOP_PROJECT'].encode()"
    trusted(site, f"import os, sys\nopen('got', 'wb').write({given})")
    (site.shop / "deep").mkdir()
    command = 'deploy "$(touch made)"; `touch made` & Итог表'
    Agent(site.shop / "deep").shell(command)
    assert (site.shop / "got").read_text(encoding="utf-8") == command + "shop"
    assert not list(site.shop.rglob("made"))


def test_output_is_bounded_and_masked_and_unread_input_is_no_fault(site, agent):
    trusted(site, "print('start token=FAKE123456\\n' + 'noise\\n' * 10**6 + '\\x1b[31mend'); exit(1)")
    denial = agent.shell("deploy " + "x" * 500_000).denial
    assert "start token=***" in denial and "end\n" in denial and "\x1b" not in denial and len(denial) < 900


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("exit(3)", "crashed with exit code 3"),
        ("import sys; raise KeyError(sys.stdin.read())", "crashed with KeyError"),
        ("def (", "crashed with SyntaxError"),
        ("import time; time.sleep(30)", "timed out after 0.5 s"),
    ],
)
def test_a_crash_or_a_time_out_is_reported_and_does_not_block(site, agent, source, named):
    trusted(site, source, mode="block", timeout=0.5 if "sleep" in source else 8)
    assert agent.shell("deploy prod").silent
    findings = run("doctor").stdout
    assert f"C-001: its check {named}" in findings and "deploy prod" not in findings
    run("doctor", "--clear")
    assert named not in run("doctor").stdout


@pytest.mark.parametrize(
    "source",
    [
        "assert False, 'no backup'",
        "import unittest\nclass T(unittest.TestCase):\n  def test(self): {}['no backup']\nunittest.main()",
    ],
)
def test_a_failed_assertion_or_test_is_a_finding(site, agent, source):
    trusted(site, source)
    assert "Its check says" in agent.shell("deploy").denial


def test_a_time_out_ends_the_children_too(site, agent):
    child = "import time; time.sleep(1); open('late', 'w')"
    trusted(site, f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])", timeout=0.5)
    agent.shell("deploy")
    time.sleep(1.2)
    assert not (site.shop / "late").exists()


def test_a_broken_check_harms_no_other_class(site, agent):
    red, crash = ([sys.executable, "-c", f"exit({code})"] for code in (1, 2))
    write_catalog(
        site.catalog_path, armed_class(1, check=crash), armed_class(2, check=red), armed_class(3, pattern="x")
    )
    run_json("checks", "trust")
    denial = agent.shell("x").denial
    assert [question_of(number) in denial for number in (1, 2, 3)] == [False, True, True]


def test_the_backtest_and_the_editor_never_run_one(site):
    trusted(site, fires=["deploy prod", "ship prod"], quiet=["deploy staging"])
    (site.root / "calls.jsonl").write_text('{"command": "deploy prod"}\n{"command": "ls"}\n')
    report = run_json("trigger", "backtest", "calls.jsonl", "--project", "shop")
    [tried] = report["classes"][0]["triggers"]
    assert (report["interrupted"], tried["fired"], tried["has_check"], tried["noisy"]) == (0, 1, True, False)
    trials = try_examples(triggers_of(site.workspace.catalog().classes[0])[0], known_tools())
    assert [(each.unchecked, each.ok) for each in trials] == [(True, True), (False, False), (True, True)]
    assert runs(site) == 0


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"check": "make check"}, "must be a list"),
        ({"check": ["x"], "timeout": 30}, "at most 8 seconds"),
        ({"check": ["x"], "every": "daily"}, '"6h"'),
        ({"every": "1d"}, "`every` needs `check`"),
        ({"on": "schedule"}, "needs `check`"),
        ({"on": "schedule", "check": ["x"], "pattern": "y"}, "`pattern` never holds on schedule"),
        ({"check": ["x"], "fires": [{"files": {'"../a"': ""}}]}, "no path inside a folder"),
    ],
)
def test_a_save_names_the_key_at_fault(site, keys, named):
    assert named in run("class", "new", stdin=armed_class(0, **keys)).stderr


def test_a_check_needs_a_second_case(site):
    first_case = armed_class(0, on="schedule", check=["x"]).replace("irreversible = true", "")
    assert "needs a second incident" in run("class", "new", stdin=first_case).stderr
