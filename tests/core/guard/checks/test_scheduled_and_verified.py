import json
from datetime import timedelta

import pytest
import time_machine

from lessonloop.core.guard.checks.scheduled import run_due_checks
from lessonloop.core.guard.verify.records import verifications
from support.ledgers import NOW, RED_ON_PROD, arm_check, runs
from support.site import run, run_json

NO_LITTER = "import os, sys\nsys.exit('found litter' if os.path.exists('tmp/litter') else 0)"


@pytest.fixture
def clock():
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


def litter(folder):
    (folder / "tmp").mkdir(exist_ok=True)
    (folder / "tmp" / "litter").touch()


def verified():
    [result] = json.loads(run("trigger", "verify", "--json").stdout)
    return result["problems"]


def test_a_red_check_reaches_the_operator_once_until_it_has_been_green(site):
    arm_check(site, NO_LITTER, on="schedule")
    run_json("checks", "trust")
    assert [each["ok"] for each in run_json("checks", "run")] == [True]
    litter(site.shop)
    results = [run("checks", "run", "--json") for _ in range(2)]
    assert [(each.exit_code, json.loads(each.stdout)[0]["output"]) for each in results] == [
        (1, "found litter")
    ] * 2
    [lesson] = site.open()
    assert "C-001" in lesson.text and "found litter" in lesson.text and "found litter" in run("doctor").stdout
    run_json("sort", lesson.id, "trash")
    run("checks", "run")
    assert site.open() == []
    (site.shop / "tmp" / "litter").unlink()
    run_json("checks", "run")
    assert "found litter" not in run("doctor").stdout
    litter(site.shop)
    run("checks", "run")
    assert len(site.open()) == 1


def test_red_in_many_projects_is_one_lesson(site):
    arm_check(site, "exit(1)", on="schedule").rename(site.references / "guard.py")
    site.project("web")
    run_json("checks", "trust")
    assert [each.check.project for each in run_due_checks(site.workspace)] == ["shop", "web"]
    [text] = site.texts()
    assert "in shop, web" in text


def test_tick_runs_only_what_is_trusted_and_due(site, clock):
    arm_check(site, NO_LITTER, on="schedule", every="6h")
    assert run_due_checks(site.workspace) == []
    run_json("checks", "trust")
    for hours, expected in ((0, 1), (5, 1), (1, 2)):
        clock.shift(timedelta(hours=hours))
        run_due_checks(site.workspace)
        assert runs(site) == expected
    clock.shift(timedelta(hours=13))
    assert "its check is overdue" in run("doctor").stdout


def test_a_check_of_an_event_runs_on_request_but_on_no_schedule(site):
    arm_check(site, "print('boom'); exit(2)")
    run_json("checks", "trust")
    assert run_due_checks(site.workspace) == []
    assert "failed  It crashed with exit code 2: boom" in run("checks", "run").stdout
    assert site.open() == [] and "gave no answer" in run("doctor").stdout


def test_verify_shows_that_a_check_can_go_red_and_an_edited_script_is_unverified(site):
    script = arm_check(site, fires=["deploy prod"], quiet=["deploy staging", "ls prod"])
    run_json("checks", "trust")
    assert verified() == [] and verifications(site.workspace)["C-001"].ok
    script.write_text("exit(0)")
    assert verifications(site.workspace)["C-001"].state == "unverified"
    assert "has changed since it was trusted" in verified()[0]
    run_json("checks", "trust")
    assert verifications(site.workspace)["C-001"].state == "unverified"
    assert verified() == ["Trigger 1: Its check did not go red on `fires` example 1: deploy prod"]


@pytest.mark.parametrize(
    ("source", "said"),
    [("exit(1)", "went red on `quiet`"), (RED_ON_PROD.replace("exit(", "exit(7 or "), "exit code 7")],
)
def test_a_check_that_is_always_red_or_crashes_fails(site, source, said):
    arm_check(site, source, fires=["deploy prod"], quiet=["deploy staging"])
    run_json("checks", "trust")
    assert said in verified()[0]
    assert "went on unchecked" not in run("doctor").stdout


@pytest.mark.parametrize("keys", [{"on": "schedule"}, {}])
def test_an_examples_files_stand_in_for_the_project_and_need_trust_too(site, keys):
    def arm(name):
        fires = [{"text": "deploy", "files": {f'"tmp/{name}"': ""}}]
        arm_check(site, NO_LITTER, **keys, fires=fires, quiet=[{"text": "deploy", "files": {"a": ""}}])

    arm("litter")
    litter(site.shop)
    run_json("checks", "trust")
    assert verified() == [] and site.open() == []
    arm("json.py")
    assert "has changed" in verified()[0]
