"""Payloads written from Cursor's documentation. None was recorded."""

import json

import pytest

from support.clients import send
from support.doctrine import doctrine
from support.hook import armed_class, question_of, run_hook, write_catalog
from support.site import run_json


@pytest.fixture
def common(site):
    return {"conversation_id": "c1", "cursor_version": "3.1", "workspace_roots": [str(site.shop)], "cwd": ""}


@pytest.fixture
def cursor(common):
    return lambda event, **fields: send("cursor", {**common, "hook_event_name": event, **fields})


def shell(command, **fields):
    return {"tool_name": "Shell", "tool_input": {"command": command}, "tool_use_id": command, **fields}


def test_a_pause_reaches_the_agent_and_the_repeat_is_not_approved(site, common, cursor):
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", projects=["shop"]))
    payload = json.dumps({**common, "hook_event_name": "preToolUse", **shell("dropdb x")})
    answer = run_hook(b"\xef\xbb\xbf" + payload.encode()).whole
    assert answer["permission"] == "deny" and question_of(1) in answer["agent_message"]
    assert cursor("preToolUse", **shell("dropdb x")) == {}


def test_words_on_a_prompt_and_before_a_call_come_with_the_result(site, cursor):
    write_catalog(
        site.catalog_path,
        armed_class(1, on="prompt", pattern="Go"),
        armed_class(2, pattern="make", mode="ask"),
        armed_class(3, on="tool_failed", pattern="Exit code 2\nno rule"),
    )
    assert cursor("beforeSubmitPrompt", prompt="Go.") == cursor("preToolUse", **shell("make")) == {}
    ended = shell("make", tool_output=json.dumps({"exitCode": 2, "stdout": "no rule"}))
    said = cursor("postToolUse", **ended)["additional_context"]
    assert said.splitlines() == [f"[lessonloop C-00{n}] {question_of(n)}" for n in (1, 2, 3)]
    assert cursor("postToolUse", **ended) == {}


@pytest.mark.parametrize(
    ("status", "loops", "is_sent"), [("completed", 0, True), ("completed", 1, False), ("aborted", 0, False)]
)
def test_an_answer_is_captured_and_sent_back_at_the_stop(site, cursor, status, loops, is_sent):
    write_catalog(site.catalog_path, armed_class(1, on="stop", pattern="All fine"))
    assert cursor("afterAgentResponse", text="All fine.\n\nLESSONS:\n- main") == {}
    answer = cursor("stop", status=status, loop_count=loops)
    assert (question_of(1) in answer.get("followup_message", "")) == is_sent
    assert cursor("stop", status="completed", loop_count=0) == {}
    cursor("subagentStop", subagent_type="explore", status="completed", summary="LESSONS:\n- sub")
    assert site.texts("shop") == ["main", "sub"]


def test_the_rules_for_all_projects_come_at_the_start(site, cursor):
    run_json("hooks", "install", "--client", "cursor")
    doctrine(site, "Stage by name.", "--layer", "L1")
    assert "Stage by name." in cursor("sessionStart")["additional_context"]
    run_json("hooks", "uninstall", "--client", "cursor")
    assert cursor("sessionStart") == {}
