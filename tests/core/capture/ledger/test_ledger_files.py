import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.core.capture.ledger import mark_false_alarm, read_ledger, record_dissonance, record_win
from lessonloop.core.capture.ledger.entries import moment_of
from support.ledgers import append, dissonance, win
from support.site import run

CLAIM = {"kind": "tests", "claim": "Тесты прошли.", "evidence": {"summary": "2 failed"}}
WRITER = """
import sys
from lessonloop.core.capture.ledger import record_win
from lessonloop.core.store.workspace import Workspace
shop = Workspace().project("shop")
for number in range(40):
    for identity in (f"shared {number}", f"{sys.argv[1]} {number}"):
        record_win(shop, kind="tests", claim=identity, evidence={"output": "x" * 1500}, identity=identity)
"""


@pytest.fixture
def shop(site):
    return site.workspace.project("shop")


def lines_of(site, name):
    return [json.loads(line) for line in site.read(name).splitlines()]


def test_lines_have_the_agreed_shapes(site, shop):
    record_win(shop, **CLAIM)
    record_dissonance(shop, **CLAIM)
    mark_false_alarm(shop, read_ledger(shop).dissonances[0])
    [confirmed], [contradicted, mark] = lines_of(site, "wins.jsonl"), lines_of(site, "dissonance.jsonl")
    assert list(confirmed)[:6] == ["ts", "agent", "kind", "claim", "evidence", "weight"]
    assert list(contradicted)[:4] == list(mark)[:4] == ["ts", "severity", "mismatch", "action"]
    assert contradicted["mismatch"] == {"claim": "Тесты прошли.", "evidence": {"summary": "2 failed"}}
    assert (contradicted["action"], mark["action"]) == ("STOP_AND_REFLECT", "FALSE_ALARM")


def test_text_is_masked_bounded_and_stays_on_one_line(site, shop):
    evidence = {"runs": [{"command": "psql postgres://app:FAKEpw@db/x"}], "output": "a" * 10**5 + "END"}
    record_win(shop, kind="tests", claim="one\ntwo\u2028three \ud800", evidence=evidence)
    [line] = site.read("wins.jsonl").splitlines()
    assert "FAKEpw" not in line and "END" in line and len(line) < 3000


def test_parallel_writers_lose_nothing_and_record_nothing_twice(site):
    (site.shop / "audit" / "wins.jsonl").write_text(json.dumps(win("no line end")))
    writers = [subprocess.Popen([sys.executable, "-I", "-c", WRITER, str(name)]) for name in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    claims = [line["claim"] for line in lines_of(site, "wins.jsonl")]
    assert len(claims) == len(set(claims)) == 1 + 40 + 4 * 40


def test_an_emptied_ledger_takes_a_claim_again(site, shop):
    assert [record_win(shop, **CLAIM, identity="a") for _ in range(2)] == [True, False]
    (site.shop / "audit" / "wins.jsonl").write_bytes(b"")
    assert record_win(shop, **CLAIM, identity="a")


@pytest.mark.parametrize(
    "written",
    [
        "2026-06-14T15:30:00Z",
        "2026-06-14t15:30:00z",
        "2026-06-14T18:30:00.0000000+03:00",
        "2026-06-14 15:30:00 UTC",
        "2026-06-14 18:30:00 +0300",
        "20260614T153000Z",
        "1781451000",
        "1781451000000",
        "1781451000.0",
        "Sun, 14 Jun 2026 15:30:00 GMT",
        "6/14/2026 3:30:00 PM UTC",
    ],
)
def test_timestamps_as_tools_spell_them(written):
    assert moment_of(written) == datetime(2026, 6, 14, 15, 30, tzinfo=UTC)


def test_a_time_with_no_zone_is_local_and_nonsense_is_none():
    assert (
        moment_of("14.06.2026 15:30")
        == moment_of("2026-06-14T15:30")
        == datetime(2026, 6, 14, 15, 30).astimezone()
    )
    assert [moment_of(each) for each in ("", "yesterday", "0001-01-01", "7", "true")] == [None] * 5


def test_odd_lines_are_read_and_junk_is_counted(site, shop):
    odd = [
        dissonance("first"),
        {"mismatch": "only words", "severity": 3},
        {"ts": [], "claim": {"text": "flat"}, "evidence": "a string", "id": 7},
        {"mismatch": {"evidence": [1, 2]}},
    ]
    junk = [b"not json", b"[1]", b"{}", b"\xff\xfe{\0", b"[" * 10**5, b'{"ts": "torn']
    data = b"\r\n".join([*(json.dumps(line).encode() for line in odd), b"", *junk])
    (site.shop / "audit" / "dissonance.jsonl").write_bytes(b"\xef\xbb\xbf" + data)
    record_dissonance(shop, **CLAIM)
    ledger = read_ledger(shop)
    assert [each.claim for each in ledger.dissonances] == [
        "first",
        "only words",
        '{"text": "flat"}',
        "",
        "Тесты прошли.",
    ]
    assert [each.gist for each in ledger.dissonances[:4:2]] == [
        "command: pytest -q, exit_code: 1",
        "a string",
    ]
    assert sum(ledger.skipped.values()) == len(junk)
    assert "dissonance.jsonl: lines left out" in run("doctor").stdout


def test_a_ledger_that_cannot_be_read_is_a_problem_and_no_error(site, shop):
    (site.shop / "audit" / "wins.jsonl").mkdir()
    append(site.shop, dissonance())
    ledger = read_ledger(shop)
    assert len(ledger.dissonances) == 1 and "wins.jsonl" in ledger.problems[0]


def test_a_false_alarm_is_appended_and_can_be_taken_back(site, shop):
    append(site.shop, dissonance("one"), dissonance("two"), win())
    before = site.read("dissonance.jsonl")
    mark_false_alarm(shop, first := read_ledger(shop).dissonances[0])
    assert [each.claim for each in read_ledger(shop).standing] == ["two"]
    mark_false_alarm(shop, first, False)
    assert [each.claim for each in read_ledger(shop).standing] == ["one", "two"]
    assert site.read("dissonance.jsonl").startswith(before)
    with pytest.raises(Refusal):
        mark_false_alarm(shop, read_ledger(shop).wins[0])
