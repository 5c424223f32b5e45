import json
from dataclasses import replace

from lessonloop.core.store.findings import Cost, Example, Finding, Occurrence, Source

FINDING = Finding(
    id="9c1e07a2",
    kind="failure",
    title="`make docs` fails: нет такой цели",
    expected="The agent expected `make docs` to work.",
    got="It failed.",
    workaround="`make html` worked instead.",
    question="Is it `make html` here?",
    projects=["shop", "till"],
    occurrences=[
        Occurrence("a1", "first", "2026-03-01T10:00:00Z"),
        Occurrence("a2", "first", ""),
        Occurrence("b1", "second", "2026-03-04T10:00:00Z"),
    ],
    examples=[Example("make docs", "нет такой цели")],
    cost=Cost(calls=5, seconds=40),
    source=Source("AGENTS.md", 41, "Run `make docs`.", "Run `make html`."),
    trigger={"on": "before_tool", "pattern": "make docs"},
)


def test_a_stored_finding_comes_back_whole():
    for finding in (FINDING, replace(FINDING, source=None, trigger=None)):
        assert Finding.from_stored(json.loads(json.dumps(finding.to_stored()))) == finding


def test_json_counts_conversations_and_lists_calls():
    shown = FINDING.to_json()
    assert (shown["project"], shown["conversations"], shown["calls"]) == ("shop", 2, ["a1", "a2", "b1"])
    assert (shown["first_seen"], shown["last_seen"]) == ("2026-03-01T10:00:00Z", "2026-03-04T10:00:00Z")
    assert (shown["source"]["file"], shown["source"]["line"]) == ("AGENTS.md", 41)


def test_a_typed_correction_has_no_calls():
    assert replace(FINDING, kind="correction").calls == []
