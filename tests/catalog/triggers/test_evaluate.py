import marshal
import subprocess
import sys

import pytest

from lessonloop.catalog.triggers import engine
from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.memory import note_compaction, note_denial
from lessonloop.catalog.triggers.registry import assemble, compile_class, fingerprint
from support.triggers import Agent, before, class_with, outcomes, shell, stored


def write(path, text="", **fields):
    return Event("before_tool", kind="write", tool="Edit", path=path, text=text, cwd="/p", **fields)


def read(path, cwd="/p"):
    return Event("before_tool", kind="read", tool="Read", path=path, cwd=cwd)


def test_pause_denies_once_and_the_repeat_passes_every_pause():
    agent = Agent(before("deploy"), before("prod"), before("deploy"))
    first = agent.run("deploy prod")
    assert first.deny
    assert first.text.split("\n") == [
        "[lessonloop C-001] Question 1?",
        "This call was paused, not run. Answer the question; repeating the same call will pass.",
        "[lessonloop C-002] Question 2?",
    ]
    repeat = agent.run("deploy prod", input={"description": "other words"})
    assert (repeat.deny, repeat.text) == (False, "")
    assert {outcome for _, outcome in outcomes(repeat)} == {"passed"}
    assert agent.run("deploy test").deny


def test_a_paused_write_passes_only_with_the_same_path_and_content():
    agent = Agent(before("verify=False"))
    calls = [("a.py", ""), ("a.py", ""), ("b.py", ""), ("a.py", " # x")]
    assert [agent.send(write(path, f"verify=False{more}")).deny for path, more in calls] == [1, 0, 1, 1]


def test_block_always_denies_and_promises_no_pass():
    agent = Agent(before("wipe"), before("wipe", "block"))
    for _ in range(3):
        verdict = agent.run("wipe")
        assert verdict.deny
        assert verdict.text.startswith("[lessonloop C-002]")
        assert "will pass" not in verdict.text


def test_order_and_the_cap_on_questions():
    agent = Agent(*(before("x", mode) for mode in ("ask", "ask", "pause", "ask", "ask")))
    held = [(f"C-00{n}", "held_back") for n in (2, 4, 5)]
    assert outcomes(agent.run("x")) == [("C-003", "asked"), ("C-001", "asked"), *held]
    blocks = Agent(*[before("x", "block")] * 3).send(shell("x"), max_questions=1)
    assert [outcome for _, outcome in outcomes(blocks)] == ["asked"] * 3


def test_a_held_back_question_is_asked_next_time():
    agent = Agent(*[before("x", "ask")] * 3)
    agent.run("x")
    assert agent.run("x").text == "[lessonloop C-003] Question 3?"


@pytest.mark.parametrize(("between", "asks"), [(0, False), (19, False), (20, True)])
def test_ask_is_not_repeated_within_20_calls(between, asks):
    agent = Agent(before("x", "ask"))
    first = agent.run("x")
    assert (first.deny, first.text) == (False, "[lessonloop C-001] Question 1?")
    agent.idle(between)
    assert bool(agent.run("x").text) == asks


def test_stop_is_asked_once_and_never_on_a_forced_turn():
    agent = Agent({"on": "stop", "pattern": "done"})
    assert not agent.send(Event("stop", text="done", continued=True)).text
    assert "whole answer" in agent.send(Event("stop", text="done")).text
    agent.idle(25)
    assert not agent.send(Event("stop", text="done")).text


def test_questions_return_after_compaction():
    agent = Agent(before("a", "ask"), before("b"), {"on": "stop"})
    events = [shell("a"), shell("b"), Event("stop")]
    assert [bool(agent.send(event).text) for event in events * 2] == [True] * 3 + [False] * 3
    assert note_compaction(agent.memory)
    assert not note_compaction(agent.memory)
    assert all(agent.send(event).text for event in events)


@pytest.mark.parametrize(("between", "quiet"), [(2, True), (3, False)])
def test_within_counts_calls(between, quiet):
    agent = Agent(before("push", unless_ran="pytest", within=3))
    agent.run("pytest")
    agent.idle(between)
    assert agent.run("git push").deny != quiet


def test_a_turn_ends_at_the_next_prompt():
    agent = Agent(before("push", "block", unless_tool="agent", within="turn"))
    agent.send(Event("before_tool", kind="agent", tool="Agent"))
    assert not agent.run("git push").deny
    agent.send(Event("prompt", text="go on"))
    assert agent.run("git push").deny


def test_a_denied_or_mentioned_command_did_not_run():
    agent = Agent(before("push", "block", unless_ran="pytest"), before("pytest -x"))
    agent.run('echo "run pytest first"')
    assert agent.run("pytest -x").deny
    agent.run("pytest", call_id="7")
    note_denial(agent.memory, "7")
    once = stored(agent.memory)
    note_denial(agent.memory, "7")
    assert agent.memory == once
    assert agent.run("git push").deny
    agent.run("pytest")
    assert not agent.run("git push").deny


@pytest.mark.parametrize("ours", [True, False])
def test_after_block_whoever_denied(ours):
    agent = Agent(before("tee", "block", after_block=True, within=2), before("wipe"))
    assert not agent.run("tee a").deny
    agent.run("wipe") if ours else note_denial(agent.memory)
    assert agent.run("tee a").deny
    agent.idle(2)
    assert not agent.run("tee a").deny


def test_a_call_is_not_earlier_than_its_own_result():
    agent = Agent({"on": "after_tool", "pattern": "FAIL", "unless_ran": "pytest"})
    agent.run("pytest", call_id="1")
    result = {"kind": "shell", "tool": "Bash", "call_text": "pytest", "call_id": "1"}
    assert not agent.send(Event("after_tool", text="ok", **result)).changed
    assert agent.send(Event("after_tool", text="FAIL", **result)).text


def test_count_from_the_nth_match_and_within_a_window():
    agent = Agent(before("retry", "block", count=3, within=5))
    assert [agent.run("retry").deny for _ in range(4)] == [False, False, True, True]
    agent.idle(5)
    assert not agent.run("retry").deny


@pytest.mark.parametrize(
    ("earlier", "command", "fires"),
    [
        (None, "python x.py --force", True),
        (None, "git push --force", False),
        (read("/p/x.py"), "python ./x.py --force", False),
        (read("/p/sub/x.py"), "python x.py --force", True),
        (read("/p/sub/x.py"), "cd sub && python x.py --force", False),
        (read("/p/max.py"), "cd . && python x.py --force", True),
        (read("/p/x.py"), "python x.py --force; python y.py --force", True),
        (read("/p/x.py"), 'python "x.py" --force', False),
        (read("/my files/x.py"), 'python "/my files/x.py" --force', False),
        (None, 'python "my files/x.py" --force', True),
        (read("C:\\Work\\X.py"), "python c:/work/x.py --force", False),
        (shell("cat x.py | head"), "python x.py --force", False),
        (shell("sed -i s/a/b/ x.py"), "python x.py --force", True),
    ],
)
def test_unless_read(earlier, command, fires):
    agent = Agent(before("--force", unless_read=r"\S+\.(py|sh)"))
    if earlier:
        agent.send(earlier)
    assert agent.run(command).deny == fires


@pytest.mark.parametrize(
    ("glob", "path", "fires"),
    [
        ("*.py", "/p/a/b.py", True),
        ("*.py", "/p/b.pyc", False),
        ("**/*.{py,sh}", "run.sh", True),
        ("src/*.py", "/p/src/a/b.py", False),
        ("src/**/*.py", "/p/src/b.py", True),
        ("src/**", "/p/mysrc/b.py", False),
        ("audit\\*-incidents.md", "D:\\Работа\\Audit\\work-incidents.md", True),
        ("/etc/", "/p/etc/hosts", False),
        ("[!a]?.md", "/p/b1.md", True),
    ],
)
def test_path(glob, path, fires):
    assert Agent(before(path=glob)).send(write(path)).deny == fires


def test_tools_projects_and_input():
    assert Agent(before(tools=["write"])).send(write("a")).deny
    assert not Agent(before(tools=["Write"])).send(write("a")).deny
    assert Agent(before(tools=["mcp__mail__send"])).send(Event("before_tool", tool="mcp__mail__send")).deny
    agent = Agent(before(mode="block", projects=["Shop"], input={"run_in_background": True}))
    assert agent.run("x", project="shop", input={"run_in_background": True}).deny
    assert not agent.run("x", project="shop").deny
    assert not agent.run("x", project="billing", input={"run_in_background": True}).deny


def test_new_file_asks_the_disk(tmp_path):
    (tmp_path / "old.py").touch()
    agent = Agent(before(new_file=True))
    assert [agent.send(write(str(tmp_path / name))).deny for name in ("old.py", "new.py")] == [False, True]


def test_a_trigger_added_midway_knows_of_reads_and_an_edited_one_of_commands():
    agent = Agent(before("a", unless_ran="pytest"))
    agent.send(read("/p/x.py"))
    agent.run("pytest")
    agent.arm(before("push", unless_ran="pytest"), before("--force", unless_read=r"\S+\.py"))
    assert not agent.run("python x.py --force && git push").deny


def test_memory_is_bounded_and_holds_no_command_text():
    registry = assemble(
        compile_class(class_with(before("hunter", unless_ran="pytest", count=2, count_by="text")))["triggers"]
    )
    memory, sizes = {}, []
    evaluate(registry, read("/p/first"), memory)
    for number in range(2400):
        for command in [f"hunter{number:04}"] * 2:
            evaluate(registry, shell(command), memory)
        evaluate(registry, read(f"/p/{number:04}"), memory)
        if number % 1200 == 1199:
            sizes.append(len(repr(memory)))
    assert sizes[1] < sizes[0] * 1.05
    assert "hunter" not in repr(memory)


def test_a_slow_regex_is_named_and_harms_no_other():
    agent = Agent(*[before(r"(\w|\w\w|a+)+$", "block")] * 3, before("aaa"))
    verdict = agent.run("a" * 60 + "!")
    assert outcomes(verdict) == [*((f"C-00{n}", "timed_out") for n in (1, 2, 3)), ("C-004", "asked")]


def test_the_end_of_a_huge_text_is_searched():
    text = "x = get(url)\n" * 160_000 + "verify=False"
    assert Agent(before(r"verify\s*=\s*False")).send(write("a.py", text)).deny


def test_a_long_question_is_cut_in_the_middle_and_says_so():
    registry = assemble(
        compile_class(class_with(before("x", "ask"), question="Start " + "word\n" * 200 + "end?"))["triggers"]
    )
    text = evaluate(registry, shell("x"), {}).text
    assert text.startswith("[lessonloop C-001] Start") and text.endswith("end?")
    assert "characters cut" in text and "\n" not in text and len(text) < 270


def test_retired_scheduled_and_broken_triggers_are_inert():
    assert compile_class(class_with(before("x"), status="RETIRED"))["triggers"] == []
    assert compile_class(class_with({"on": "schedule", "check": ["make"]}))["triggers"] == []
    half = compile_class(class_with(before("("), before("x")))
    assert len(half["triggers"]) == 1 and half["problems"][0].startswith("Trigger 1: `pattern`")


def test_fingerprint_follows_edits_but_not_key_order():
    trigger = before("x", fires=["x"])
    assert fingerprint(trigger) == fingerprint(dict(reversed(trigger.items())))
    assert fingerprint(trigger) not in (
        fingerprint(trigger | edit) for edit in ({"pattern": "y"}, {"fires": []})
    )


def test_a_regex_from_another_build_of_the_engine_is_compiled_again():
    assert engine.Searcher().finds(("only-here+", "another build", ("unusable",)), ["only-heree"])


def test_a_match_imports_nothing_heavy(tmp_path):
    (tmp_path / "registry").write_bytes(marshal.dumps(Agent(before(r"(?i)git\s+push")).registry))
    program = """
import marshal, sys
for name in ("re", "regex", "typing", "hashlib", "enum", "pathlib", "dataclasses", "tomllib"):
    sys.modules.pop(name, None)
known = set(sys.modules)
from lessonloop.catalog.triggers.evaluate import evaluate
from lessonloop.catalog.triggers.event import Event
assert evaluate(marshal.load(open("registry", "rb")), Event("before_tool", text="GIT push"), {}).deny
print(*(name for name in set(sys.modules) - known if not name.startswith("lessonloop")))
"""
    done = subprocess.run([sys.executable, "-I", "-c", program], capture_output=True, text=True, check=True)
    light = {"_blake2", "regex._regex", "importlib", "importlib.machinery", "warnings"}
    light |= {"_py_warnings", "_contextvars"}  # What `warnings` loads from Python 3.14 on.
    light |= {"_py_warnings", "_contextvars"}  # What `warnings` loads in newer Pythons.
    assert {name for name in done.stdout.split() if not name.startswith("importlib._")} <= light


def test_each_file_of_a_patch_is_judged_with_its_own_text():
    def patch(*files):
        text = "\n".join(new for _, new, _, _ in files)
        return Event("before_tool", kind="write", text=text, files=files, cwd="/p")

    agent = Agent(before("skip", "block", path="tests/**"))
    assert agent.send(patch(("a.py", "x", "", False), ("tests/a.py", "skip", "", False))).deny
    assert not agent.send(patch(("a.py", "skip", "", False), ("tests/a.py", "x", "", False))).deny
    both = agent.send(patch(("tests/a.py", "skip", "", False), ("tests/b.py", "skip", "", False)))
    assert outcomes(both) == [("C-001", "asked")]


def test_a_call_that_was_paused_before_does_not_pass_a_new_block():
    agent = Agent(before("deploy"))
    assert agent.run("deploy").deny and not agent.run("deploy").deny
    agent.arm(before("deploy", "block"))
    assert agent.run("deploy").blocked


def test_a_blocked_call_has_not_used_up_its_pause():
    agent = Agent(before("deploy", "block"), before("deploy"))
    assert agent.run("deploy").blocked
    agent.arm(before("deploy"))
    assert agent.run("deploy").deny


def test_a_project_is_named_in_any_letter_case():
    assert Agent(before("deploy", projects=["sHop"])).run("deploy", project="Shop").deny
