import pytest

from lessonloop.core.store.git import Repository
from support.site import git, run, run_json
from support.systems import posix_only


def decide(site):
    return run_json("sort", site.append("a lesson")[0].id, "class", "--class", "1")


def repository(folder, *tracked):
    git(folder, "init", "-q")
    git(folder, "add", *tracked)
    git(folder, "commit", "-qm", "Start")


def hook(site, name, script):
    path = site.references / ".git/hooks" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(f"#!/bin/sh\n{script}\n".encode())
    path.chmod(0o755)
    return path


def add_by_hand(site, text):
    site.catalog_path.write_bytes(site.catalog_path.read_bytes() + text.encode())


def test_only_the_references_become_a_repository(site, home):
    (home.parent / "other").touch()
    repository(home.parent, "other")
    decide(site)
    assert site.subjects() == ["Add shop:W-003 to C-001", "Add error-classes.md as it was found"]
    assert not (home / ".git").exists() and not (site.shop / ".git").exists()


def test_an_enclosing_repository_is_used_and_staged_files_stay_staged(site, home):
    repository(home, "references")
    (home / "mine").write_text("staged")
    git(home, "add", "mine")
    decide(site)
    assert not (site.references / ".git").exists()
    assert git(home, "show", "--name-only", "--format=%an") == "Operator\n\nreferences/error-classes.md"
    assert git(home, "diff", "--cached", "--name-only") == "mine"


def test_hand_edits_get_their_own_commit_first_and_hooks_run(site):
    repository(site.references, ".")
    hook(site, "commit-msg", 'echo "Hooked: yes" >> "$1"')
    add_by_hand(site, "By hand.\n")
    decide(site)
    assert site.subjects()[1] == "Hand edits to error-classes.md"
    ours = git(site.references, "show")
    assert "+By hand." not in ours and "Hooked: yes" in ours


def test_a_hand_edit_that_looks_like_a_secret_is_held_back(site):
    repository(site.references, ".")
    add_by_hand(site, "password=FAKEpw\n")
    assert decide(site)["pending"]
    refused = run("commit").stderr
    line = len(site.catalog_path.read_bytes().splitlines())
    assert f"line {line} " in refused and "FAKEpw" not in refused and site.subjects() == ["Start"]
    site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(b"FAKEpw", b"$PW"))
    assert run_json("commit")[0]["commit"]


def test_with_no_identity_we_commit_and_say_so(site, home):
    (home.parent / ".gitconfig").unlink()
    assert "by `lessonloop`" in run("sort", site.append("one")[0].id, "class", "--class", "1").stderr
    assert git(site.references, "log", "-1", "--format=%an") == "lessonloop"


@pytest.mark.parametrize("cause", ["not today", "index.lock"])
def test_a_failed_commit_keeps_the_decision_and_is_retried(site, cause):
    repository(site.references, ".")
    obstacle = site.references / ".git/index.lock"
    if cause == "not today":
        obstacle = hook(site, "pre-commit", "echo not today; exit 1")
    obstacle.touch()
    result = run("sort", site.append("one")[0].id, "doctrine", "--topic", "t", "--json")
    assert result.exit_code == 0 and cause in result.stderr and '"commit": null' in result.stdout
    assert site.texts() == [] and git(site.references, "diff", "--cached") == ""
    obstacle.unlink()
    run_json("sort", site.append("two")[0].id, "trash")
    assert run_json("history")[0]["commit"] == git(site.references, "rev-parse", "HEAD")
    assert "shop:W-003" in site.subjects()[0]


def test_without_git_the_decision_stands(site, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert decide(site)["pending"]
    assert "git is not installed" in run("commit").stderr


@pytest.mark.parametrize(
    "settings",
    [
        {"core.autocrlf": "true", "core.safecrlf": "true"},
        {"i18n.commitEncoding": "cp1251"},
        {"i18n.logOutputEncoding": "cp866"},
    ],
    ids=",".join,
)
def test_git_as_it_is_set_up_on_a_russian_windows(site, settings):
    for name, value in settings.items():
        git(site.root, "config", "--global", name, value)
    assert run_json("sort", site.append("урок")[0].id, "doctrine", "--topic", "кодировки")["commit"]
    assert "кодировки" in git(site.references, "log", "-1", "--encoding=utf-8", "--format=%s")
    assert "кодировки" in Repository(site.references).run("log", "-1", "--format=%s")


@pytest.mark.parametrize("keeps_time", [False, pytest.param(True, marks=posix_only)])
def test_a_git_that_hangs_is_ended_and_the_decision_stands(site, monkeypatch, keeps_time):
    repository(site.references, ".")
    hook(site, "pre-commit", "exec sleep 6")
    monkeypatch.setattr("lessonloop.core.store.git.GIT_SECONDS", 2)
    monkeypatch.setattr("lessonloop.core.store.git._GITPYTHON_KEEPS_TIME", keeps_time)
    result = run("sort", site.append("one")[0].id, "class", "--class", "1")
    assert "not committed yet: git gave no answer in 2 seconds" in result.stderr and site.texts() == []


def test_a_worktree_of_a_project_is_that_project(site, monkeypatch):
    git(site.shop, "init")
    git(
        site.shop, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "x"
    )
    git(site.shop, "worktree", "add", str(site.root / "elsewhere"))
    monkeypatch.chdir(site.root / "elsewhere")
    run_json("add", "from a worktree")
    assert site.texts() == ["from a worktree"]
