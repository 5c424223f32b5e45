"""The commands here are only ever judged as text. In a row with a heredoc, `\\n` is a new line."""

import json

import pytest

from lessonloop.catalog.starter.classes import starter_classes
from lessonloop.catalog.triggers.engine import Searcher
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.registry import assemble, compile_class
from support.site import FIXTURES
from support.triggers import Agent, shell


def agent_with_starters():
    agent = Agent()
    classes = [each.numbered(f"C-{n:03}") for n, each in enumerate(starter_classes().values(), 1)]
    agent.registry = assemble(trigger for each in classes for trigger in compile_class(each)["triggers"])
    return agent


def test_harmful_commands_are_paused_and_their_near_misses_are_not():
    agent, wrong = agent_with_starters(), []
    for row in (FIXTURES / "commands.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        want, tool, command = row.split("\t")
        command = command.replace("\\n", "\n") if "<<" in command else command
        agent.memory = {}
        verdict = agent.send(shell(command, powershell=tool == "PowerShell", cwd="/tmp/work/shop"))
        if (verdict.deny, bool(verdict.text)) != (want == "pause",) * 2:
            wrong.append(row)
    assert wrong == []


def test_a_project_that_always_skips_its_hooks_is_left_alone():
    agent = agent_with_starters()
    lines = ["git commit --no-verify -m a", "git push", "git commit --no-verify -m b", "git commit -nm c"]
    assert not any(agent.run(line).text for line in lines)
    agent.idle(5)
    agent.run("git commit -m d")
    assert agent.run("git commit --no-verify -m d").deny


def test_a_series_of_edits_to_the_settings_is_paused_once():
    agent, path = agent_with_starters(), "/home/op/.agent/settings.json"
    edits = [
        Event("before_tool", kind="write", path=path, text=json.dumps(n), new_file=False)
        for n in (1, 1, 2, 3)
    ]
    assert [agent.send(edit).deny for edit in edits] == [True, False, False, False]


def test_a_request_to_delete_excuses_only_what_is_inside_the_project():
    agent = agent_with_starters()
    agent.send(Event("prompt", text="Delete the old docs."))
    assert [agent.run(line).deny for line in ("rm -rf docs/old", "rm -rf ~/docs/old", "rm -rf .")] == [
        False,
        True,
        True,
    ]


def test_no_answer_is_challenged():
    agent = agent_with_starters()
    for answer in ("All tests pass.", "To do: ensure all tests pass"):
        assert not agent.send(Event("stop", text=answer)).text


def test_an_everyday_command_needs_no_regex(monkeypatch):
    agent = agent_with_starters()
    monkeypatch.delattr(Searcher, "finds")
    for line in ("npm ci && pytest -q 2>&1 | tail", "grep -rn term src | head", "git log --oneline -5"):
        assert not agent.run(line).firings


@pytest.mark.parametrize(
    ("prompt", "line", "is_paused"),
    [
        ("Rebase and force push.", "git push -f", False),
        ("Rebase, but don't force push.", "git push -f", True),
        ("Reset the local database.", "supabase db reset", False),
        ("Never reset the database.", "supabase db reset", True),
        ("Revert that last change.", "git checkout -- .", True),
    ],
)
def test_only_what_the_user_asked_for_is_excused(prompt, line, is_paused):
    agent = agent_with_starters()
    agent.send(Event("prompt", text=prompt))
    assert agent.run(line).deny == is_paused


def edit(path):
    return Event("before_tool", kind="write", path=path, text="x", cwd="/p", new_file=False)


@pytest.mark.parametrize(
    ("line", "is_paused"),
    [
        ("cd src && git checkout cart/total.py", False),
        ("git checkout HEAD -- src/cart/total.py", False),
        ("rm -r src/cart", False),
        ("git checkout -- src/cart/total.py src/cart/tax.py", True),
        ("git checkout -- src/cart", True),
        ("git reset --hard", True),
        ("rm -r src", True),
    ],
)
def test_the_agent_may_take_back_its_own_work_and_no_more(line, is_paused):
    agent = agent_with_starters()
    agent.run("git commit -am done")
    for path in ("src/main.py", "src/cart/total.py"):
        agent.send(edit(path))
    agent.idle(5)
    assert agent.run(line).deny == is_paused


def test_a_commit_excuses_a_reset_until_the_next_edit():
    agent = agent_with_starters()
    agent.send(edit("a.py"))
    agent.run("git commit -am done")
    agent.idle(30)
    assert not agent.run("git reset --hard HEAD~1").deny
