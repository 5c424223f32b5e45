"""A team ends with equal references, or at a conflict that names its way out. No key is lost or doubled."""

import os
import random
import re
import sys
from collections import Counter

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.lifecycle import last_heir
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.classes.editing import classes_in_use
from lessonloop.core.classes.lifecycle import merge_classes
from lessonloop.core.doctor.classes import catalog_diagnoses
from lessonloop.core.spread.sync.run import sync
from lessonloop.core.store import git as our_git
from lessonloop.core.store.decisions.lost import lost_steps
from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from lessonloop.core.triage.undo import undo
from lessonloop.core.workbench.settling import settle_all
from support.faults import KILLED, die_at, needs_fork, start_child
from support.site import git, run
from support.team import decide, team

RUNS = 3 * int(os.environ.get("FUZZ_TIMES", "1"))


def new_class(title):
    return ErrorClass.draft("en", title=title, statement=f"{title} happens.", question="Is it so?")


def texts_of(workspace):
    return {path.name: path.read_bytes() for path in workspace.references.glob("*.md")}


def listed_in_use(workspace):
    in_use = classes_in_use(workspace.catalog()).values()
    return Counter(str(entry.key) for each in in_use for entry in each.manifestations)


def test_a_topics_first_rule_is_undone_while_a_teammate_adds_a_second(site):
    a, b, _ = team(site)
    decide(b, "the first rule", "doctrine", topic="locks")
    sync(b), sync(a)
    decide(a, "the second rule", "doctrine", topic="locks")
    sync(a)
    undo(b)
    sync(b), sync(a)
    text = texts_of(a)["locks.md"].decode()
    assert texts_of(a) == texts_of(b) and text.startswith("# ")
    assert "the second rule" in text and "the first rule" not in text


@pytest.mark.parametrize("order", ["undo, a, b", "undo, b, a", "a, b, undo"])
def test_an_undone_key_does_not_live_on_in_the_heir(site, order):
    a, b, _ = team(site)
    key = decide(b, "one lesson", classes=("C-001",)).keys[0]
    sync(b), sync(a)
    merge_classes(a, "C-001", "C-002")
    for step in [*order.split(", "), "a", "b", "a"]:
        undo(b, 1) if step == "undo" else sync({"a": a, "b": b}[step])
    assert texts_of(a) == texts_of(b) and key not in a.catalog().text


def killed_at(point, work):
    def child():
        die_at(point)
        try:
            work()
        except Refusal as refusal:
            return 1, str(refusal)
        return 0, ""

    status, said = start_child(child)()
    assert status in (0, 1, KILLED), said
    return status == KILLED


@needs_fork
@pytest.mark.parametrize("command", ["worktree", "merge", "rev-list"])
def test_a_killed_renumbering_is_finished_by_the_next_start(site, command):
    a, b, _ = team(site)
    theirs = decide(b, "their lesson", new_class=new_class("Theirs")).classes[0]
    sync(b)
    decide(a, "our lesson", new_class=new_class("Ours"))

    def dying():
        attempt = our_git.Repository.attempt

        def die_after(repository, *arguments):
            result = attempt(repository, *arguments)
            if arguments[0] == command and repository.folder == a.references.resolve():
                os._exit(KILLED)
            return result

        our_git.Repository.attempt = die_after
        sync(Workspace(), renumber=True)

    assert killed_at(0, dying)
    run("history")
    assert len(git(a.references, "worktree", "list").splitlines()) == 1
    if command != "merge":
        sync(a, renumber=True)
    ours = next(each.id for each in a.catalog().classes if each.title == "Ours")
    assert ours != theirs and Workspace().log.history()[0].classes == [ours]
    assert ours in site.read("work-incidents.md") and theirs not in site.read("work-incidents.md")


@needs_fork
def test_an_undo_killed_after_staging_a_files_removal_is_still_committed(site):
    decide(site.workspace, "the only rule", "doctrine", topic="locks")

    def dying():
        our_git.Repository.identity_options = lambda repository: (
            repository.run("add", "locks.md") or os._exit(KILLED)
        )
        undo(Workspace())

    assert killed_at(0, dying)
    settle_all(Workspace(), retry=True)
    assert git(site.references, "status", "--porcelain", "locks.md") == "" and site.subjects()[0].startswith(
        "Undo"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script with a #! line")
def test_an_old_git_is_refused_before_anything_is_pushed(site, monkeypatch):
    a, _, _ = team(site)
    (site.root / "bin").mkdir()
    (site.root / "bin/git").write_text("#!/bin/sh\necho git version 2.26.3\n")
    (site.root / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{site.root / 'bin'}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(Refusal, match=r"git 2\.27 or later"):
        sync(a)
    assert "git 2.27 or later" in run("doctor").stdout


def random_work(chance, workspace, number, weights):
    """All choices are made here, so that a killed child takes nothing from the seed."""
    ids = list(classes_in_use(workspace.catalog()))
    verb = chance.choices(["sort", "rule", "found", "undo", "merge", "sync"], weights)[0]
    if verb == "sync" or not ids:
        return lambda: sync(workspace, renumber=True)
    if verb == "undo":
        return lambda: undo(workspace)
    if verb == "merge":
        pair = chance.sample(ids, 2) if ids[1:] else ids * 2
        return lambda: merge_classes(workspace, *pair)
    choice = {
        "sort": {"bucket": "class", "classes": (chance.choice(ids),)},
        "rule": {"bucket": "doctrine", "topic": chance.choice(["locks", "exports"])},
        "found": {"bucket": "class", "new_class": new_class(f"Cause {number}")},
    }[verb]
    if reopened := open_lessons(workspace).lessons:
        return lambda: sort(workspace, reopened[:1], Sorting(**choice))
    return lambda: decide(workspace, f"lesson {number}x", **choice)


@needs_fork
@pytest.mark.parametrize("seed", range(RUNS))
@pytest.mark.parametrize("weights", [[5, 2, 1, 3, 1, 6], [3, 0, 0, 2, 4, 1]], ids=["usual", "many merges"])
def test_three_homes_under_random_work_and_kills(site, seed, weights):
    chance = random.Random(f"{os.environ.get('FUZZ_SEED', '')}{seed}")
    first, second, bare = team(site)
    third = Workspace(site.root / "third")
    git(site.root, "clone", bare, third.references)
    (site.root / "app").mkdir()
    register(third, site.root / "app")
    homes, at_start = [each.home for each in (first, second, third)], listed_in_use(first)
    for number in range(24):
        workspace = Workspace(chance.choice(homes))
        settle_all(workspace, retry=True)
        work = random_work(chance, workspace, number, weights)
        killed_at(chance.randint(1, 14) if chance.random() < 0.25 else 0, work)

    conflicts = {}
    for home in homes * 3:
        settle_all(workspace := Workspace(home), retry=True)
        try:
            sync(workspace, renumber=True)
            conflicts.pop(home, None)
        except Refusal as refusal:
            conflicts[home] = str(refusal)
    # Only a class that two homes merged, or that one used while another took it back, can be one.
    real = r"both changed (the Status of C-\d+|C-\d+, which (you|they) took back) .* `git pull --no-rebase"
    circle = r"merged classes in a circle.* `lessonloop class reopen C-\d+`"
    assert [said for said in conflicts.values() if not re.search(f"{real}|{circle}", said)] == []
    in_step = [Workspace(home) for home in homes if home not in conflicts]
    assert all(texts_of(each) == texts_of(in_step[0]) for each in in_step)
    made = (each for home in homes for each in Workspace(home).log.history())
    is_sync_undone = any(each.action == "sync" and each.undone for each in made)
    for workspace in map(Workspace, homes):
        standing = [each for each in workspace.log.standing() if each.lessons]
        keys = [key for each in standing for key in each.keys]
        assert len(set(keys)) == len(keys) == len({each.lessons[0].id for each in standing})
        catalog, project = workspace.catalog(), workspace.registered()[0].name
        everywhere = b"".join(texts_of(workspace).values()).decode()
        assert set(re.findall(rf"{project}:W-\d+", everywhere)) - set(at_start) == set(keys)
        in_use = listed_in_use(workspace)
        assert all(last_heir(catalog, each) for each in catalog.classes)
        # Someone may undo what a sync carried over to an heir. Then `doctor` says how to count it.
        advice = " ".join(each.fix for each in catalog_diagnoses(workspace)) if is_sync_undone else ""
        uncounted = [each.keys[0] for each in standing if each.classes and not in_use[each.keys[0]]]
        assert [key for key in uncounted if key not in advice] == []
        assert lost_steps(workspace) == {}
        assert lost_steps(workspace, given_up_too=True).keys().isdisjoint(each.number for each in standing)
        assert git(workspace.references, "status", "--porcelain") == ""
