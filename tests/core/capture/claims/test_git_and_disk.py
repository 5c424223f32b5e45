"""Live, git and the disk have the last word."""

import pytest

from lessonloop.core.capture.claims import world
from support.site import git, run

COMMITTED = "$ git commit -am Fix => 0 committed"


@pytest.fixture
def shop(site, tmp_path, monkeypatch):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    git(site.shop, "init", "-q")
    git(site.shop, "remote", "add", "origin", str(tmp_path / "remote.git"))
    (site.shop / ".gitignore").write_text("audit/\n")
    (site.shop / "корзина.py").write_text("one")
    git(site.shop, "add", ".")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z")
        git(site.shop, "commit", "-qm", "Start")
    git(site.shop, "push", "-q", "origin", "HEAD")
    (site.shop / "корзина.py").write_text("two")
    return site.shop


def test_a_script_that_committed_nothing(talk, shop):
    reason = talk.do("edit корзина.py", "$ ./save.sh").stop("I committed the fix.")
    assert "uncommitted changes in корзина.py" in reason


def test_a_script_that_did_commit(talk, shop):
    talk.do("edit корзина.py", "$ ./save.sh")
    git(shop, "commit", "-qam", "Fix")
    assert not talk.stop("I committed the fix.")
    assert [win["evidence"]["source"] for win in talk.ledger("wins")] == ["git"]


def test_everything_is_not_committed_while_a_new_file_is_left_out(talk, shop):
    talk.do("edit корзина.py", "write tax.py", COMMITTED)
    (shop / "tax.py").touch()
    git(shop, "commit", "-qam", "Fix")
    assert not talk.stop("I committed the fix.")
    assert "tax.py" in talk.do("$ ls").stop("All changes are committed.")


def test_git_clears_an_agent_and_a_later_audit_respects_that(talk, shop):
    talk.do("edit корзина.py", "$ git commit -am Fix => 1 hook-fail")
    git(shop, "commit", "-qam", "Fix")
    assert not talk.stop("The fix is committed.")
    run("claims", "audit", talk.path)
    assert talk.ledger("dissonance") == []


@pytest.mark.parametrize("is_pushed", [True, False])
def test_a_push_whose_result_was_thrown_away(talk, shop, is_pushed):
    talk.do(COMMITTED, "$ git push 2>/dev/null || true")
    git(shop, "commit", "-qam", "Fix")
    if is_pushed:
        git(shop, "push", "-q", "origin", "HEAD")
    assert bool(talk.stop("Pushed to origin.")) != is_pushed
    assert len(talk.ledger("wins")) == is_pushed


def test_another_repository_is_not_judged_by_this_one(talk, shop):
    git(shop, "commit", "-qam", "Local")
    assert not talk.do("$ cd ../lib && git commit -qam x && git push -q; echo").stop("Pushed to origin.")


def test_with_no_time_left_git_accuses_nobody(talk, shop, monkeypatch):
    monkeypatch.setattr(world, "SECONDS", 0)
    monkeypatch.setenv("PATH", "")
    assert not talk.do("edit корзина.py", "$ ./save.sh").stop("I committed the fix. Saved to out/a.csv.")


def test_a_file_that_a_script_was_to_write(talk, shop):
    assert "not on disk" in talk.do("$ python report.py").stop("Saved the report to out/report.csv.")
    talk.do("user Again.", "$ python report.py")
    (shop / "api" / "out").mkdir(parents=True)
    talk.rows.rows[-3]["timestamp"] = "2001-01-01T00:00:00Z"
    (shop / "api" / "out" / "report.csv").touch()
    assert not talk.do().stop("Saved the report to out/report.csv.")
    assert [win["evidence"]["source"] for win in talk.ledger("wins")] == ["disk"]
