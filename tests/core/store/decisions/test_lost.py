"""Git takes back what we wrote. It is named, and one step restores the entry or reopens the lesson."""

import subprocess

import pytest

from lessonloop.core.store.logged_steps import LoggedSteps
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.workbench.overview import read_overview
from support.site import git, run, run_json

CHOICES = {
    "class": ("class", "--class", "C-001"),
    "local": ("local",),
    "doctrine": ("doctrine", "--topic", "exports", "--class", "C-002"),
}


@pytest.fixture
def tracked(site):
    """Both the project and the references are in git, each with one decision committed."""
    run_json("sort", site.append("an earlier lesson")[0].id, "class", "--class", "C-001")
    site.append("the export drops its last row")
    for command in (("init", "-q"), ("add", "."), ("commit", "-qm", "All")):
        git(site.shop, *command)
    return site


def lost_in_doctor():
    return [line for line in run("doctor").stdout.splitlines() if "no longer show" in line]


def take_back_all(site, head):
    git(site.shop, "stash", "--include-untracked")
    git(site.references, "reset", "--hard", head)


@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_restore_writes_the_same_bytes_again(tracked, choice):
    head = git(tracked.references, "rev-parse", "HEAD")
    run_json("sort", tracked.open()[0].id, *choice)
    written = tracked.files()
    assert lost_in_doctor() == []
    take_back_all(tracked, head)
    assert "1 decision: 2 (" in lost_in_doctor()[0]
    assert run_json("restore")["summary"] == "restore decision 2"
    inbox = "shop/audit/lessons-inbox.md"
    assert tracked.files() | {inbox: b""} == written | {inbox: b""}
    assert lost_in_doctor() == [] and tracked.texts() == []
    assert git(tracked.references, "status", "--porcelain") == ""
    assert run_json("undo")["undoes"] == 2 and len(tracked.texts()) == 1


@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_undo_reopens_the_lesson_and_removes_the_half_that_is_left(tracked, choice):
    catalog = tracked.catalog_path.read_bytes()
    run_json("sort", tracked.open()[0].id, *choice)
    git(tracked.shop, "stash", "--include-untracked")
    run_json("undo")
    assert tracked.texts() == ["the export drops its last row"] and lost_in_doctor() == []
    assert tracked.catalog_path.read_bytes() == catalog


def test_changes_to_classes_are_restored_in_their_order(tracked):
    head = git(tracked.references, "rev-parse", "HEAD")
    run_json("class", "retire", "C-002")
    run_json("class", "measure", "C-001", "--strength", "note", "--scope", "narrow")
    run_json("class", "measure", "C-001", "--strength", "hook", "--scope", "class")
    catalog = tracked.catalog_path.read_bytes()
    git(tracked.references, "reset", "--hard", head)
    assert run_json("restore")["summary"] == "restore decisions 2, 3, 4"
    assert tracked.catalog_path.read_bytes() == catalog


def test_what_was_reworded_moved_or_changed_again_is_not_lost(tracked):
    key = run_json("sort", tracked.open()[0].id, *CHOICES["doctrine"])["key"]
    run_json("sort", tracked.append("the invoice total is rounded twice")[0].id, "local")
    run_json("class", "move", key, "C-001")
    run_json("class", "retire", "C-002")
    run_json("class", "reopen", "C-002")
    for path in (*(tracked.shop / "audit").glob("*[ts]s.md"), tracked.shop / "audit/lessons.md"):
        path.write_text(path.read_text("utf-8").replace("drops", "loses").replace("total", "sum"), "utf-8")
    (tracked.references / "exports.md").write_text(f"# exports\n\n## Rows\n\nCount them ({key}).\n")
    assert lost_in_doctor() == []
    assert "show every decision" in run("restore").stderr


def test_a_removal_on_purpose_is_given_up_and_can_still_be_undone(tracked):
    run_json("sort", tracked.open()[0].id, "local")
    (tracked.shop / "audit/lessons.md").unlink()
    assert run_json("restore", "--give-up") == {"given_up": [2]}
    assert lost_in_doctor() == [] and tracked.texts() == []
    run_json("undo")
    assert len(tracked.texts()) == 1


def commit_all(site):
    """Gives the references' commit."""
    git(site.shop, "add", ".")
    git(site.shop, "commit", "--allow-empty", "-qm", "Sorted")
    return git(site.references, "rev-parse", "HEAD")


def sort_and_undo(site, choice):
    key = run_json("sort", site.open()[0].id, *choice)["key"]
    head = commit_all(site)
    run_json("undo")
    return key, head


@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_an_undo_that_git_took_back_is_named_and_restored(tracked, choice):
    _, head = sort_and_undo(tracked, choice)
    undone, inbox = tracked.files(), "shop/audit/lessons-inbox.md"
    assert lost_in_doctor() == []
    take_back_all(tracked, head)
    assert "1 decision: 3 (undo " in lost_in_doctor()[0] and "undo NUMBER" not in run("doctor").stdout
    assert "3 (undo " in read_overview(Workspace()).lost
    assert run_json("restore")["summary"] == "restore decision 3"
    assert tracked.files() | {inbox: b""} == undone | {inbox: b""}
    assert lost_in_doctor() == [] and len(tracked.texts()) == 1


@pytest.mark.parametrize("place", ["shop", "references"])
def test_a_lesson_sorted_again_after_a_lost_undo_ends_with_one_key(tracked, place):
    old, head = sort_and_undo(tracked, CHOICES["class"])
    git(getattr(tracked, place), "reset", "--hard", head if place == "references" else "HEAD")
    new = run_json("sort", tracked.open()[0].id, *CHOICES["class"])["key"]
    run_json("harvest")
    assert "the export drops its last row" not in " ".join(tracked.texts())
    run_json("restore")
    catalog = tracked.catalog_path.read_text("utf-8")
    assert old not in catalog and new in catalog and lost_in_doctor() == []
    assert tracked.read("work-incidents.md").count("**: the export drops") == 1


def test_an_entry_whose_lost_undo_is_given_up_is_harvested(tracked):
    key, _ = sort_and_undo(tracked, CHOICES["class"])
    git(tracked.shop, "checkout", "--", ".")
    run_json("harvest")
    assert run_json("restore", "--give-up") == {"given_up": [3]} and lost_in_doctor() == []
    run_json("harvest")
    assert any(text.startswith(key) for text in tracked.texts())


def test_a_stash_brings_back_what_was_undone_while_it_was_away(tracked):
    run_json("sort", tracked.open()[0].id, *CHOICES["class"])
    git(tracked.shop, "stash")
    run_json("undo")
    git(tracked.shop, "stash", "pop")
    assert run_json("restore")["summary"] == "restore decision 3"
    assert "the export drops" not in tracked.read("work-incidents.md") and lost_in_doctor() == []


def test_a_restored_undo_takes_its_key_from_a_later_heir_too(tracked):
    key, head = sort_and_undo(tracked, CHOICES["class"])
    git(tracked.references, "reset", "--hard", head)
    run_json("class", "merge", "C-001", "C-002")
    run_json("restore")
    assert key not in tracked.catalog_path.read_text("utf-8") and lost_in_doctor() == []


def test_undos_and_the_edits_after_them_are_restored_in_one_step(tracked):
    run_json("class", "measure", "C-001", "--strength", "note", "--scope", "narrow")
    run_json("class", "measure", "C-001", "--strength", "hook", "--scope", "class")
    head = commit_all(tracked)
    for command in (["undo"], ["undo"], ["class", "retire", "C-001"]):
        run_json(*command)
    catalog = tracked.catalog_path.read_bytes()
    git(tracked.references, "reset", "--hard", head)
    assert run_json("restore")["summary"] == "restore decisions 4, 5, 6"
    assert tracked.catalog_path.read_bytes() == catalog and lost_in_doctor() == []


@pytest.mark.parametrize(
    "steps",
    [
        "local undo local undo local",
        "retire undo retire undo retire",
        "retire reopen undo undo retire reopen retire",
        "retire undo retire reopen undo",
        "class undo class undo doctrine undo doctrine",
    ],
)
def test_what_was_undone_and_done_again_is_not_lost(tracked, steps):
    for step in steps.split():
        if step in CHOICES:
            run_json("sort", tracked.open()[0].id, *CHOICES[step])
        else:
            run_json(*(["undo"] if step == "undo" else ["class", step, "C-002"]))
        assert lost_in_doctor() == []


def test_the_steps_of_incidents_and_their_undos_are_not_read(tracked, monkeypatch):
    run_json("class", "retire", "C-002")
    run_json("undo")
    sort_and_undo(tracked, CHOICES["class"])
    run_json("sort", tracked.open()[0].id, *CHOICES["class"])
    read, numbers = LoggedSteps._read, set()
    monkeypatch.setattr(LoggedSteps, "_read", lambda steps: numbers.add(steps.number) or read(steps))
    assert not read_overview(Workspace()).lost and numbers == {2, 3}


def test_no_decision_is_written_into_a_rebase(tracked):
    git(tracked.references, "-c", "sequence.editor=echo break >", "rebase", "-i", "HEAD~1")
    before = tracked.files()
    refused = run("sort", tracked.open()[0].id, *CHOICES["class"])
    assert refused.exit_code == 1 and "rebase" in refused.stderr and tracked.files() == before
    git(tracked.references, "rebase", "--abort")
    assert run_json("sort", tracked.open()[0].id, *CHOICES["class"])["commit"]


def test_a_repository_that_git_distrusts_gets_none_nested_in_it(site, monkeypatch):
    git(site.workspace.home, "init", "-q")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    if subprocess.run(["git", "status"], cwd=site.references, capture_output=True).returncode == 0:
        pytest.skip("this git does not check the owner")
    result = run("sort", site.append("one")[0].id, *CHOICES["class"])
    assert "safe.directory" in result.stderr and not (site.references / ".git").exists()


def test_the_catalog_is_committed_as_found_though_git_hides_untracked_files(site):
    git(site.root, "config", "--global", "status.showUntrackedFiles", "no")
    run_json("sort", site.append("one")[0].id, *CHOICES["class"])
    assert site.subjects()[-1] == "Add error-classes.md as it was found"
