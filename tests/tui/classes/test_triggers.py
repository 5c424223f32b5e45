"""Arming a class in the editor."""

import json

import pytest

from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.starter.classes import starter_classes
from lessonloop.catalog.triggers.typed import fields_of, trigger_from
from lessonloop.core.dispatch.dispatcher import dispatch
from lessonloop.core.store.firings import places_of
from support.operator import LARGE, SMALL, workbench
from support.site import run


@pytest.fixture
def past(home):
    """One conversation of ten shell calls, three of which use curl."""
    commands = [
        "curl -X POST /refund",
        "curl /health",
        "curl -X POST /refund?id=2",
        *(f"ls {n}" for n in range(7)),
    ]
    calls = (
        {"type": "tool_use", "id": f"t{n}", "name": "Bash", "input": {"command": c}}
        for n, c in enumerate(commands)
    )
    records = ({"type": "assistant", "sessionId": "s", "message": {"content": [call]}} for call in calls)
    (home / "projects" / "p").mkdir(parents=True)
    (home / "projects" / "p" / "s.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_examples_and_history_are_tried_as_you_type(site, past, picture, size):
    async def story(operator):
        await operator.type_ahead(
            "C", "e", "ctrl+t", *"curl", "tab", *"curl -X POST /pay", "tab", *"curl /health"
        )
        tried = " ".join(operator.reads("#detail").split())
        assert "wrongly fires on curl /health" in tried
        assert "3 of 10 calls" in tried and "The call runs first" in tried
        assert operator.app.screen.backtest.report.triggers[0].noisy

    picture(story, size)


async def test_a_trigger_is_saved_shown_as_unverified_and_verified(site, past):
    async with workbench(size=LARGE) as operator:
        await operator.type_ahead(
            "C", "e", "ctrl+t", *"-X POST", "tab", *"curl -X POST /a", "tab", *"curl /a"
        )
        await operator.press("tab", "right")
        assert "before acting" in " ".join(operator.reads("#detail").split())
        await operator.press("ctrl+s")
        assert "2 of 10 calls" in " ".join(operator.reads("#detail").split())
        await operator.press("ctrl+s")
        assert "unverified" in operator.reads("#list").split("\n")[0]
        await operator.press("v")
        assert "● proven" in operator.reads("#list").split("\n")[0]
    assert triggers_of(site.workspace.catalog().get("C-001")) == [
        {
            "on": "before_tool",
            "tools": ["shell"],
            "pattern": "-X POST",
            "mode": "pause",
            "fires": ["curl -X POST /a"],
            "quiet": ["curl /a"],
        }
    ]


async def test_a_first_incident_earns_no_block_unless_it_is_irreversible(site):
    async with workbench(size=LARGE) as operator:
        await operator.type_ahead("C", "end", "e", "ctrl+t", "x", "tab", "tab", "tab")
        await operator.press("left", "ctrl+s")
        assert (operator.screen, "second incident" in operator.status) == ("TriggerForm", True)
        await operator.press("escape", "y", "tab", "tab", "tab", "tab", "right", "ctrl+t")
        assert operator.app.screen.values["mode"] == "pause"
        await operator.type_ahead("x", "tab", "tab", "tab")
        await operator.press("right", "ctrl+s", "ctrl+s")
    assert triggers_of(site.workspace.catalog().get("C-003"))[0]["mode"] == "block"


async def test_a_bad_regex_or_key_is_named_and_not_saved(site):
    async with workbench(size=LARGE) as operator:
        await operator.type_ahead("C", "e", "ctrl+t", "(")
        assert "not a valid regex" in operator.reads("#detail")
        await operator.type_ahead(")", "shift+tab", *"cuont = 2", "ctrl+s")
        assert (operator.screen, "Did you mean `count`?" in operator.status) == ("TriggerForm", True)


async def test_a_removed_trigger_is_not_dropped_unasked(site):
    async with workbench() as operator:
        await operator.press("C", "j", "e", *["tab"] * 5, "delete", "escape")
        assert operator.screen == "Question"
        await operator.press("n", "ctrl+s")
    assert site.workspace.catalog().get("C-002").machine() == {"irreversible": True}


async def test_a_broken_machine_block_is_mended_as_text(site):
    site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(b'--help"]', b'--help"'))
    async with workbench() as operator:
        await operator.type_ahead("C", "j", "e", *["tab"] * 4, "]", "ctrl+s")
    assert len(triggers_of(site.workspace.catalog().get("C-002"))) == 1


async def test_a_matching_trigger_or_a_recent_firing_raises_its_class(site):
    call = {"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": str(site.shop), "tool_name": "Bash"}
    site.append("the exit code was fine but the output was empty after `sync.py --purge`")
    dispatch(
        places_of(site.workspace), json.dumps(call | {"tool_input": {"command": "x.py --force"}}).encode()
    )
    run("add", "--project", "shop", "the exit code was fine but the output was empty")
    async with workbench() as operator:
        for reason in ("its trigger matches", "fired just before"):
            first, why = operator.reads("#suggestions").split("\n")[:2]
            assert first.startswith("1 C-002") and reason in why
            await operator.press("j")


def test_the_whole_catalog_is_backtested(site, past, picture):
    async def story(operator):
        await operator.press("C", "S", "enter", "b")
        assert "10 calls" in operator.reads("#list")
        assert len(site.workspace.catalog().classes) > 12

    picture(story)


def test_the_form_holds_every_starter_trigger_without_loss():
    def as_lists(trigger):
        lists = {key: value if isinstance(value, list) else [value] for key, value in trigger.items()}
        return {"mode": ["'ask'"]} | {key: sorted(map(repr, values)) for key, values in lists.items()}

    for trigger in (each for draft in starter_classes().values() for each in triggers_of(draft)):
        assert as_lists(trigger_from(fields_of(trigger))) == as_lists(trigger)
