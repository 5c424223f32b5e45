"""From transcripts, through `scan`, to each class's `observed` in `stats --json`."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from lessonloop.core.guard.arming.answers import accept_triggers
from support.history import catalog, section
from support.observed import ERROR, SYMPTOM, before_the_measure, day, saved, watched, work
from support.site import run, run_json
from support.transcripts import Conversation

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)
PAUSED = "PreToolUse:Bash hook error: [lessonloop C-001] Is it there?\nThis call was paused, not run."


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW):
        yield


def observed(*options, scan=True):
    if scan:
        assert run("scan").exit_code == 0
    return run_json("stats", *options)["classes"][0]["observed"]


def sides(seen):
    return [(seen[side]["affected"], seen[side]["conversations"]) for side in ("before", "after")]


def occurrences(site, symptom, talk):
    catalog(site, watched(1, None, f"[[symptom]]\n{symptom}"))
    saved(talk, site.workspace.home, 0)
    return observed()["cost"]["before"]["occurrences"]


def test_held_needs_enough_work_and_says_how_much_more(site):
    before_the_measure(site)
    work(site, range(11, 15))
    early = observed()
    assert (early["verdict"], early["needed"]) == ("too_early", {"conversations": 2, "days": 2})
    assert "about 2 more conversations on 2 more days" in run("stats").stdout
    work(site, (15, 16))
    held = observed()
    assert (held["verdict"], sides(held), held["needed"]) == ("held", [(4, 8), (0, 6)], None)
    assert held["cost"]["before"] == {"occurrences": 4, "calls": 8, "seconds": 160, "interventions": 0}


def test_one_busy_day_is_not_enough(site):
    before_the_measure(site)
    work(site, [11], each=20)
    assert observed()["needed"] == {"conversations": 0, "days": 5}


def test_a_burst_on_one_day_gives_no_rate_to_trust(site):
    catalog(site, watched())
    work(site, [0], goes_wrong=True, each=8)
    work(site, range(11, 19))
    assert observed()["verdict"] == "too_early"


def test_work_in_a_project_that_never_had_the_mistake_proves_nothing(site):
    before_the_measure(site)
    work(site, range(11, 30), folder=site.project("billing"))
    seen = observed()
    assert (seen["verdict"], sides(seen)) == ("too_early", [(4, 8), (0, 0)])


def test_it_recurred_whatever_was_filed(site):
    before_the_measure(site)
    work(site, range(11, 30))
    work(site, [30], goes_wrong=True)
    seen, stats = observed(), run_json("stats")
    assert (seen["verdict"], sides(seen), seen["last_seen"]) == ("recurred", [(4, 8), (1, 20)], day(30))
    assert (stats["measured"], stats["recurred"]) == (1, 0)
    assert [each["reason"] for each in stats["attention"]] == ["occurred"]
    assert "It has become rarer." in run("stats").stdout


def test_what_is_unobserved_says_why(site):
    catalog(site, watched(1), watched(2, None, status="OPEN"), section(3, "shop:W-003"))

    def lacks():
        classes = [each["observed"] for each in run_json("stats")["classes"]]
        return [(each["verdict"], each["lacks"]) for each in classes]

    assert lacks() == [("unobserved", "history"), ("unobserved", "history"), ("unobserved", "symptom")]
    work(site, range(11, 30))
    run("scan")
    assert lacks() == [("too_early", None), ("unobserved", "measure"), ("unobserved", "symptom")]


def test_counts_outlive_the_transcripts_and_other_symptoms(site):
    files = before_the_measure(site)
    run("scan")
    for file in files:
        file.unlink()
    catalog(
        site, watched(1, 10, SYMPTOM + '\nquiet = ["fine"]'), watched(2, 10, "[[symptom]]\npattern = 'x'")
    )
    work(site, range(11, 17))
    assert (observed()["verdict"], sides(observed())) == ("held", [(4, 8), (0, 6)])
    assert sides(run_json("stats")["classes"][1]["observed"]) == [(0, 0), (0, 6)]


def test_a_changed_symptom_is_counted_again(site):
    before_the_measure(site)
    run("scan")
    catalog(site, watched(1, 10, "[[symptom]]\ncall_pattern = '^ls'"))
    assert observed(scan=False)["lacks"] == "history"
    assert sides(observed())[0] == (8, 8)


def test_a_subagent_and_a_fork_add_no_occurrence_twice(site):
    catalog(site, watched(1, None))
    home, talk = site.workspace.home, Conversation("one", site.shop).run("make docs", ERROR, is_error=True)
    saved(talk, home, 0)
    saved(Conversation("one", site.shop, "a1").run("make docs", ERROR, is_error=True), home, 0)
    fork = Conversation("two", site.shop)
    fork.rows = [row | {"sessionId": "two"} for row in talk.rows]
    saved(fork.run("ls"), home, 1)
    seen = observed()
    assert (sides(seen)[0], seen["cost"]["before"]["occurrences"]) == ((1, 2), 2)


@pytest.mark.parametrize(
    ("symptom", "expected"),
    [
        ("call_pattern = 'make docs'", 3),
        ("call_pattern = 'make docs'\non = 'tool_failed'", 2),
        ("pattern = 'No rule'", 2),
        ("call_pattern = 'make docs'\non = 'refused'", 1),
        ("call_pattern = 'make docs'\nunless_ran = 'make clean'", 2),
        ("on = 'prompt'\npattern = '(?i)wrong target'", 2),
        ("on = 'stop'\npattern = 'Built'", 1),
    ],
)
def test_what_a_symptom_looks_at(site, symptom, expected):
    talk = Conversation(cwd=site.shop).run("make docs", ERROR, is_error=True).run("echo 'make docs'")
    talk.run("make docs 2>&1 | tail", ERROR.partition("\n")[2]).run("make docs", PAUSED, is_error=True)
    talk.run("make docs", "The user said:\nwrong target", is_error=True, toolDenialKind="user-rejected")
    talk.prompt("Wrong target again.").run("make clean").run("make docs").answer("Built.")
    assert occurrences(site, symptom, talk) == expected


def test_a_regex_that_runs_out_of_time_counts_nothing_as_clean(site):
    catalog(site, watched(1, 10, "[[symptom]]\npattern = '^(a|aa|a*)+\\1b$'"))
    saved(Conversation(cwd=site.shop).run("yes", "a" * 5000 + "b!"), site.workspace.home, 11)
    assert observed()["lacks"] == "history"


@pytest.mark.parametrize("by_arming", [False, True])
def test_on_its_own_day_the_hour_of_the_measure_decides(site, by_arming):
    catalog(site, watched(1, None, status="OPEN"))
    work(site, [NOW - timedelta(hours=1)], goes_wrong=True)
    if by_arming:
        trigger = {"on": "before_tool", "pattern": "make docs", "mode": "pause"}
        accept_triggers(site.workspace, site.workspace.catalog().get("C-001"), [trigger])
    else:
        run("class", "measure", "C-001", "--strength", "hook", "--scope", "class")
    assert sides(observed()) == [(1, 1), (0, 0)]
    work(site, [NOW + timedelta(minutes=5)], goes_wrong=True)
    assert sides(observed()) == [(1, 1), (1, 1)]
    [lesson] = site.open()
    run("sort", lesson.id, "class", "--class", "C-001")
    assert (run_json("stats")["recurred"], site.workspace.catalog().get("C-001").status) == (1, "OPEN")


def test_an_occurrence_comes_to_the_inbox_once_and_can_become_a_recurrence(site):
    before_the_measure(site)
    run("scan")
    assert site.open() == []
    work(site, (11, 12), goes_wrong=True)
    run("scan", "--dry-run")
    assert site.open() == []
    run("scan")
    work(site, [13])
    run("scan")
    [lesson] = site.open()
    assert "2 times in 2 conversations" in lesson.text
    assert "`make docs`" in lesson.text
    assert (str(lesson.date), lesson.detail("class")) == (day(12), "C-001")
    run("sort", lesson.id, "class", "--class", "C-001")
    assert run_json("stats")["classes"][0]["recurrences"] == 1
    run("scan")
    assert site.open() == []
    work(site, [14], goes_wrong=True)
    run("scan")
    assert [str(each.date) for each in site.open()] == [day(14)]


def test_what_is_kept_and_sent_is_masked_and_has_relative_paths(site):
    catalog(site, watched())
    command = f"DB_PASSWORD=FAKEpw12345 make docs -f {site.shop}/Makefile"
    saved(Conversation(cwd=site.shop).run(command, ERROR, is_error=True), site.workspace.home, 11)
    run("scan")
    assert "-f ./Makefile" in site.texts()[0]
    kept = [path.read_bytes() for path in site.workspace.state.rglob("*") if path.is_file()]
    assert not any(b"FAKEpw" in data for data in [*kept, site.inbox_path().read_bytes()])


@pytest.mark.parametrize("said", [PAUSED, PAUSED.replace("paused, not run", "приостановлен и не выполнен")])
def test_pauses_are_read_from_transcripts_that_the_log_does_not_cover(site, said):
    catalog(site, watched())
    for name, following in (("a", "make docs"), ("b", "make -C docs"), ("c", "git status")):
        talk = Conversation(name, site.shop).run("make docs", said, is_error=True).run("cat Makefile")
        saved(talk.run(following), site.workspace.home, 11)
    seen = observed()
    assert (seen["pauses"], seen["repeats"]["fine"]) == ({"changed": 1, "repeated": 1, "dropped": 1}, 1)
    assert seen["after"]["affected"] == 0


def test_one_client_can_be_observed_alone(site):
    before_the_measure(site)
    assert list(observed()["by_client"]) == ["claude"]
    assert sides(observed("--client", "claude"))[0] == (4, 8)
    assert observed("--client", "codex")["lacks"] == "history"


def test_the_page_for_a_team(site):
    before_the_measure(site)
    work(site, range(11, 17))
    site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(b"Cause 1", b"`a_b` | <b> [x](y)"))
    run("scan")
    page = run("stats", "--markdown").stdout
    assert "**1 mistake stopped.**" in page
    assert (
        r"| C-001 `a_b` \| \<b\> \[x\](y) | stopped | 4 of 8 (50%) | 0 of 6 (0%) | 8 calls, 3 min |" in page
    )
    assert f"{day(0)} █·█·█·█·◆······ {day(16)}" in page
    assert "make docs" not in page
    assert run("stats", "--markdown", "--json").exit_code == 2


def test_doctor_names_a_symptom_that_fails_its_own_example(site):
    catalog(
        site,
        watched(1, 10, SYMPTOM + '\nfires = [{ text = "make site", output = "No rule to make target" }]'),
    )
    assert "C-001: Symptom 1 does not match its example: make site" in run("doctor").stdout
