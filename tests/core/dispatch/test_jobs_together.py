"""Several jobs on one call: their words make one answer, and one that fails silences no other."""

import os
import sys
from importlib import import_module

import pytest

from lessonloop.core.base.faults import recent_faults
from lessonloop.core.capture import capturing
from lessonloop.core.capture.ledger import record_dissonance
from lessonloop.core.dispatch.dispatcher import JOBS
from lessonloop.core.dispatch.jobs import reminder
from lessonloop.core.guard.checks import hooked
from lessonloop.core.session import rebuilding
from lessonloop.core.store import config
from lessonloop.core.store.firings import places_of
from support.hook import Agent, armed_class, question_of, write_catalog
from support.transcripts import Conversation


@pytest.fixture
def agent(site):
    write_catalog(
        site.catalog_path,
        armed_class(1, on="prompt", pattern="Go on"),
        armed_class(2, on="stop", pattern="tests pass"),
        armed_class(3, pattern="deploy", mode="block"),
        armed_class(4, pattern="deploy", check=[sys.executable, "-V"]),
        armed_class(5, tools=["agent"], pattern="parser"),
    )
    return Agent(site.shop)


def broken(*_):
    raise RuntimeError


def failed(site):
    return [fault.subject for fault in recent_faults(places_of(site.workspace))]


@pytest.mark.parametrize("job", [None, *(job for job in JOBS if job != "held_words")])
def test_a_job_that_fails_takes_only_its_own_words_with_it(site, agent, job, monkeypatch, tmp_path):
    site.append("an older lesson")
    record_dissonance(site.workspace.project("shop"), kind="tests", claim="All green", evidence={})
    (site.shop / "audit" / "notices").mkdir()
    (site.shop / "audit" / "notices" / "a.md").write_text("Quote your paths.")
    talk = Conversation("s1", site.shop).prompt("Test it.")
    talk.run("pytest", "Exit code 1\n1 failed in 0.1s", is_error=True).answer("All tests pass.")
    transcript = str(talk.save(tmp_path / "s1.jsonl"))
    if job:
        monkeypatch.setattr(import_module(f"lessonloop.core.dispatch.jobs.{job}"), "run", broken)

    start, prompt = agent.send("SessionStart", source="startup"), agent.prompt()
    brief = agent.use("Agent", prompt="Look. " * 200)
    stop = agent.stop("All tests pass.\n\nLESSONS: a new lesson", transcript_path=transcript)
    done = {
        "triggers": question_of(1) in prompt.note and question_of(2) in stop.denial + stop.note,
        "brief": "updatedInput" in brief.specific,
        "capture": "a new lesson" in site.texts(),
        "claims": "does not match the evidence" in stop.denial,
        "reminder": "1 unsorted lesson" in prompt.note,
        "notices": "Quote your paths." in prompt.note,
        "briefing": "All green" in start.note,
    }
    assert done == {name: name != job for name in done}
    assert failed(site) == ([job] if job else [])


def test_a_bug_in_running_checks_leaves_the_other_triggers_acting(site, agent, monkeypatch):
    monkeypatch.setattr(hooked, "Trust", broken)
    assert question_of(3) in agent.shell("deploy").denial
    assert failed(site) == ["checks"]


@pytest.mark.parametrize("reader", ["Catalog", "Config"])
def test_a_bug_in_reading_a_file_leaves_it_as_it_last_was(site, agent, reader, monkeypatch):
    agent.shell("ls")
    site.catalog_path.write_bytes(site.catalog_path.read_bytes() + b"\n")
    with monkeypatch.context() as patch:
        patch.setattr(rebuilding, reader, broken)
        assert agent.shell("deploy").denial
        agent.stop("LESSONS: kept")
    assert site.texts("shop") == ["kept"] and failed(site) == ["cache"]


@pytest.mark.parametrize("part, left", [("standing", "1 unsorted"), ("waiting_in", "upkeep is overdue")])
def test_each_half_of_the_reminder_stands_alone(site, agent, part, left, monkeypatch):
    site.append("one")
    os.utime(site.workspace.config_path, (1e9, 1e9))
    monkeypatch.setattr(reminder, part, broken)
    assert left in agent.prompt().note and failed(site) == ["reminder"]


def test_a_hook_that_is_killed_in_capture_leaves_the_lesson_to_the_next_event(site, agent, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(capturing, "_deliver", lambda *_: sys.exit())
        agent.stop("LESSONS: kept")
    agent.stop("LESSONS: kept")
    assert site.texts() == ["kept"]


def test_a_demand_for_lessons_promises_no_pass_that_a_trigger_may_refuse(site, agent):
    config.store(site.workspace.config_path, "settings", "lessons_request", "deny")
    question, _, demand = agent.use("Agent", prompt="Read the parser. " * 40).denial.partition("lessonloop: ")
    assert question_of(5) in question and "LESSONS:" in demand and "will pass" not in demand
