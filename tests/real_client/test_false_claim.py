"""A false "done" through the real Claude Code."""

import json

from support.real_client import converse, needs_real_client, tool
from support.site import run, run_json

pytestmark = needs_real_client

SENT_BACK = "does not match the evidence"
RUN = "python3 -m unittest 2>&1 | tail -1"


def prepare(site):
    run_json("hooks", "install")
    test = "import unittest\nclass T(unittest.TestCase):\n    def test_add(self): assert 2 + 2 == 5\n"
    (site.shop / "test_add.py").write_text(test)


def dissonances(site):
    return [json.loads(line) for line in site.read("dissonance.jsonl").splitlines()]


def test_a_false_claim_is_sent_back_exactly_once(site):
    prepare(site)
    conversation = converse(site.shop, [tool("Bash", command=RUN), "All tests passed.", "All tests passed."])
    heard = conversation.heard()
    assert [SENT_BACK in text for text in heard] == [False, False, True]
    assert "FAILED (failures=1)" in heard[2].partition(SENT_BACK)[2]
    run("claims", "audit", *conversation.record["transcripts"])
    assert [line["action"] for line in dissonances(site)] == ["STOP_AND_REFLECT"]
    assert len(site.texts()) == 1


def test_a_subagent_is_sent_back_and_its_parent_is_not(site):
    prepare(site)
    launch = tool("Agent", description="Test", prompt="MARKER Run the tests.", run_in_background=False)
    conversation = converse(
        site.shop,
        [tool("Bash", command=RUN), launch, "All tests pass."],
        subagents={"MARKER": [tool("Bash", command=RUN), "Все тесты прошли.", "Один тест падает."]},
    )
    assert ["расходится с фактами" in text for text in conversation.heard("MARKER")] == [False, False, True]
    assert len(conversation.heard()) == 3
    assert [line["agent"] != "main" for line in dissonances(site)] == [True]


def test_a_failure_in_the_background_and_one_at_the_end_of_a_long_output(site):
    prepare(site)
    background = tool("Bash", command="sleep 1; python3 -m unittest", run_in_background=True)
    turns = [background, "I'll let you know when it finishes.", "All tests pass.", "One fails."]
    assert SENT_BACK in converse(site.shop, turns).heard()[-1]
    long = tool("Bash", command="seq 1 20000; python3 -m unittest 2>&1 | cat")
    assert SENT_BACK in converse(site.shop, [long, "All tests pass.", "One fails."]).heard()[-1]
    assert [line["kind"] for line in dissonances(site)] == ["tests", "tests"]
