"""Odd payloads and damaged state: no traceback, no recorded fault, no lost lesson, no blocked agent."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from lessonloop.core.base import storage
from lessonloop.core.base.faults import recent_faults
from lessonloop.core.dispatch.dispatcher import dispatch
from lessonloop.core.doctor.examination import examine
from lessonloop.core.store.firings import call_counts, places_of, read_firings
from support.fuzz import ODD_TEXTS, chances, damaged, mutated, odd_value, soup
from support.hook import PAYLOADS, Agent, Reply, armed_class, question_of, recorded, run_hook, write_catalog
from support.site import run_json

RECORDED = [json.loads(path.read_bytes()) for path in sorted(PAYLOADS.glob("*.json"))]
ASKING = {"on": "before_tool", "mode": "ask"}


@pytest.fixture
def agent(site):
    """Every kind of condition is at work, but only `alpha` and `pausing` are denied."""
    write_catalog(
        site.catalog_path,
        armed_class(1, pattern="alpha", mode="block"),
        armed_class(2, pattern="pausing"),
        armed_class(3, ASKING | {"path": "*", "new_file": True}, ASKING | {"removes": "."}),
        armed_class(4, ASKING | {"unless_read": r"\S+", "count": 2, "count_by": "text", "within": 5}),
        armed_class(5, ASKING | {"after_block": True, "unless_ran": "x", "input": {"timeout": 1}}),
        armed_class(6, *({"on": on, "after_output": "."} for on in ("after_tool", "tool_failed", "prompt"))),
        armed_class(7, on="stop", pattern=".", projects=["shop"]),
    )
    return Agent(site.shop)


def send(site, payload):
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    reply = Reply(dispatch(places_of(site.workspace), data))
    assert recent_faults(places_of(site.workspace)) == [], data
    return reply


def test_mutated_payloads_deny_nothing(site, agent):
    spoke = 0
    for chance in chances(600):
        payload = chance.choice(RECORDED) | {"cwd": str(site.shop), "session_id": str(chance.randrange(99))}
        for _ in range(chance.randint(1, 4)):
            payload = mutated(chance, payload)
        reply = send(site, payload)
        assert not reply.denial
        assert reply.silent or reply.specific["hookEventName"] == payload["hook_event_name"]
        spoke += not reply.silent
    assert spoke > 20


def test_damaged_bytes_deny_nothing(site, agent):
    for chance in chances(300):
        data = json.dumps(chance.choice(RECORDED) | agent.common, ensure_ascii=False).encode()
        assert not send(site, damaged(chance, data)).denial


def test_the_private_scanner_reads_json_as_the_library_does():
    for chance in chances(300):
        text = json.dumps(mutated(chance, chance.choice(RECORDED)), indent=chance.choice([None, 1]))
        assert storage.parse_json(text.encode()) == json.loads(text)
        if text.startswith("{"):
            with pytest.raises(ValueError):
                storage.parse_json(text[: chance.randrange(len(text))].encode())


def test_a_python_with_another_scanner_is_only_slower(agent, monkeypatch):
    monkeypatch.delattr(storage._JsonOptions, "parse_int")
    assert agent.shell("alpha").denial


def test_no_odd_field_hides_a_block_or_loses_a_lesson(site, agent):
    for number, chance in enumerate(chances(60)):
        names = ["cwd", "session_id", "agent_id", "transcript_path", "tool_use_id", "background_tasks"]
        odd = agent.common | {name: odd_value(chance) for name in chance.sample(names, 3)}
        command = f"alpha; {soup(chance)}"
        assert send(site, recorded("PreToolUse-Bash", **odd, tool_input={"command": command})).denial
        for inbox in map(site.inbox_path, ("shop", "unregistered")):
            inbox.unlink(missing_ok=True)
        shutil.rmtree(site.workspace.state / "captured", ignore_errors=True)
        report = f"LESSONS:\n- first-{number}\n- {chance.choice(ODD_TEXTS)}\n- second-{number} {soup(chance)}"
        send(site, recorded("Stop", **odd, last_assistant_message=report))
        texts = site.texts()
        assert texts[0] == f"first-{number}" and any(text.startswith(f"second-{number}") for text in texts)


def test_huge_texts(site, agent):
    huge = "слово word\n" * 150_000
    assert agent.shell(f"{huge}alpha").denial
    assert not agent.use("Write", file_path="a.txt", content=huge).denial
    assert agent.use("Agent", prompt=huge).specific["updatedInput"]["prompt"].startswith(huge)
    agent.stop(f"{huge}LESSONS: at the very end")
    assert site.texts() == ["at the very end"]


def test_damaged_state_changes_no_answer(site, agent):
    state = site.workspace.state
    for number, chance in enumerate(chances(25)):
        agent = Agent(site.shop, f"s{number}")
        agent.shell("alpha")
        agent.send("PostToolBatch", tool_calls=[{"tool_use_id": "one"}])
        for path in sorted(state.rglob("*")):
            if path.is_file() and path.name != "config.toml" and chance.random() < 0.6:
                path.write_bytes(damaged(chance, path.read_bytes()))
        assert question_of(1) in agent.shell("alpha").denial
        assert agent.shell("pausing").denial and not agent.shell("pausing").denial
        agent.stop(f"All tests pass.\nLESSONS: lesson {number}")
        assert f"{number + 1} unsorted" in agent.prompt().note
        assert read_firings(site.workspace) and call_counts(site.workspace)
        assert recent_faults(places_of(site.workspace)) == []
        shutil.rmtree(state / "conversations")


def test_doctor_reads_damaged_records_of_faults_and_firings(site, agent):
    state = site.workspace.state
    agent.shell("alpha")
    firing = json.loads((state / "firings.jsonl").read_bytes().splitlines()[0])
    fault = {"time": time.time(), "subject": "capture", "problem": "It broke.", "trigger": ""}
    (state / "faults").mkdir()
    (state / "faults" / "whole").write_text(json.dumps(fault))
    for chance in chances(20):
        for number in range(8):
            (state / "faults" / str(number)).write_text(json.dumps(mutated(chance, fault)))
        early = firing | {"time": "0001-01-01T00:00:00+23:00"}
        (state / "faults" / "late").write_text(json.dumps(fault | {"time": 2**70}))
        lines = [firing, early, *(mutated(chance, firing) for _ in range(8))]
        (state / "firings.jsonl").write_text("\n".join(map(json.dumps, lines)))
        assert read_firings(site.workspace)[0].class_id == "C-001"
        assert any("It broke." in each.problem for each in examine(site.workspace).diagnoses)


def test_a_damaged_catalog_or_config_loses_no_lesson(site, agent):
    whole = {path: path.read_bytes() for path in (site.catalog_path, site.workspace.config_path)}
    for number, chance in enumerate(chances(30)):
        agent.shell("ls")
        path = chance.choice(list(whole))
        path.write_bytes(damaged(chance, whole[path]))
        assert not send(site, agent.shell_payload("ls")).denial
        send(site, agent.payload("Stop", last_assistant_message=f"LESSONS: lesson {number}"))
        send(site, agent.payload("UserPromptSubmit", prompt="Go on."))
        path.write_bytes(whole[path])
        assert f"lesson {number}" in site.texts()


def test_parallel_hooks_on_a_cold_cache(site, agent):
    for number, chance in enumerate(chances(1)):
        with suppress(FileNotFoundError):
            shutil.rmtree(site.workspace.state / "cache")
        agent, before = Agent(site.shop, f"s{number}"), len(site.texts())
        pauses = [agent.shell_payload(f"pausing {at}") for at in range(6)]
        stops = [agent.payload("Stop", last_assistant_message=f"LESSONS: n{at % 3}") for at in range(6)]
        calls = chance.sample(pauses + stops, 12)
        with ThreadPoolExecutor(12) as pool:
            assert [bool(reply.denial) for reply in pool.map(run_hook, calls)] == [c in pauses for c in calls]
        assert not any(send(site, pause).denial for pause in pauses)
        assert sorted(each["text"] for each in run_json("inbox")[before:]) == ["n0", "n1", "n2"]
