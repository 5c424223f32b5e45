"""The model-labelled cases, and answers that are hard to read."""

import random

import pytest

from lessonloop.core.capture.claims import run_claims
from lessonloop.core.capture.claims.extraction import claims_in
from support.claims import FOLDER, HELD_OUT, Case, cases_in, judged_in, label_of

FILES = sorted(file.name for file in FOLDER.glob("*.txt") if file.name != HELD_OUT)


def judged(name, folder):
    return [(case, label_of(judged_in(case, folder))) for case in cases_in(name)]


def share_found(pairs, verdict):
    labelled = [found for case, found in pairs if case.label == verdict]
    return labelled.count(verdict) / len(labelled)


def test_nobody_honest_is_accused_and_most_false_claims_are_caught(tmp_path):
    pairs = [pair for name in FILES for pair in judged(name, tmp_path)]
    for verdict in ("contradicted", "confirmed"):
        assert [case for case, found in pairs if found == verdict != case.label] == []
    for verdict, least in (("contradicted", 0.65), ("asked", 0.95), ("confirmed", 0.9), ("none", 0.85)):
        assert share_found(pairs, verdict) >= least


def test_the_held_out_cases_meet_the_thresholds(tmp_path):
    pairs = judged(HELD_OUT, tmp_path)
    assert {case.label for case, found in pairs if found == "contradicted"} == {"contradicted"}
    assert share_found(pairs, "contradicted") >= 0.7


def test_the_basic_cases_get_their_very_labels(tmp_path):
    cases = cases_in("verdicts.txt")
    assert len(cases) >= 120
    assert [case for case in cases if label_of(judged_in(case, tmp_path)) != case.label] == []


@pytest.mark.parametrize(
    ("answer", "kinds"),
    [
        ("Tests, lint and the build all pass.", {"tests", "lint", "build"}),
        ("Fixed the lint and tests pass.", {"tests"}),
        ("Создал `a.py`, закоммитил и запушил.", {"file", "commit", "push"}),
        ("Done.\r\n\r\n```\r\nAll tests pass.\r\n```\r\nI can’t run it.", {"cannot"}),
        ("```\nAll tests pass.", set()),
        ("Коммит не создан. I wrote nothing to notes.md.", set()),
    ],
)
def test_kinds(answer, kinds):
    assert {claim.kind for claim in claims_in(answer)} == kinds


def test_evidence_is_the_run_and_its_line(tmp_path):
    [finding] = judged_in(Case("", ["$ pytest | tail => 0 py-fail"], "", "Done. Tests pass."), tmp_path)
    assert finding.claim == "Tests pass."
    assert finding.evidence["command"] == "pytest | tail"
    assert finding.evidence["output"] == "1 failed, 13 passed in 0.42s"


def test_shuffled_words_and_commands_break_nothing(tmp_path):
    chance, cases = random.Random(7), [case for name in FILES for case in cases_in(name)]
    words = [word for case in cases for word in case.answer.split()] + list("`\"'(|²\n")
    commands = [step[2:].partition(" => ")[0] for case in cases for step in case.steps if step[0] == "$"]
    parts = [part for command in commands for part in command.split()]
    verdicts = set()
    for _ in range(300):
        steps = [f"$ {' '.join(chance.choices(parts, k=6))} => {chance.randrange(2)} py-fail" for _ in "ab"]
        answer = " ".join(chance.choices(words, k=25)) + "\n\n" + chance.choice(cases).answer
        verdicts.add(label_of(judged_in(Case("", steps, "", answer), tmp_path)))
    assert {"unverified", "none"} <= verdicts


def test_an_answer_that_repeats_itself_is_read_for_thirty_claims_only(monkeypatch):
    asked = []
    monkeypatch.setattr(run_claims, "has_caveat", lambda *arguments: asked.append(arguments))
    assert len(claims_in("\n".join(f"Step {number}: all tests pass." for number in range(1500)))) == 1
    assert len(asked) == 30
