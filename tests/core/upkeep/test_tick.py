import json
import time

import pytest
import time_machine
from filelock import FileLock

from lessonloop.core.store import config
from lessonloop.core.upkeep import __main__ as unattended
from lessonloop.core.upkeep import tasks
from support.hook import Agent, armed_class, write_catalog
from support.site import git, run, run_json

HOUR, DAY = 3600, 86_400


def later(seconds):
    return time_machine.travel(time.time() + seconds)


def ticked(*options):
    return {each["task"]: each for each in json.loads(run("tick", "--json", *options).stdout)}


def findings():
    return [
        each["problem"] for each in json.loads(run("doctor", "--json").stdout) if "Upkeep" in each["problem"]
    ]


@pytest.fixture
def site(site):
    write_catalog(site.catalog_path, "## C-001 — A class\n\n**Status.** OPEN\n")
    return site


def test_the_digest_is_daily_and_the_rest_runs_every_time(site):
    def idle(*options):
        return [name for name, each in ticked(*options).items() if not each["ran"]]

    assert [each["task"] for each in run_json("tick") if each["ok"]] == list(tasks.TASKS)
    assert (idle(), idle("--force")) == (["digest"], [])
    with later(DAY - 60):
        assert idle() == []
    assert idle() == [], "a clock that was set back must not put it off"


def test_a_trigger_is_verified_daily_and_after_an_edit(site):
    examples = {"fires": ["rm x"], "quiet": ["ls"]}
    write_catalog(site.catalog_path, armed_class(1, pattern="rm ", **examples))
    assert ticked()["verify"]["summary"] == "1 of 1 due classes passed"
    assert "stand verified" in ticked()["verify"]["summary"]
    with later(DAY):
        assert ticked()["verify"]["summary"] == "1 of 1 due classes passed"
        write_catalog(site.catalog_path, armed_class(1, pattern="mv ", **examples))
        result = run("tick")
    assert result.exit_code == 1 and "verify: C-001: Trigger 1: It stayed quiet" in result.stderr


def test_a_pending_commit_fails_upkeep_until_it_goes_through(site):
    first, second = site.append("one", "two")
    run_json("sort", first.id, "class", "--class", 1)
    blocker = site.references / ".git" / "index.lock"
    blocker.touch()
    assert run_json("sort", second.id, "class", "--class", 1)["commit"] is None
    assert not ticked()["commits"]["ok"]
    assert "upkeep failed (commits)" in Agent(site.shop).prompt().note
    assert "index.lock" in findings()[0]
    blocker.unlink()
    assert ticked()["commits"]["summary"] == "1 settled"
    assert (git(site.references, "status", "--short"), findings()) == ("", [])


def test_a_crash_in_one_task_stops_no_other(site, monkeypatch):
    def crash(*_):
        raise ValueError("password=FAKEpw1")

    monkeypatch.setitem(tasks.TASKS, "harvest", crash)
    result = ticked()
    assert [name for name, each in result.items() if each["ran"] and each["ok"]] == list(tasks.TASKS)[1:]
    assert result["harvest"]["problems"] == ["Unexpected ValueError: password=***"]


def test_a_second_tick_leaves_the_work_to_the_first(site):
    with FileLock(site.workspace.state / "upkeep.lock"):
        result = run("tick", "--json")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "[]\n", "Upkeep is already running.\n")


def test_overdue_upkeep_is_one_line_and_a_new_home_is_not_nagged(site):
    agent = Agent(site.shop)
    assert agent.prompt().silent and not findings()
    with later(3 * DAY):
        assert "upkeep is overdue (it has never run)" in agent.prompt().note
        run_json("tick")
        assert agent.prompt().silent
    site.append("a lesson")
    with later(8 * DAY + HOUR):
        note = agent.prompt().note
        assert "1 unsorted lesson" in note and "last run 5 days ago" in note and "\n" not in note
        assert findings() == ["Upkeep is overdue (last run 5 days ago)."]
        config.store(site.workspace.config_path, "settings", "reminder", False)
        assert agent.prompt().silent


def test_a_damaged_record_is_replaced(site):
    (site.workspace.state / "upkeep.json").write_text('{"tasks": {"harvest": {"at": 5}}}')
    assert Agent(site.shop).prompt().silent
    assert all(each["ran"] for each in ticked().values())


def test_the_scheduled_run_leaves_a_later_releases_home_alone(site, home, capsys):
    site.workspace.config_path.write_bytes(b"format = 99\n")
    assert unattended.main(["tick", "--home", str(home)]) == 1
    assert not (site.workspace.state / "upkeep.json").exists() and capsys.readouterr() == ("", "")
