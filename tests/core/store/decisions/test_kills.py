"""A process dies at each step of a decision. The next start leaves it whole or not begun."""

import shutil
from itertools import count

import pytest

from lessonloop.catalog.model import ErrorClass
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from support.faults import KILLED, die_at, needs_fork, run_in_child
from support.site import git, run, run_json

pytestmark = needs_fork
NEW = ErrorClass.draft("en", title="T", statement="S.", question="Q?")


def state(site):
    assert run("inbox").exit_code == 0
    commits = site.subjects(), git(site.references, "status", "--porcelain")
    return site.files(), site.texts(), commits


@pytest.fixture
def lesson(site):
    git(site.references, "init", "-q", "--template=")
    git(site.references, "add", ".")
    git(site.references, "commit", "-qm", "Start")
    return site.append("a lesson")[0]


def kill_at_each_step(site, copy, *command, stdin=None):
    shutil.copytree(site.root, copy, dirs_exist_ok=True)
    before, outcomes = state(site), []
    for step in count(1):
        status, said = run_in_child(lambda step=step: die_at(step), *command, stdin=stdin)
        assert status in (0, KILLED), said
        outcomes.append(state(site))
        if status == 0:
            break
        for name in ("user", "shop"):
            shutil.rmtree(site.root / name)
            shutil.copytree(copy / name, site.root / name)
    assert len(outcomes) > 3 and outcomes[-1] != before
    for step, outcome in enumerate(outcomes, 1):
        assert outcome == outcomes[-1], f"killed at step {step}"


@pytest.mark.parametrize("choice", ["trash", "local", "class --class 1", "doctrine --topic t --class 2"])
def test_each_bucket(site, lesson, tmp_path_factory, choice):
    kill_at_each_step(site, tmp_path_factory.mktemp("copy"), "sort", lesson.id, *choice.split())


def test_a_new_class(site, lesson, tmp_path_factory):
    kill_at_each_step(site, tmp_path_factory.mktemp("copy"), "class", "new", stdin=NEW.source)


def test_undo_of_a_lesson_that_founded_a_class(site, lesson, tmp_path_factory):
    sort(site.workspace, [lesson], Sorting("class", new_class=NEW))
    kill_at_each_step(site, tmp_path_factory.mktemp("copy"), "undo")


def test_undo_of_the_first_of_two_identical_lessons(site, lesson, tmp_path_factory):
    for each in (lesson, *site.append("a lesson")):
        run_json("sort", each.id, "local")
    kill_at_each_step(site, tmp_path_factory.mktemp("copy"), "undo", 1)


def test_a_number_taken_by_hand_before_the_next_start_rolls_back(site, lesson):
    assert run_in_child(lambda: die_at(1), "class", "new", stdin=NEW.source)[0] == KILLED
    site.catalog_path.write_bytes(site.catalog_path.read_bytes() + b"\n## C-004 - Mine\n")
    assert "rolled back" in run("inbox").stderr
    assert run_json("class", "show", "4")["title"] == "Mine"


def test_a_project_that_is_away_at_the_next_start_keeps_its_ticked_lesson(site, lesson):
    run_in_child(lambda: die_at(4), "sort", lesson.id, "local")
    assert b"[x]" in site.inbox_path().read_bytes()
    away = site.shop.rename(site.root / "away")
    assert "rolled back" in run("inbox").stderr
    away.rename(site.shop)
    assert site.texts() == ["a lesson"]
