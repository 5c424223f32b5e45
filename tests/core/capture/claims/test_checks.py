"""The checks that a project names, and those that the scan proposes."""

import json

import pytest

from support.claims import conversation_of
from support.site import run, run_json

PART = "$ go test ./cart -run TestTotal => 0 go-pass"


def name(*arguments):
    return run_json("claims", "checks", "--project", "shop", *arguments)


def test_all_after_a_part_gets_the_question_only_once_the_full_suite_is_named(talk):
    assert not talk.do(PART).stop("All tests pass.")
    name("--name", "full_suite", "make  test-all")
    assert not talk.do("user Again.", PART).stop("The tests pass.")
    assert "the full suite is `make test-all`" in talk.do("user Again.", PART).stop("All tests pass.")


def test_the_full_suite_confirms_and_a_part_of_it_does_not(talk):
    name("--name", "full_suite", "./gate.sh")
    assert talk.do("$ ./gate.sh cart => 0 fine").stop("All tests pass.")
    assert not talk.do("$ cd . && CI=1 ./gate.sh 2>&1 => 0 fine").stop("All tests pass.")
    assert [win["evidence"]["command"] for win in talk.ledger("wins")] == ["cd . && CI=1 ./gate.sh 2>&1"]


def test_a_silent_check_counts_once_it_is_named(talk):
    talk.do("$ ./tidy => 1").rows.answer("Lint is clean.").save(talk.path)
    assert [each["question"] for each in run_json("claims", "audit", talk.path)] == [True]
    name("--name", "lint", "./tidy")
    [found] = json.loads(run("claims", "audit", talk.path, "--json").stdout)
    assert (found["verdict"], found["question"]) == ("contradicted", False)


def test_the_scan_proposes_what_is_run_in_several_conversations(site, tmp_path):
    usual = ["$ just fmt && just lint 2>&1 | tail -5 => 0 ruff-pass", "$ ./gate => 0 py-pass", PART, "$ ls"]
    for number in range(3):
        talk = conversation_of([*usual, *(["$ make build"] if number else [])])
        for row in talk.rows:
            row["sessionId"] = f"talk-{number}"
        talk.save(tmp_path / "past" / f"{number}.jsonl")
    assert "`just lint`" in run("scan", tmp_path / "past", "--project", "shop").output
    proposed = {"lint": ["just lint"], "full_suite": ["./gate"]}
    assert name() == [{"project": "shop", "named": {}, "proposed": proposed}]
    assert name("--accept") == [{"project": "shop", "named": proposed, "proposed": {}}]
    assert "Nothing is proposed" in run("claims", "checks", "--accept", "--project", "shop").stderr


def test_naming_keeps_the_other_keys_and_the_comments(site):
    with site.workspace.config_path.open("a", encoding="utf-8") as file:
        file.write('\n[claims.Shop]\n# Slow.\nFull-Suite = "make all"\n')
    assert name("--name", "lint", "./tidy")[0]["named"] == {"full_suite": ["make all"], "lint": ["./tidy"]}
    assert "# Slow." in site.workspace.config_path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "cause"), [("lnit = 'x'", "`lnit` is not one of"), ("lint = 1", "a command")]
)
def test_a_mistake_in_the_table_is_named_and_stops_no_audit_in_the_hook(talk, site, line, cause):
    with site.workspace.config_path.open("a", encoding="utf-8") as file:
        file.write(f"\n[claims.shop]\n{line}\n")
    assert cause in run("claims", "checks").stderr and cause in run("doctor").output
    assert talk.do("$ pytest => 1 py-fail").stop("All tests pass.")
