"""The conditions on edits: `within = "edit"`, `after_wrote`, `unless_wrote` and `adds`; globs in `tools`."""

import pytest

from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.examples import advice_on, try_examples
from lessonloop.catalog.triggers.memory import note_denial
from lessonloop.catalog.triggers.schema import trigger_problems
from lessonloop.core.clients import known_tools
from support.triggers import Agent, before, shell

SINCE_GO_EDIT = {"unless_ran": "make fmt", "within": "edit", "edited": "*.go"}
COMMIT_TRIGGERS = [before("git commit", **SINCE_GO_EDIT), before(command="git commit", **SINCE_GO_EDIT)]


def edit(path="", text="", on="before_tool", **fields):
    return Event(on, kind="write", tool="Edit", path=path, text=text, cwd="/p", **fields)


def patch(*paths):
    return edit(files=tuple((path, "new", "old", False) for path in paths))


def play(agent, *steps):
    """Whether the last step is denied. A string is a command."""
    return [agent.send(shell(step) if isinstance(step, str) else step).deny for step in steps][-1]


@pytest.mark.parametrize("trigger", COMMIT_TRIGGERS)
@pytest.mark.parametrize(
    ("steps", "fires"),
    [
        ([edit("a.go"), "git commit"], True),
        (["make fmt", edit("a.go"), "git commit"], True),
        ([edit("a.go"), "make fmt", "git commit"], False),
        ([edit("a.go"), "make fmt", edit("README.md"), "git commit"], False),
        ([edit("a.go"), "make fmt", edit("C:\\shop\\B.GO"), "git commit"], True),
        ([edit("a.go"), "make fmt", Event("prompt"), *["ls"] * 30, "git commit"], False),
        ([edit("a.go"), Event("prompt"), *["ls"] * 30, "git commit"], True),
        (["git commit"], False),
        ([edit("README.md"), "git commit"], False),
        (["make fmt", patch("README.md", "b/c.go"), "git commit"], True),
        ([edit("a.go"), "make fmt && git add . && git commit"], False),
        ([edit("a.go"), "git commit && make fmt"], True),
        ([edit("a.go"), 'git commit -m "run make fmt"'], True),
    ],
)
def test_a_check_is_owed_from_an_edit_until_it_runs(trigger, steps, fires):
    assert play(Agent(trigger), *steps) == fires


def test_a_script_earlier_in_the_line_is_seen_as_it_was_typed():
    trigger = before(command="git commit", unless_ran=r"scripts/lint\.sh", within="edit")
    assert not play(Agent(trigger), "git add . && ./scripts/lint.sh && git commit")


def test_without_edited_every_file_counts_and_no_edit_is_needed():
    trigger = before("git commit", unless_ran="make", within="edit")
    assert play(Agent(trigger), "make", edit("a.md"), "git commit")
    assert play(Agent(trigger), "git commit")
    assert not play(Agent(trigger), "make", "git commit")


def test_several_checks_can_all_be_required():
    trigger = before(command="git commit", unless_all_ran=["make lint", "make test"], within="edit")
    assert play(Agent(trigger), "make lint", edit("a.go"), "make test", "git commit")
    assert not play(Agent(trigger), edit("a.go"), "make lint", "make test && git commit")


@pytest.mark.parametrize("ending", ["failed", "denied"])
def test_an_edit_that_changed_nothing_is_none(ending):
    agent = Agent(COMMIT_TRIGGERS[0])
    play(agent, edit("a.go", call_id="1"), "make fmt", edit("a.go", call_id="2"))
    if ending == "failed":
        agent.send(edit("a.go", on="tool_failed", call_id="2"))
    else:
        note_denial(agent.memory, "2")
    assert not play(agent, "git commit")


@pytest.mark.parametrize("trigger", COMMIT_TRIGGERS)
def test_a_new_edit_pauses_the_same_call_again(trigger):
    agent = Agent(trigger)
    assert play(agent, edit("a.go"), "git commit")
    assert not play(agent, "git commit")
    assert play(agent, edit("a.go"), "git commit")
    assert not play(agent, "git commit")


def test_a_count_starts_again_at_each_edit_and_needs_none():
    trigger = before("pytest", "block", count=3, within="edit")
    assert play(Agent(trigger), "pytest", "pytest", "pytest")
    assert not play(Agent(trigger), "pytest", "pytest", edit("a.py"), "pytest")


@pytest.mark.parametrize(
    ("steps", "fires"),
    [
        ([], False),
        ([edit("src/a.py")], True),
        ([edit("tests/test_a.py"), edit("src/a.py")], False),
        ([patch("src/a.py", "tests/test_a.py")], False),
        ([Event("before_tool", kind="read", path="/p/tests/test_a.py"), edit("src/a.py")], True),
    ],
)
def test_source_written_and_no_test(steps, fires):
    agent = Agent(before("git commit", after_wrote="src/", unless_wrote=["tests/", "*_test.py"]))
    assert play(agent, *steps, "git commit") == fires


def test_within_limits_how_old_a_write_may_be():
    trigger = before("git commit", after_wrote="*.sql", within="turn")
    assert play(Agent(trigger), edit("a.sql"), "git commit")
    assert not play(Agent(trigger), edit("a.sql"), Event("prompt"), "git commit")


def test_a_write_is_not_earlier_than_itself_but_the_rest_of_its_patch_is():
    assert not play(Agent(before(path="*.py", after_wrote="*.py")), edit("a.py"))
    trigger = before(path="src/", unless_wrote="tests/")
    assert play(Agent(trigger), patch("src/a.py", "b.md"))
    assert not play(Agent(trigger), patch("src/a.py", "tests/a.py"))


@pytest.mark.parametrize(
    ("event", "fires"),
    [
        (edit("a.py", "x  # noqa", old_text="x"), True),
        (edit("a.py", "y  # noqa", old_text="x  # noqa"), False),
        (edit("a.py", "x", old_text="x  # noqa"), False),
        (edit("a.py", "x  # noqa"), True),
        (edit(files=(("a.py", "noqa", "noqa", False), ("b.py", "noqa", "", True))), True),
        (edit(files=(("a.py", "noqa", "noqa", False), ("b.py", "x", "", True))), False),
        ("grep noqa a.py", False),
    ],
)
def test_adds_matches_only_what_an_edit_brings_in(event, fires):
    assert play(Agent(before(adds="noqa")), event) == fires


@pytest.mark.parametrize(
    ("written", "tool", "fires"),
    [
        ("mcp__db__*", "mcp__db__query", True),
        ("mcp__db__*", "mcp__dbx__query", False),
        ("mcp__db__.*", "MCP__DB__query", True),
        ("*__send_message", "mcp__chat__send_message", True),
        ("mcp__*__delete_*", "mcp__a__delete_row", True),
        ("mcp__*__delete_*", "mcp__a__get_row", False),
        ("ab*ba", "aba", False),
        ("mcp__db[12]__?et", "mcp__db2__get", True),
        ("Bash|Edit", "Edit", True),
        ("Bash|Edit", "Read", False),
    ],
)
def test_tools_take_globs_and_bars(written, tool, fires):
    call = Event("before_tool", tool=tool)
    assert play(Agent(before(tools=[written])), call) == fires
    assert play(Agent(before("go", unless_tool=written)), call, "go") != fires


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"edited": "*.go"}, '`edited` needs `within = "edit"`.'),
        ({"tools": "(Bash|Edit)"}, "no tool's name and no glob"),
        ({"tools": "|"}, "names no tool"),
        ({"after_wrote": "{a"}, "`after_wrote` is not a valid glob"),
        ({"on": "stop", "mode": "ask", "adds": "x"}, "`adds` never holds on stop"),
    ],
)
def test_a_key_that_could_never_hold_is_refused(keys, problem):
    assert problem in " ".join(trigger_problems(before("x") | keys))


@pytest.mark.parametrize(
    "trigger",
    [
        before(adds="noqa", path="*.py", fires=["# noqa"], quiet=[{"text": "noqa", "old_text": "noqa"}]),
        {"on": "after_tool", "adds": "noqa", "fires": ["# noqa"], "quiet": ["x"]},
        before("drop", tools=["mcp__db__*"], fires=["drop"], quiet=[{"tool": "mcp__x__y", "text": "drop"}]),
        COMMIT_TRIGGERS[1]
        | {
            "fires": [{"text": "git commit", "earlier": ["make fmt", {"tool": "write", "path": "a.go"}]}],
            "quiet": ["git commit"],
        },
    ],
)
def test_examples_can_show_the_new_keys(trigger):
    assert [(trial.fired, trial.ok) for trial in try_examples(trigger, known_tools())] == [(1, 1), (0, 1)]


@pytest.mark.parametrize(
    ("trigger", "said"),
    [
        (before("wip now", fires=['git commit -m "wip now"']), "Add `raw = true`"),
        (before("wip now", raw=True, quiet=['git commit -m "wip now"']), "Remove it"),
        (COMMIT_TRIGGERS[0] | {"fires": ["git commit"]}, '{ tool = "write", path = "x.go" }'),
        (before("wip", fires=["git status"]), None),
    ],
)
def test_a_failing_example_is_explained_when_its_cause_is_hidden(trigger, said):
    advice = advice_on(trigger, try_examples(trigger, known_tools()), known_tools())
    assert [said in each for each in advice] == ([True] if said else [])


def test_a_tool_is_also_known_by_its_common_names():
    call = Event("before_tool", kind="write", tool="apply_patch", aliases=("Edit", "Write"))
    assert play(Agent(before(tools=["Bash|Edit"])), call)
    assert not play(Agent(before(tools=["Bash"])), call)


def test_a_trigger_can_be_switched_off_in_one_project():
    agent = Agent(before("deploy", "block", unless_projects="Shop"))
    assert [agent.run("deploy", project=name).deny for name in ("shop", "billing", "")] == [False, True, True]
