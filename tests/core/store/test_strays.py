from support.hook import Agent
from support.site import git, run_json

CAPTURED = "expected a cache → got none → workaround warm it"


def test_a_lesson_in_a_worktrees_inbox_is_listed_once_and_stays_sorted(site):
    site.append("an old one")
    for command in (("init", "-q"), ("add", "."), ("commit", "-qm", "All")):
        git(site.shop, *command)
    git(site.shop, "worktree", "add", "-q", site.root / "branch")
    with (site.root / "branch/audit/lessons-inbox.md").open("a") as inbox:
        inbox.write("- [ ] learned on the branch\n")
    assert site.texts() == site.texts() == ["an old one", "learned on the branch"]
    for lesson in site.open():
        run_json("sort", lesson.id, "trash")
    site.inbox_path().write_text("")
    assert site.texts() == []


def test_a_capture_that_a_stale_save_removed_comes_back_once(site):
    site.append("an old one")
    stale = site.inbox_path().read_bytes()
    Agent(site.shop).stop(f"LESSONS:\n- {CAPTURED}")
    for left in ([CAPTURED], []):
        site.inbox_path().write_bytes(stale)
        assert site.texts() == ["an old one", *left]


def test_a_capture_that_was_reworded_does_not_come_back(site):
    Agent(site.shop).stop(f"LESSONS:\n- {CAPTURED}")
    site.inbox_path().write_bytes(site.inbox_path().read_bytes().replace(b"warm", b"fill"))
    assert site.texts() == [CAPTURED.replace("warm", "fill")]
