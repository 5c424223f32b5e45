"""Git takes back what we wrote. It is named, and one step restores the entry or reopens the lesson."""

import subprocess

import pytest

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
