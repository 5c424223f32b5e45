import json
from datetime import UTC, datetime

import pytest
import time_machine

from lessonloop.catalog.measures import Measure, measures_of
from lessonloop.catalog.moves import remaining_moves
from lessonloop.catalog.validation import defects_of
from support.history import TRIGGER, catalog, journal, measure, section
from support.hook import Agent
from support.site import run, run_json
from support.transcripts import Conversation

REPORT = (
    "Done.\n\nLESSONS:\n- expected cleanup to keep drafts → got --purge deleting them → workaround read it"
)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2026, 6, 15, 12, tzinfo=UTC), tick=False):
        yield


def record(identifier, strength, scope, *more):
    return run("class", "measure", identifier, "--strength", strength, "--scope", scope, *more)


def status(site, identifier):
    current = site.workspace.catalog()
    if current.summary:
        assert current.summary.figures(identifier)[1] == current.get(identifier).status
    return current.get(identifier).status


def attach(site, day, identifier="C-002", *more):
    (lesson,) = site.append(f"it broke again, {day} <!-- {day} source=agent -->")
    return run_json("sort", lesson.id, "class", "--class", identifier, *more)


@pytest.mark.parametrize(
    ("strength", "scope", "expected"),
    [("note", "class", "OPEN"), ("rule", "class", "COVERED-class"), ("hook", "narrow", "COVERED-narrow")],
)
def test_the_status_follows_a_measure_and_undo_takes_it_back(site, strength, scope, expected):
    before = site.files()
    assert record("C-001", strength, scope, "--text", "Rotated postgres://app:FAKEpw@db/x").exit_code == 0
    assert status(site, "C-001") == expected
    (saved,) = run_json("class", "show", "C-001")["measures"]
    assert saved == {"date": "2026-06-15", "strength": strength, "scope": scope}
    assert (
        "Rotated" in site.catalog_path.read_text("utf-8") and b"FAKEpw" not in site.catalog_path.read_bytes()
    )
    run_json("undo")
    assert site.files() == before


@pytest.mark.parametrize(("external", "is_idle"), [("", True), ('\nexternal = "gate.py"', False)])
def test_a_hook_measure_says_so_only_if_nothing_acts(site, external, is_idle):
    catalog(site, section(1, "shop:W-001 (2026-03-01)", measure("2026-03-02") + external))
    assert ("nothing acts yet" in record("C-001", "hook", "class").output) == is_idle


@pytest.mark.parametrize("role", ["caught", "note"])
def test_a_measure_takes_the_date_of_any_entry_that_it_followed(site, role):
    catalog(site, section(1, f"shop:W-001 (2026-03-01), shop:W-002 (2026-04-01, {role})"))
    record("C-001", "hook", "class", "--after", "shop:W-002")
    [measured] = run_json("stats")["classes"]
    assert [each["date"] for each in measured["measures"]] == ["2026-04-01"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("C-003", "rule", "class"), "second incident"),
        (("C-001", "hook", "class", "--date", "2027-01-01"), "in the future"),
        (("C-001", "hook", "class", "--date", "03.03"), "not a full date"),
        (("C-001", "hook", "class", "--after", "shop:W-099"), "does not list shop:W-099"),
    ],
)
def test_a_refused_measure_changes_nothing(site, arguments, cause):
    before, result = site.files(), record(*arguments)
    assert result.exit_code == 1 and cause in result.stderr
    assert site.files() == before


def test_a_backdated_measure_that_has_already_failed_leaves_the_class_open(site):
    assert (
        "billing:W-004 (2026-02-20) is later"
        in record("C-001", "hook", "class", "--after", "shop:W-001").stdout
    )
    assert status(site, "C-001") == "OPEN"


def test_a_note_does_not_take_away_what_a_hook_covers(site):
    record("C-001", "hook", "class", "--date", "2026-03-01")
    record("C-001", "note", "narrow")
    assert status(site, "C-001") == "COVERED-class"
    assert "already has" in record("C-001", "note", "narrow").stdout


def test_a_recurrence_reopens_the_class_in_the_same_decision(site):
    record("C-002", "elimination", "narrow", "--date", "2026-03-03")
    before = run_json("stats")
    said = " ".join(attach(site, "2026-04-09")["remarks"])
    assert "Recurrence" in said and "C-002 is reopened" in said and "can only be widened" in said
    assert status(site, "C-002") == "OPEN"
    (logged,) = site.workspace.log.history()[-1].details["recurrences"]
    assert (logged["class"], logged["date"], logged["reopened"]) == ("C-002", "2026-04-09", True)
    assert run_json("stats")["recurred"] == 1
    run_json("undo")
    assert status(site, "C-002") == "COVERED-narrow" and run_json("stats") == before


@pytest.mark.parametrize(
    ("day", "role"),
    [
        ("2026-03-01", "incident"),
        ("2026-03-03", "incident"),
        ("2026-04-09", "caught"),
        ("2026-04-09", "note"),
    ],
)
def test_what_is_no_recurrence(site, day, role):
    record("C-002", "hook", "narrow", "--date", "2026-03-03")
    attach(site, day, "C-002", "--as", role)
    assert status(site, "C-002") == "COVERED-narrow" and run_json("stats")["recurred"] == 0


def test_an_old_recurrence_that_a_later_measure_answered_does_not_reopen(site):
    record("C-002", "note", "narrow", "--date", "2026-03-03")
    record("C-002", "hook", "class", "--date", "2026-05-01")
    assert "stays COVERED-class" in " ".join(attach(site, "2026-04-09")["remarks"])
    assert status(site, "C-002") == "COVERED-class" and run_json("stats")["recurred"] == 1


def test_joining_by_key_and_editing_reopen_too(site):
    journal(site.shop, {"W-050": "2026-05-01"})
    record("C-002", "hook", "narrow", "--date", "2026-03-03")
    assert "has no date" in run_json("class", "join", "C-002", "shop:W-051")["remarks"][0]
    assert run_json("class", "join", "C-002", "shop:W-050")["status"] == "OPEN"
    run_json("undo")
    edited = run("class", "show", "C-002").stdout.replace("shop:W-051", "shop:W-051, shop:W-050")
    assert run_json("class", "replace", "C-002", stdin=edited)["status"] == "OPEN"


@pytest.mark.parametrize(
    ("failed", "moves"),
    [
        (("note", "narrow"), {"strengthen": 6, "widen": 3}),
        (("rule", "class"), {"strengthen": 4}),
        (("hook", "narrow"), {"widen": 2}),
        (("elimination", "narrow"), {"widen": 1}),
        (("hook", "class"), {"strengthen": 1, "mend": 1}),
        (("elimination", "class"), {"mend": 1}),
    ],
)
def test_the_moves_that_remain(failed, moves):
    assert {name: len(cells) for name, cells in remaining_moves(Measure(*failed)).items()} == moves


def test_a_strong_but_narrow_measure_can_only_be_widened(site):
    record("C-002", "hook", "narrow", "--date", "2026-03-03")
    attach(site, "2026-04-09")
    for cell in (("elimination", "narrow"), ("note", "class")):
        assert "can only be widened" in record("C-002", *cell).stderr
    assert record("C-002", "hook", "class").exit_code == 0
    assert status(site, "C-002") == "COVERED-class"
    assert "no recurrence that waits" in run("class", "recurrence", "C-002").stderr


def recur(site, *commands, sibling=()):
    """A subagent runs the commands and reports a lesson, which is attached to a measured class."""
    catalog(
        site, section(1, "shop:W-001 (2026-03-02)", TRIGGER, measure("2026-03-03"), status="COVERED-narrow")
    )
    for name, ran in (("a1", commands), ("a2", sibling)):
        for command in ran:
            Agent(site.shop, "s1", name).shell(command)
    Agent(site.shop, "s1", "a1").stop(REPORT)
    run_json("sort", site.open()[0].id, "class", "--class", "C-001")
    return run_json("class", "recurrence", "C-001")


def test_asked_and_ignored(site):
    found = recur(site, "python cleanup.py --force")
    assert (found["asking"], found["calls"]) == ("asked", [])


def test_what_a_sibling_was_asked_does_not_count(site):
    assert recur(site, "ls", sibling=["python cleanup.py --force"])["asking"] == "missed"


def test_with_no_conversation_it_is_unknown(site):
    record("C-002", "hook", "narrow", "--date", "2026-03-03")
    attach(site, "2026-04-09")
    assert run_json("class", "recurrence", "C-002")["asking"] == "unknown"


def test_the_missed_call_becomes_an_example_with_its_secret_masked(site, home):
    missed = "python cleanup.py --purge postgres://app:FAKEpw@db/x"
    Conversation("s1").run("echo cleanup drafts purge by the parent").save(home / "projects/p/s1.jsonl")
    own = Conversation("s1", agent="a1").run("ls").run(missed).run("git status")
    own.save(home / "projects/p/s1/subagents/agent-a1.jsonl")
    found = recur(site, "ls", missed)
    assert found["asking"] == "missed" and "FAKEpw" not in json.dumps(found)
    assert [each["text"].split()[0] for each in found["calls"]] == ["python", "git", "ls"]
    assert "no call 9" in run("class", "recurrence", "C-001", "--add-example", 9).stderr
    assert "does not fire on it yet" in run("class", "recurrence", "C-001", "--add-example", 1).stdout
    (trigger,) = site.workspace.catalog().get("C-001").machine()["trigger"]
    assert trigger["fires"] == ["python reindex.py --force", found["calls"][0]["text"]]


def test_measures_as_people_type_them(site):
    typed = '[[measure]]\ndate = "03.04.2026"\nstrength = "Hook"\nscope = "CLASS"'
    faulty = '[[measure]]\ndate = "3 March"\nstrength = "hard"\nscop = "class"'
    catalog(site, section(1, "shop:W-001", typed, faulty))
    error_class = site.workspace.catalog().get("C-001")
    assert measures_of(error_class) == [
        Measure("hook", "class", datetime(2026, 4, 3).date()),
        Measure("", ""),
    ]
    assert [each.message.split()[2] for each in defects_of(error_class)] == ["`scop`", "`strength`", "`date`"]
