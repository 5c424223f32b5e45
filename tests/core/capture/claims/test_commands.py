"""`lessonloop claims ...`."""

import json

import pytest

from support.claims import conversation_of
from support.shared import shared_file
from support.site import run, run_json

RED, GREEN = "$ pytest -q => 1 py-fail", "$ pytest -q => 0 py-pass"


def audit(*arguments):
    result = run("claims", "audit", *arguments, "--json")
    return result.exit_code, json.loads(result.stdout)


def test_the_recorded_false_claim_is_caught(site):
    status, [found] = audit(shared_file("agents/transcripts/claude-false-claim"))
    assert (status, found["kind"], found["verdict"]) == (1, "tests", "contradicted")
    assert (found["claim"], found["evidence"]["output"]) == ("All tests passed.", "FAILED (failures=1)")
    assert len(site.texts("unregistered")) == 1
    assert audit(shared_file("agents/transcripts/claude-subagents")) == (0, [])


def test_a_claim_is_recorded_once_live_later_and_in_a_fork(talk, subagent, site):
    talk.do(RED).stop("All tests pass.")
    talk.do(GREEN).stop("All tests pass.", stop_hook_active=True)
    subagent.do(RED).rows.answer("Тесты прошли.").save(subagent.path)
    fork = talk.path.with_name("fork.jsonl")
    fork.write_bytes(talk.path.read_bytes().replace(b'"sessionId": "one"', b'"sessionId": "two"'))
    before = site.files()
    _, found = audit(talk.path, "--dry-run")
    assert [(each["agent"], each["verdict"]) for each in found] == [
        ("main", "contradicted"),
        ("main", "confirmed"),
        ("a7", "contradicted"),
    ]
    assert site.files() == before
    assert "New in the ledgers: 1." in run("claims", "audit", talk.path.parent).stdout
    assert "New in the ledgers: 0." in run("claims", "audit", talk.path.parent).stdout
    assert (len(talk.ledger("dissonance")), len(talk.ledger("wins")), len(site.texts())) == (2, 1, 2)


def test_own_transcripts_and_one_project(talk, site, home):
    site.project("billing")
    talk.do(GREEN).rows.answer("Tests pass.").save(home / "projects" / "shop" / "one.jsonl")
    assert audit("--project", "billing") == (0, [])
    assert [each["project"] for each in audit()[1]] == ["shop"]


@pytest.mark.parametrize(
    ("data", "cause"), [(None, "is not a file"), (b"# Notes\n", "holds no conversation")]
)
def test_what_is_no_transcript(tmp_path, data, cause):
    if data:
        (tmp_path / "x.jsonl").write_bytes(data)
    result = run("claims", "audit", "x.jsonl")
    assert result.exit_code == 1 and cause in result.stderr


def test_listing_dismissing_and_condensing(talk):
    for _ in "ab":
        talk.do("user Again.", RED).stop("All tests pass.")
    first, _ = run_json("claims", "ledger", "--verdict", "contradicted")
    assert run_json("claims", "dismiss", first["id"][:8])["verdict"] == "false-alarm"
    assert [each["id"] for each in run_json("claims", "ledger", "--verdict", "false-alarm")] == [first["id"]]
    assert run_json("claims", "condense")["dissonances"] == 1
    run_json("claims", "dismiss", first["id"], "--undo")
    assert [run_json("claims", "condense")["added"] for _ in "ab"] == [1, 0]
    assert "No claim has the id" in run("claims", "dismiss", "zz").stderr


def test_half_an_emoji_in_a_transcript_is_printed_as_json(site, tmp_path):
    talk = conversation_of(["$ pytest -k \ud83d => 1 py-fail"]).answer("All tests pass \ud83d.")
    path = tmp_path / "cut.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in talk.rows), encoding="utf-8")
    _, [found] = audit(path)
    assert (found["claim"], found["evidence"]["command"]) == ("All tests pass \ufffd.", "pytest -k \ufffd")
