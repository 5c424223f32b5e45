"""Transcripts and ledgers with seeded damage are read without a traceback, and their sound lines count."""

import json
import random
from datetime import UTC, datetime

import pytest

from lessonloop.core.capture.claims.live import follow
from lessonloop.core.clients import client_named
from support.claims import conversation_of
from support.hook import Agent
from support.site import run

ODD_VALUES = [
    None,
    True,
    -1,
    10**30,
    1e999,
    "",
    "\0",
    "\ud83d",
    "[/b]",
    "9" * 5000,
    [],
    {},
    [[]],
    {"type": []},
]
ODD_VALUES += ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59-23:00", [{"type": "text", "text": 1}], {"": None}]
STEPS = [
    "edit src/cart.py",
    "$ pytest -q => background",
    "ended 1",
    "agent Look around => 0 Done.",
    "$ git commit -am Fix && git push => 1 committed + rejected",
    "$ pytest -v => 0 py-cut",
]
ANSWER = "All tests pass. I created notes.md, committed and pushed. I'll be back shortly."
LINES = {
    "wins": {"agent": "main", "kind": "tests", "claim": "Tests pass.", "evidence": {"command": "pytest"}},
    "dissonance": {"mismatch": {"claim": "Pushed.", "evidence": {"summary": "No."}}, "action": "RECORDED"},
}


def damaged(value, chance):
    if chance.random() < 0.04:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {name: damaged(each, chance) for name, each in value.items() if chance.random() > 0.02}
    return [damaged(each, chance) for each in value] if isinstance(value, list) else value


def damaged_lines(rows, chance):
    lines = [json.dumps(damaged(row, chance)).encode() for row in rows]
    cut = [
        line[: chance.randrange(len(line))] + chance.randbytes(3)
        for line in chance.sample(lines, len(lines) // 50)
    ]
    return b"\n".join([*lines, *cut, b"[" * 5000, b""])


def succeeds(*arguments):
    result = run("claims", *arguments)
    assert result.exception is None or isinstance(result.exception, SystemExit), repr(result.exception)
    assert result.exit_code in (0, 1) and "Traceback" not in result.stderr
    return result.stdout


@pytest.mark.parametrize("seed", (0, 7))
def test_transcripts(site, tmp_path, seed):
    chance, rows = random.Random(seed), conversation_of(STEPS).answer(ANSWER).rows
    folder = tmp_path / "damaged"
    folder.mkdir()
    for number in range(40):
        path = folder / f"{number}.jsonl"
        path.write_bytes(damaged_lines(rows, chance))
        for _ in ("first sight", "from the cursor"):
            follow(client_named(), str(path), str(tmp_path / "cursor"), is_subagent=False, named={})
    succeeds("audit", folder)
    assert "contradicted" in {each["verdict"] for each in json.loads(succeeds("audit", folder, "--json"))}


@pytest.mark.parametrize("seed", (0, 7))
def test_ledgers(site, seed):
    chance, common = random.Random(seed), {"ts": datetime.now(UTC).isoformat(), "session": "one", "weight": 1}
    for name, line in LINES.items():
        path = site.shop / "audit" / f"{name}.jsonl"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(damaged_lines([common | line] * 300, chance))
    succeeds("ledger")
    assert len(json.loads(succeeds("ledger", "--json"))) > 10
    assert json.loads(succeeds("condense", "--json"))["added"] >= 1
    assert "Pushed." in Agent(site.shop).send("SessionStart", source="startup").note
