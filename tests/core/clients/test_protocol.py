"""Payloads that the real clients sent, and the exact answers that they were seen to obey."""

import json
import threading

import pytest

from lessonloop.core.base.faults import recent_faults
from lessonloop.core.clients import NAMES, client_named
from lessonloop.core.store.firings import call_counts, places_of, read_firings
from support.clients import recording, send
from support.fuzz import chances, mutated
from support.hook import Agent, armed_class, question_of, recorded, write_catalog
from support.site import run_json

RECORDED = ["codex", "gemini", "copilot"]


def replay(client, name, site):
    """Each answer that is not empty, with the name of its event."""
    payloads = recording(f"{client}-{name}", site.shop)
    answers = [(each.get("hook_event_name"), send(client, each)) for each in payloads]
    assert not recent_faults(places_of(site.workspace))
    return [(event, answer) for event, answer in answers if answer]


def first(client, site, event, name="retry", **changes):
    payloads = recording(f"{client}-{name}", site.shop)
    return next(each for each in payloads if each.get("hook_event_name") == event) | changes


def nested(event, **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


@pytest.mark.parametrize("client", RECORDED)
def test_a_risky_call_is_paused_once(site, client):
    write_catalog(site.catalog_path, armed_class(1, pattern=r"\brm -r", tools=["Bash"], after_ran="check"))
    (event, answer), *_ = replay(client, "retry", site)
    reason = answer.get("reason") or answer["hookSpecificOutput"]["permissionDecisionReason"]
    usual = nested("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)
    assert answer == ({"decision": "deny", "reason": reason} if event == "BeforeTool" else usual)
    assert question_of(1) in reason
    firings = [(each.client, each.outcome) for each in read_firings(site.workspace)]
    assert firings == [(client, "asked"), (client, "passed")]
    assert call_counts(site.workspace, client=client_named(client))["before_tool"] == 6
    assert not call_counts(site.workspace, client=client_named())


@pytest.mark.parametrize(
    ("client", "event"), [("codex", "PreToolUse"), ("gemini", "AfterTool"), ("copilot", "PreToolUse")]
)
@pytest.mark.parametrize(
    "keys",
    [
        {"tools": ["Write"], "path": "calc.py", "pattern": "def add"},
        {"tools": ["Edit"], "removes": r"\treturn", "pattern": "    return"},
    ],
)
def test_a_question_on_an_edit_comes_where_the_client_delivers_it(site, client, event, keys):
    write_catalog(site.catalog_path, armed_class(1, mode="ask", **keys))
    note = f"[lessonloop C-001] {question_of(1)}"
    assert replay(client, "retry", site) == [(event, nested(event, additionalContext=note))]


@pytest.mark.parametrize("client", ["gemini", "copilot"])
def test_a_failure_is_read_from_the_output(site, client):
    failure = r"\AExit code 2\npython3: can't open .*directory\Z"
    write_catalog(site.catalog_path, armed_class(1, on="tool_failed", pattern=failure))
    [(_, answer)] = replay(client, "retry", site)
    assert (
        question_of(1)
        in (answer if client == "copilot" else answer["hookSpecificOutput"])["additionalContext"]
    )


@pytest.mark.parametrize(("status", "length"), [(0, 1), (3, 1), (3, 100_000), (None, 1)])
def test_codex_has_a_commands_status_only_in_its_transcript(site, tmp_path, status, length):
    write_catalog(site.catalog_path, armed_class(1, on="tool_failed", pattern="Exit code 3\nbad"))
    payload = first("codex", site, "PostToolUse", "subagent", transcript_path=str(tmp_path / "rollout.jsonl"))
    output = '"exit_code":7 ' * length
    items = [
        {"id": payload["tool_use_id"], "stdout": output, "exit_code": status},
        {"id": "x", "exit_code": 3},
    ]
    rows = (json.dumps({"payload": {"item": item}}, separators=(",", ":")) for item in items)
    (tmp_path / "rollout.jsonl").write_text("".join(f"{row}\n" for row in rows))
    assert bool(send("codex", payload)) == (status == 3)


@pytest.mark.parametrize("client", RECORDED)
def test_a_subagents_lessons_are_captured_and_its_brief_is_no_prompt(site, client):
    write_catalog(site.catalog_path, armed_class(1, on="prompt", pattern="MARKER"))
    replay(client, "subagent", site)
    lessons = [(each.text, "source=subagent" in each.stamp) for each in site.open("shop")]
    assert lessons == [("sub", True), ("main", False)][: 1 if client == "copilot" else 2]
    assert not read_firings(site.workspace)


def test_each_client_is_asked_for_lessons_in_the_way_that_it_allows(site):
    brief = "Look. " * 200
    start = send("codex", first("codex", site, "SubagentStart", "subagent"))
    assert "LESSONS:" in start["hookSpecificOutput"]["additionalContext"]
    assert not send(
        "codex", first("codex", site, "PreToolUse", tool_name="spawn_agent", tool_input={"message": brief})
    )
    for client, event, tool, field in (
        ("gemini", "BeforeTool", "invoke_agent", "tool_input"),
        ("copilot", "PreToolUse", "Agent", "updatedInput"),
    ):
        payload = first(client, site, event, tool_name=tool, tool_input={"name": "kept", "prompt": brief})
        answer = send(client, payload)["hookSpecificOutput"]
        assert set(answer) == {"hookEventName", field} and answer[field]["name"] == "kept"
        assert answer[field]["prompt"].startswith(brief) and "LESSONS:" in answer[field]["prompt"]


def test_copilots_answer_is_awaited_in_its_transcript(site, tmp_path):
    def rows(answer):
        said = {"type": "assistant.message", "data": {"content": f"LESSONS:\n- {answer}"}}
        return [said, {"type": "hook.start", "data": {"hookType": "agentStop"}}]

    def append(rows):
        with transcript.open("a") as file:
            file.write("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))

    transcript = tmp_path / "events.jsonl"
    append([*rows("earlier"), {"type": "hook.end", "data": {"hookType": "agentStop"}}])
    (late := threading.Timer(0.1, append, [rows("latest")])).start()
    send("copilot", first("copilot", site, "Stop", transcript_path=str(transcript)))
    late.join()
    assert site.texts() == ["latest"]


def test_geminis_answer_is_only_the_last_words_of_its_turn(site, tmp_path):
    write_catalog(site.catalog_path, armed_class(1, on="stop", pattern="All fine"))
    (transcript := tmp_path / "session.jsonl").write_text('{"type":"gemini","content":"One fails."}\n')
    payload = first("gemini", site, "AfterAgent", transcript_path=str(transcript))
    assert not send("gemini", payload | {"prompt_response": "All fine so far.\nOne fails."})
    answer = send("gemini", payload | {"prompt_response": "One fails.\nAll fine now."})
    assert answer["decision"] == "block" and question_of(1) in answer["reason"]
    site.append("waiting")
    assert not send("gemini", first("gemini", site, "BeforeAgent", prompt=answer["reason"]))
    assert send("gemini", first("gemini", site, "BeforeAgent"))


def test_the_clients_own_agent_takes_no_notice_from_the_user(site):
    site.append("waiting")
    assert not send(
        "codex", first("codex", site, "UserPromptSubmit", prompt="## Memory Writing Agent: Phase 2")
    )
    assert send("codex", first("codex", site, "UserPromptSubmit"))


@pytest.mark.parametrize(
    ("client", "payload"),
    [
        ("copilot", {"hook_event_name": "PreToolUse", "timestamp": "2026-01-01", "tool_name": "Bash"}),
        (
            "copilot",
            {"hook_event_name": "PreToolUse", "timestamp": "2026-01-01", "tool_name": "run_in_terminal"},
        ),
        (
            "gemini",
            {"hook_event_name": "BeforeTool", "timestamp": "2026-01-01", "tool_name": "run_shell_command"},
        ),
        ("cursor", {"hook_event_name": "preToolUse", "cursor_version": "3", "tool_name": "Shell"}),
    ],
)
def test_claude_codes_entry_serves_another_client_until_that_has_its_own(site, client, payload):
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block"))
    payload = payload | {"session_id": "s", "tool_input": {"command": "dropdb x"}}
    as_guest = send("claude", payload)
    run_json("hooks", "install", "--client", client)
    assert not send("claude", payload) and as_guest == send(client, payload) != {}
    assert Agent(site.shop).shell("dropdb x").denial


def test_monitor_is_a_shell(site):
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block"))
    assert Agent(site.shop).use("Monitor", command="dropdb x", description="Watch").denial


def test_the_project_stays_in_an_added_folder(site, tmp_path, monkeypatch):
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block", projects=["shop"]))
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(site.shop))
    agent = Agent(tmp_path / "added")
    agent.stop("LESSONS: kept")
    assert agent.shell("dropdb x").denial and site.texts("shop") == ["kept"]
    assert not Agent(site.project("billing")).shell("dropdb x").denial


def test_only_a_workflows_subagent_is_asked_at_its_start(site, tmp_path):
    start = recorded("SubagentStart", transcript_path=str(tmp_path / "s1.jsonl"), agent_id="a1")
    assert not send("claude", start)
    assert "LESSONS:" in json.dumps(send("claude", start | {"agent_type": "workflow-subagent"}))
    (run := tmp_path / "s1/subagents/workflows/wf_1").mkdir(parents=True)
    (run / "journal.jsonl").write_text('{"type":"started","agentId":"a1"}\n')
    assert "LESSONS:" in json.dumps(send("claude", start))


@pytest.mark.parametrize("client", NAMES[1:])
def test_no_odd_payload_raises_or_approves(site, client):
    write_catalog(
        site.catalog_path, armed_class(1, pattern="a", mode="ask"), armed_class(2, on="stop", pattern="e")
    )
    payloads = [each for name in RECORDED for each in recording(f"{name}-subagent", site.shop)]
    events = list(client_named(client).hook_events)
    for chance in chances(150):
        payload = mutated(chance, chance.choice(payloads) | {"hook_event_name": chance.choice(events)})
        assert '"allow"' not in json.dumps(send(client, payload))
    assert not recent_faults(places_of(site.workspace))


def test_words_about_a_tools_error_wait_for_geminis_next_prompt_or_result(site):
    reads = {"tools": ["read"], "path": "nope", "mode": "ask"}
    write_catalog(site.catalog_path, armed_class(1, **reads), armed_class(2, on="tool_failed", **reads))
    [(event, answer), *_] = replay("gemini", "subagent", site)
    said = answer["hookSpecificOutput"]["additionalContext"]
    assert event == "AfterTool" and question_of(1) in said and question_of(2) in said
    assert not send("gemini", first("gemini", site, "AfterTool", "subagent"))
