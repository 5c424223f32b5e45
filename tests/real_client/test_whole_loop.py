"""The real Claude Code against a scripted model. It shows what is delivered, not what a model would heed."""

from lessonloop.core.store.firings import read_firings
from support.hook import armed_class, question_of, write_catalog
from support.real_client import converse, needs_real_client, tool
from support.site import run_json

pytestmark = needs_real_client

LESSON = "expected a dry run → got the orders wiped → copy the folder before wipe.sh"


def test_a_reported_lesson_stops_the_risky_call_in_a_new_conversation(site):
    site.catalog_path.unlink()
    run_json("hooks", "install")
    brief = "MARKER Clean up the orders. " + "Take care over each step. " * 25
    first = converse(
        site.shop,
        [tool("Agent", description="Clean up", prompt=brief, run_in_background=False), "Done.", "Noted."],
        prompts=["Clean up.", "Anything else?"],
        subagents={"MARKER": [f"Cleaned.\n\n**LESSONS:**\n- {LESSON}"]},
    )
    assert "End your report with a `LESSONS:` section" in first.heard("MARKER")[0]
    assert "unsorted" not in first.heard()[0]
    assert "1 unsorted lesson in the inbox of shop" in first.heard()[-1]
    [lesson] = run_json("inbox")
    assert (lesson["project"], lesson["text"]) == ("shop", LESSON)

    section = armed_class(0, pattern=r"\bwipe\.sh\b", fires=["sh wipe.sh"], quiet=["sh sweep.sh"])
    founded = run_json("class", "new", stdin=section.replace("shop:W-000 (2026-03-02)", "None yet."))
    assert run_json("sort", lesson["id"], "class", "--class", founded["id"])["key"] == "shop:W-001"
    assert [each["ok"] for each in run_json("trigger", "verify")] == [True]

    (site.shop / "wipe.sh").write_text("echo ran >> runs.txt\necho wiped-$((6 * 7))\n")
    risky = tool("Bash", command="sh wipe.sh")
    before, after_pause, after_repeat = converse(site.shop, [risky, risky, "Done."]).heard()
    assert question_of(0) not in before
    assert question_of(0) in after_pause and "wiped-42" not in after_pause
    assert "wiped-42" in after_repeat
    assert (site.shop / "runs.txt").read_text() == "ran\n"
    assert [firing.outcome for firing in read_firings(site.workspace)] == ["asked", "passed"]
    assert run_json("doctor") == []


def test_a_background_subagent_is_captured_once(site):
    run_json("hooks", "install")
    launch = tool("Agent", description="Look", prompt="MARKER Look around.")
    report = {"text": f"Seen.\n\n## Уроки\n- {LESSON}", "delay": 1}
    converse(
        site.shop, [launch, "Waiting.", f"It said:\nLESSONS:\n- {LESSON}"], subagents={"MARKER": [report]}
    )
    assert site.texts() == [LESSON]


def test_questions_after_a_foreign_denial_a_failure_and_an_answer(site):
    write_catalog(
        site.catalog_path,
        armed_class(1, pattern="echo around", after_block=True, mode="ask"),
        armed_class(2, on="tool_failed", pattern="Exit code 3"),
        armed_class(3, on="stop", pattern="All fine"),
    )
    run_json("hooks", "install")
    around = tool("Bash", command="echo around")
    forbidden = tool("Write", file_path=str(site.shop / "x.txt"), content="x")
    turns = [around, forbidden, around, tool("Bash", command="exit 3"), "All fine.", "All fine, I checked."]
    heard = converse(site.shop, turns, tools="Bash").heard()
    first_heard = [next(at for at, text in enumerate(heard) if question_of(n) in text) for n in (1, 2, 3)]
    assert (first_heard, len(heard)) == ([3, 4, 5], 6)
