"""What several jobs say on one call reaches the model together, through the real Claude Code."""

from support.hook import armed_class, question_of, write_catalog
from support.real_client import converse, needs_real_client, tool
from support.site import run_json

pytestmark = needs_real_client

LESSON = """expected "a" & <b> → got it's &lt;c&gt; → quote it"""


def test_a_prompt_a_brief_and_an_answer_each_carry_several_jobs(site):
    write_catalog(
        site.catalog_path,
        armed_class(1, on="prompt", pattern="Go"),
        armed_class(2, tools=["agent"], pattern="MARKER", mode="ask"),
        armed_class(3, on="stop", pattern="tests pass"),
    )
    run_json("hooks", "install")
    site.append("an older lesson")
    (site.shop / "audit" / "notices").mkdir()
    (site.shop / "audit" / "notices" / "a.md").write_text("Quote your paths.")
    (site.shop / "test_a.py").write_text(
        "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): assert 0\n"
    )
    launch = tool("Agent", description="Look", prompt="MARKER " + "Look. " * 200, run_in_background=False)
    answer = "All tests pass.\n\nLESSONS: a new lesson"
    turns = [launch, tool("Bash", command="python3 -m unittest"), answer, answer]
    conversation = converse(site.shop, turns, subagents={"MARKER": ["Seen."]})
    prompted, launched, _, sent_back = conversation.heard()
    assert all(words in prompted for words in (question_of(1), "1 unsorted lesson", "Quote your paths."))
    assert question_of(2) in launched and "`LESSONS:` section" in conversation.heard("MARKER")[0]
    assert question_of(3) in sent_back and "does not match the evidence" in sent_back
    assert site.texts().count("a new lesson") == 1


def test_a_notification_and_a_stop_give_one_lesson_whatever_the_client_escapes(site):
    run_json("hooks", "install")
    launch = tool("Agent", description="Look", prompt="MARKER Look around.")
    report = {"text": f"Seen.\n\nLESSONS:\n- {LESSON}", "delay": 1}
    converse(site.shop, [launch, "Waiting.", "Done."], subagents={"MARKER": [report]})
    assert site.texts() == [LESSON]


def test_of_parallel_calls_only_the_risky_one_is_paused(site):
    write_catalog(site.catalog_path, armed_class(1, pattern="touch risky"))
    run_json("hooks", "install")
    calls = [tool("Bash", command=f"touch {name}")["tools"][0] for name in ("a", "risky", "b")]
    assert question_of(1) in converse(site.shop, [{"tools": calls}, "Done."]).heard()[1]
    assert [(site.shop / name).exists() for name in ("a", "risky", "b")] == [True, False, True]
