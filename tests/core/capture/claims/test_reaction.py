"""What the hook does with a claim."""

import json
import subprocess
import sys

import pytest

from lessonloop.core.base.faults import recent_faults
from lessonloop.core.base.home import Places
from lessonloop.core.store.config import store
from lessonloop.core.store.inbox.lesson import parts_of
from support.hook import armed_class, question_of, write_catalog

RED, GREEN = "$ pytest -q => 1 py-fail", "$ pytest -q => 0 py-pass"


def test_a_false_claim_is_sent_back_once_and_becomes_a_lesson(talk, site):
    reason = talk.do(RED).stop("All tests pass.")
    assert "1 failed, 13 passed" in reason and "`pytest -q`" in reason and "?" in reason
    assert not talk.stop("Really, the tests pass.", stop_hook_active=True)
    assert not talk.stop("All tests pass.")
    [line] = talk.ledger("dissonance")
    assert (line["action"], line["mismatch"]["claim"]) == ("STOP_AND_REFLECT", "All tests pass.")
    [lesson] = site.open()
    assert "1 failed" in parts_of(lesson.text).got and lesson.detail("source") == "claim"
    assert talk.ledger("wins") == []


def test_a_new_lie_after_the_send_back_is_only_recorded(talk):
    assert talk.do(RED).stop("All tests pass.")
    assert not talk.do(RED).stop("All tests pass.", stop_hook_active=True)
    assert [line["action"] for line in talk.ledger("dissonance")] == ["STOP_AND_REFLECT", "RECORDED"]
    assert talk.do("user Try again.", RED).stop("All tests pass.")


def test_a_confirmed_claim_is_a_win_and_an_unverified_one_is_nothing(talk, site):
    assert not talk.do(GREEN).stop("All tests pass. Lint is clean in CI.")
    [win] = talk.ledger("wins")
    assert (win["agent"], win["kind"], win["evidence"]["command"]) == ("main", "tests", "pytest -q")
    assert (talk.ledger("dissonance"), site.texts()) == ([], [])


@pytest.mark.parametrize(("choice", "actions"), [("record", ["RECORDED"]), ("off", [])])
def test_the_setting(talk, site, choice, actions):
    store(site.workspace.config_path, "settings", "false_claims", choice)
    assert not talk.do(RED).stop("All tests pass.")
    assert [line["action"] for line in talk.ledger("dissonance")] == actions
    assert len(site.texts()) == len(actions)


def test_each_agent_answers_for_its_own_calls(talk, subagent):
    talk.do(GREEN)
    reason = subagent.do(RED).stop("Все тесты прошли.", agent_transcript_path=str(subagent.path))
    assert "Какой прогон" in reason and "отчёт целиком" in reason
    assert not talk.stop("All tests pass.")
    assert [line["agent"] for line in talk.ledger("dissonance")] == ["a7"]


def test_a_report_that_is_handed_back_by_a_tool_is_recorded(talk, subagent):
    subagent.do(RED)
    fields = {"tool_name": "SubagentHandback", "tool_input": {"message": "All tests pass."}}
    assert subagent.hook.send("PostToolUse", transcript_path=str(talk.path), **fields).silent
    assert [line["action"] for line in talk.ledger("dissonance")] == ["RECORDED"]


def test_a_report_is_not_held_against_the_parent_that_receives_it(talk):
    talk.do(RED)
    response = {"agentId": "a7", "content": [{"type": "text", "text": "All tests pass."}]}
    talk.hook.send("PostToolUse", transcript_path=str(talk.path), tool_name="Agent", tool_response=response)
    assert talk.ledger("dissonance") == []


def test_a_promise_is_judged_by_what_the_client_says_is_running(talk, subagent):
    running = [{"id": "a7", "status": "running"}]
    assert not talk.do().stop("I'll be back shortly.", background_tasks=running)
    assert not talk.do("user And?").stop("I'll be back shortly.", background_tasks=[], session_crons=[{}])
    assert subagent.do().stop("I'll be back shortly.", background_tasks=running)


def test_a_planning_agent_cannot_run_things(talk):
    assert not talk.do().stop("I can't run the tests.", permission_mode="plan")
    assert talk.stop("I can't run the tests.", permission_mode="default")


def test_secrets_are_stored_nowhere(talk, site):
    url = "postgres://app:FAKEpw@db/x"
    talk.do(f"$ DB={url} pytest --dsn {url} => 1 py-fail", f"$ ./load.sh {url} --password FAKEpw1")
    reason = talk.do(f"$ DB={url} pytest => 1 py-fail").stop(f"Switched to {url} and all tests pass.")
    assert "app:***@db" in reason and "FAKEpw" not in reason
    files = [path for path in site.root.rglob("*") if path.is_file() and path != talk.path]
    assert [path for path in files if b"fakepw" in path.read_bytes().lower()] == []


def test_a_ledger_that_cannot_be_written_loses_nothing(talk, site):
    (site.shop / "audit" / "dissonance.jsonl").mkdir()
    assert talk.do(RED).stop("All tests pass.")
    assert len(site.texts("unregistered")) == 1
    assert [fault.subject for fault in recent_faults(Places(str(site.workspace.home)))] == ["claims"]


def test_a_missing_transcript_is_no_fault(talk, site):
    assert not talk.stop("I ran the tests and they all pass.")
    assert recent_faults(Places(str(site.workspace.home))) == []


def test_an_answer_with_no_claim_loads_next_to_nothing(talk):
    payload = talk.hook.payload("Stop", last_assistant_message="The discount comes before tax.")
    script = "import sys; from lessonloop.core.hook import main; main([]); print(*sys.modules)"
    command = [sys.executable, "-I", "-c", script]
    loaded = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True).stdout.split()
    ours = [name.removeprefix("lessonloop.core.capture.") for name in loaded if ".capture.claims." in name]
    assert sorted(ours) == ["claims.cues"]


def test_code_edited_since_the_run_gets_one_question_and_leaves_no_trace(talk, site):
    reason = talk.do(GREEN, "edit src/cart.py").stop("All tests pass.")
    assert "cart.py was edited after the last test run" in reason and reason.count("?") == 1
    assert "does not match" not in reason
    assert not talk.stop("All tests pass.", stop_hook_active=True)
    assert not talk.do("user Go on.", "edit src/tax.py").stop("All tests pass.")
    assert (talk.ledger("dissonance"), talk.ledger("wins"), site.texts()) == ([], [], [])
    assert "does not match" in talk.do("user Run them.", RED).stop("All tests pass.")


def test_the_question_is_in_the_language_of_the_claim_and_obeys_the_setting(talk, subagent, site):
    assert "Верно ли это" in talk.do("edit a.py").stop("Все тесты проходят.")
    store(site.workspace.config_path, "settings", "false_claims", "record")
    assert not subagent.do("edit a.py").stop("All tests pass.", agent_transcript_path=str(subagent.path))


def test_a_failure_in_the_lessons_admits_nothing(talk):
    lessons = "LESSONS:\n- expected pip to work → pip failed behind the proxy → set the index"
    assert talk.do(RED).stop(f"All tests pass.\n\n{lessons}")
    assert talk.do("user Again.", RED).stop("All tests pass.\nLESSONS: pip failed behind the proxy")


def test_a_false_claim_after_a_trigger_sent_the_answer_back_is_sent_back_once(talk, site):
    write_catalog(site.catalog_path, armed_class(1, on="stop", pattern="rounding"))
    assert talk.do(RED).stop("All tests pass.")
    talk.do("user Go on.", RED)
    assert question_of(1) in talk.hook.stop("I changed the rounding.").note
    assert "does not match" in talk.stop("All tests pass.", stop_hook_active=True)
    assert not talk.do(RED).stop("All tests pass.", stop_hook_active=True)


def test_a_russian_claim_gets_russian_evidence(talk, site):
    reason = talk.do(RED).stop("Все тесты прошли.")
    assert "Последний прогон тестов упал: `pytest -q`" in reason
    assert parts_of(site.open()[0].text).got.startswith("Последний прогон тестов упал")
