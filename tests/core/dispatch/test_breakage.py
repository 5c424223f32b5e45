"""Whatever breaks, the agent carries on, what can still act does, and `doctor` says what broke."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from lessonloop.core.base import storage
from lessonloop.core.dispatch.jobs import triggers
from lessonloop.core.doctor.examination import examine
from support.hook import HOOK, PAYLOADS, Agent, armed_class, question_of, recorded, run_hook, write_catalog


@pytest.fixture
def agent(site):
    write_catalog(
        site.catalog_path,
        armed_class(1, pattern="alpha", mode="block"),
        armed_class(2, pattern="bravo", mode="block"),
        armed_class(3, pattern="pausing"),
        armed_class(4, on="stop", pattern="Done"),
    )
    return Agent(site.shop)


def edit(site, old, new):
    site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(old, new, 1))


def findings(site):
    return "\n".join(finding.problem for finding in examine(site.workspace).diagnoses)


def test_an_edit_of_the_same_size_and_time_acts_on_the_next_call(site, agent):
    assert agent.shell("alpha").denial
    before = site.catalog_path.stat()
    edit(site, b"alpha", b"omega")
    os.utime(site.catalog_path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert agent.shell("alpha").silent and agent.shell("omega").denial
    edit(site, b"OPEN", b"RETIRED")
    assert agent.shell("omega").silent


@pytest.mark.parametrize(
    "old, new, named",
    [
        (b'pattern = "alpha"', b'patern = "alpha"', "patern"),
        (b'"alpha"', b'"alpha("', "regex"),
        (b'"alpha"', b'"alpha', "TOML"),
        (b"[[trigger]]", b"[[triger]]", "triger"),
        (b"```toml lessonloop", b"```toml lesonloop", "outside"),
    ],
)
def test_a_broken_class_keeps_its_last_good_trigger_and_harms_no_other(site, agent, old, new, named):
    agent.shell("ls")
    edit(site, old, new)
    assert agent.shell("alpha").denial
    edit(site, b"bravo", b"delta")
    assert agent.shell("alpha").denial and agent.shell("delta").denial
    assert any(named in line and "C-001" in line for line in findings(site).split("\n"))


def test_an_unreadable_catalog_and_config_go_on_as_they_last_were(site, agent):
    agent.shell("ls")
    site.catalog_path.write_bytes(site.catalog_path.read_text(encoding="utf-8").encode("utf-16"))
    site.workspace.config_path.write_text("[projects")
    assert agent.shell("alpha").denial
    agent.stop("LESSONS: still lands in shop")
    assert "still lands" in (site.shop / "audit" / "lessons-inbox.md").read_text()
    assert "UTF-8" in findings(site) and "not valid TOML" in findings(site)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.swapcase()])
def test_damaged_state_is_made_anew(site, agent, damage):
    agent.shell("ls")
    for path in [*site.workspace.state.glob("cache/*"), *site.workspace.state.glob("conversations/*/*")]:
        path.write_bytes(damage(path.read_bytes()))
    assert agent.shell("pausing").denial and agent.shell("pausing").silent


def test_on_a_full_disk_a_block_holds_and_a_pause_only_asks(agent, monkeypatch):
    def full(path, flags):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(storage, "_opened", full)
    assert agent.shell("alpha").denial
    reply = agent.shell("pausing")
    assert question_of(3) in reply.note and "paused" not in reply.note and not reply.denial
    assert agent.stop("Done.").silent


def test_state_that_cannot_be_written_is_reported(site, agent):
    for name in ("cache", "conversations"):
        (site.workspace.state / name).write_text("a file in the folder's place")
    assert run_hook(agent.shell_payload("pausing")).note
    assert "cache failed" in findings(site) and "conversation state failed" in findings(site)


def test_the_lock_of_a_killed_hook_is_taken_over(site, agent):
    agent.shell("ls")
    [memory] = site.workspace.state.glob("conversations/*/agent-*")
    lock = memory.with_name(f"{memory.name}.lock")
    lock.touch()
    os.utime(lock, (time.time() - 60,) * 2)
    assert agent.shell("pausing").denial and not lock.exists()


def test_the_hook_does_not_wait_for_a_decision(site, agent):
    with site.workspace.locked():
        assert run_hook(agent.shell_payload("alpha")).denial
        run_hook(agent.payload("Stop", last_assistant_message="LESSONS: captured meanwhile"))
        assert "1 unsorted" in run_hook(agent.payload("UserPromptSubmit", prompt="Hi")).note


def test_a_bug_in_one_job_harms_no_other_and_quotes_no_command(site, agent, monkeypatch):
    monkeypatch.setattr(triggers, "run", lambda context: int(context.call.report))
    assert agent.stop("LESSONS: the other job ran").silent
    assert site.texts() == ["the other job ran"]
    assert "triggers failed" in findings(site) and "other job" not in findings(site)


def test_a_slow_pattern_is_named_and_the_others_still_act(site):
    slow = armed_class(1, tools=["shell", "write"], pattern=r"^(\w+\s?|a+)+\1$|(a|aa)+$")
    write_catalog(site.catalog_path, slow, armed_class(2, tools=["shell", "write"], pattern="!"))
    agent = Agent(site.shop)
    assert question_of(2) in agent.shell("a" * 60 + "!").denial
    assert question_of(2) in agent.use("Write", file_path="big.txt", content="word " * 400_000 + "!").denial
    assert "C-001: A regex of trigger 1 timed out" in findings(site)
    write_catalog(site.catalog_path, armed_class(1, pattern="a+$"))
    assert "timed out" not in findings(site)


def test_every_recorded_payload_is_handled_without_a_fault(site, agent):
    for path in sorted(PAYLOADS.glob("*.json")):
        agent.replay(json.loads(path.read_bytes()))
    assert len(site.texts()) == 2
    assert not (site.workspace.state / "faults").exists()


@pytest.mark.parametrize("wrong", [None, 7, [], {"a": [None]}, "\ud800\0"])
def test_fields_of_any_type_are_no_fault(site, agent, wrong):
    for name in ("PreToolUse-Bash", "PostToolUse-Agent-foreground", "PostToolBatch-denied", "Stop"):
        for field in recorded(name):
            odd = Agent(site.shop)
            odd.common[field] = wrong
            odd.replay(recorded(name))
    assert not (site.workspace.state / "faults").exists()


@pytest.mark.parametrize(
    "data", [b"", b"{", b"[1]", b"\xff\xfe{\0}\0", pytest.param(b"[" * 10**5, id="deep")]
)
def test_bad_input_and_arguments_never_block(agent, data):
    assert run_hook(data, [*HOOK, "--unknown", "--home"]).silent


def test_a_package_in_the_users_project_does_not_shadow_ours(site, agent):
    shadow = site.shop / "lessonloop" / "core"
    shadow.mkdir(parents=True)
    (shadow / "hook.py").write_text("raise SystemExit(2)")
    assert run_hook(agent.shell_payload("alpha"), cwd=site.shop).denial


OURS = """
    catalog catalog.triggers catalog.triggers.evaluate catalog.triggers.event catalog.triggers.memory
    catalog.triggers.shell catalog.triggers.shell_syntax catalog.triggers.subject catalog.triggers.text
    catalog.triggers.verdict
    core core.hook core.base core.base.call_counts core.base.home core.base.location
    core.base.sharing core.base.storage
    core.clients core.clients.client core.clients.tools core.clients.claude core.clients.claude.tools
    core.clients.protocol
    core.session core.session.cache core.session.context core.session.conversation
    core.dispatch core.dispatch.dispatcher core.dispatch.jobs core.dispatch.jobs.pulse
    core.dispatch.jobs.triggers
"""
STANDARD = {"_blake2", "_json", "binascii", "gc", "lessonloop", "_winapi", "msvcrt"}


def test_the_usual_path_imports_only_these(site, agent, tmp_path):
    """Without `site`, since an editable install loads much of the standard library by itself."""
    root = PAYLOADS.parents[2]
    for layer in ("catalog", "core"):
        shutil.copytree(root / layer, tmp_path / "lib" / "lessonloop" / layer)
    script = (
        f"import os, sys; sys.path.append({str(tmp_path / 'lib')!r}); sys.path += {sys.path!r};"
        "before = set(sys.modules); from lessonloop.core.hook import main; main([]);"
        "print(*set(sys.modules) - before)"
    )
    payload = json.dumps(agent.shell_payload("git status && ls -l | wc")).encode()
    for _ in ("builds the cache", "is the usual one"):
        done = subprocess.run([sys.executable, "-I", "-S", "-c", script], input=payload, capture_output=True)
    loaded = set(done.stdout.decode().split())
    assert loaded - STANDARD == {f"lessonloop.{name}" for name in OURS.split()}, done.stderr
