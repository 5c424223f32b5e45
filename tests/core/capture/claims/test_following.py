"""Reading only what is new in a transcript."""

import threading

import pytest

from lessonloop.core.capture.claims import live
from lessonloop.core.capture.claims.activity import Activity
from lessonloop.core.clients import client_named

RED, GREEN = "$ pytest -q => 1 py-fail", "$ pytest -q => 0 py-pass"
PADDING = "read big.py => 0 " + "x" * 50_000


@pytest.fixture
def fed(monkeypatch):
    records, feed = [], Activity.feed
    monkeypatch.setattr(Activity, "feed", lambda self, record: (records.append(record), feed(self, record)))
    return records


def test_the_second_stop_reads_only_the_new_part_and_remembers_the_old(talk, fed):
    talk.do(RED, *[PADDING] * 5).stop("Lint is clean.")
    fed.clear()
    assert talk.do(*[PADDING] * 30).stop("All tests pass.")
    assert len(fed) == 1 + 2 * 30


def test_of_a_huge_file_only_the_end_is_read_and_nothing_follows_from_absence(talk, fed):
    talk.do("$ git commit -am Fix => 0 committed", *[PADDING] * 100, "user Well?", RED)
    reason = talk.stop("All tests pass. I committed the fix.")
    assert "tests pass" in reason and "committed" not in reason
    assert len(fed) < 50


def test_a_half_written_line_is_read_when_it_is_whole(talk, tmp_path):
    whole = talk.do(RED, GREEN).path.read_bytes()
    talk.path.write_bytes(whole[:-40])
    activity, is_settled = live.follow(client_named(), str(talk.path), str(tmp_path / "cursor"), False, {})
    assert ([act.outcome for act in activity.acts[1:]], is_settled) == (["failed"], False)
    talk.path.write_bytes(whole + b'{"type": "assist')
    activity, is_settled = live.follow(client_named(), str(talk.path), str(tmp_path / "cursor"), False, {})
    assert ([act.outcome for act in activity.acts[1:]], is_settled) == (["failed", "passed"], True)


@pytest.mark.parametrize("padding", [0, 3])
def test_a_replaced_file_is_read_anew(talk, padding):
    talk.do(RED, PADDING).stop("Lint is clean.")
    talk.rows.rows.clear()
    assert not talk.do(GREEN, *[PADDING] * padding).stop("All tests pass.")
    assert len(talk.ledger("wins")) == 1


def test_a_damaged_cursor_is_started_anew(talk, site):
    talk.do(RED).stop("Lint is clean.")
    [cursor] = site.workspace.state.glob("conversations/*/claims-*")
    cursor.write_bytes(cursor.read_bytes()[:50])
    assert talk.stop("All tests pass.")


def test_a_compaction_hides_no_run_and_its_summary_is_no_claim(talk):
    talk.do(RED).rows.prompt("Summary: all tests pass.", isCompactSummary=True)
    assert talk.do().stop("All tests pass.")


def test_a_transcript_that_lags_is_waited_for_and_never_judged(talk, monkeypatch):
    talk.do(RED)
    talk.hook.send("PostToolBatch", tool_calls=[{"tool_use_id": "call-4"}])
    monkeypatch.setattr(live, "LAG_SECONDS", 0.1)
    assert not talk.stop("All tests pass.")
    assert talk.ledger("dissonance") == []
    monkeypatch.setattr(live, "LAG_SECONDS", 30)
    writer = threading.Timer(0.1, talk.do, [GREEN])
    writer.start()
    assert not talk.hook.stop("All tests pass.", transcript_path=str(talk.path)).denial
    writer.join()
    assert len(talk.ledger("wins")) == 1


def test_the_end_of_a_long_output_is_read_from_the_clients_file(talk, tmp_path):
    saved = tmp_path / "b2.txt"
    saved.write_text("." * 90_000 + "\n2 failed, 900 passed in 9.1s\n")
    talk.do().rows.run("pytest -v | cat", "....", toolUseResult={"persistedOutputPath": str(saved)})
    assert "2 failed" in talk.do().stop("All tests pass.")
