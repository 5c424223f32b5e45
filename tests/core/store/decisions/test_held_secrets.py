"""A secret that was typed by hand stays out of git, whichever decision carries it about."""

import pytest

from support.hook import armed_class, write_catalog
from support.site import git, run, run_json

SECRET = "password=FAKEpw123"
PLACES = {
    "remark": ("shop:W-002 (2026-03-02", ", used postgres://app:FAKEpw123@db/x"),
    "statement": ("Risk 2\n\n**Statement.** Something", f" {SECRET}"),
    "example": ('"deploy two', f" {SECRET}"),
}


@pytest.fixture(autouse=True)
def committed(site):
    classes = (
        armed_class(number, pattern=word, fires=[f"deploy {word}"], quiet=["ls"])
        for number, word in enumerate(("one", "two"), 1)
    )
    write_catalog(site.catalog_path, *classes)
    git(site.references, "init", "-q")
    git(site.references, "add", ".")
    git(site.references, "commit", "-qm", "Start")


def by_hand(site, old, new):
    text = site.catalog_path.read_bytes().decode()
    assert old in text
    site.catalog_path.write_bytes(text.replace(old, new).encode())


def replace(old, new):
    return run_json("class", "replace", "C-002", stdin=run("class", "show", "C-002").stdout.replace(old, new))


def history(site):
    return git(site.references, "log", "-p", "--all")


def assert_held_until_removed(site, result, typed):
    assert result.exit_code == 0 and "looks like a secret" in result.stderr
    assert run("commit").exit_code == 1 and "FAKE" not in history(site)
    by_hand(site, typed, "")
    assert all(each["commit"] for each in run_json("commit"))
    assert "FAKE" not in history(site) and not git(site.references, "status", "--porcelain")


@pytest.mark.parametrize(
    ("place", "command"),
    [("remark", "merge C-002 C-001"), ("remark", "move shop:W-002 C-001"), ("example", "merge C-002 C-001")],
)
def test_carried_to_another_class(site, place, command):
    anchor, typed = PLACES[place]
    by_hand(site, anchor, anchor + typed)
    assert_held_until_removed(site, run("class", *command.split()), typed)


@pytest.mark.parametrize("place", PLACES)
def test_brought_back_by_an_undo(site, place):
    anchor, typed = PLACES[place]
    by_hand(site, anchor, anchor + typed)
    assert replace(typed, "")["commit"]
    assert_held_until_removed(site, run("undo"), typed)


def test_removing_one_of_two_copies_is_not_enough(site):
    anchor, typed = PLACES["remark"]
    by_hand(site, anchor, anchor + typed)
    run_json("class", "merge", "C-002", "C-001")
    assert replace(typed, "")["pending"]
    assert_held_until_removed(site, run("undo"), typed)


def test_an_example_saved_through_a_decision_is_committed_also_when_it_comes_back(site):
    assert replace("deploy two", f"deploy two {SECRET}")["commit"]
    assert replace(f" {SECRET}", "")["commit"]
    assert run_json("undo")["commit"]
    assert run_json("class", "merge", "C-002", "C-001")["commit"]
    assert git(site.references, "show", "HEAD:error-classes.md").count(SECRET) == 2


def test_an_example_in_a_new_class_is_committed(site):
    new = armed_class(0, pattern="deploy", fires=[f"deploy {SECRET}"], quiet=["ls"])
    assert run_json("class", "new", stdin=new.replace("W-000", "W-003"))["commit"]
    assert SECRET in history(site)
