"""Two homes and a bare repository."""

import json

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.reconcile import Disagreement, merge_lines
from lessonloop.catalog.triggers.editing import adding_trigger
from lessonloop.core.classes.editing import edit_class
from lessonloop.core.dispatch.dispatcher import dispatch
from lessonloop.core.spread.sync.run import Synced, sync
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.undo import undo
from support.site import git, run, run_json
from support.team import decide, team


def draft(title):
    return ErrorClass.draft("en", title=title, statement=f"{title}.", question=f"{title}?")


def change(workspace, identifier, edit):
    opened = workspace.catalog().get(identifier)
    edit_class(workspace, opened, edit(opened))


def state(workspace):
    files = {path.name: path.read_bytes() for path in workspace.references.glob("*.md")}
    return files, *(
        git(workspace.references, *asked) for asked in (["log"], ["status", "-s"], ["worktree", "list"])
    )


def test_both_keys_are_kept_and_counted_when_both_add_to_one_class(site):
    ours, mate, bare = team(site)
    decide(ours, "ours", classes=("C-002",))
    decide(mate, "theirs", classes=("C-002",))
    change(mate, "C-002", lambda each: each.edited(question="Did you read the flag?"))
    sync(mate)
    result = run_json("sync")
    sync(mate)
    merged = run_json("class", "show", "C-002")
    assert (result["pulled"], result["pushed"]) == (2, 2)
    assert (merged["incidents"], merged["question"]) == (
        ["shop:W-002", "web:W-001", "shop:W-003"],
        "Did you read the flag?",
    )
    assert "| 3 (was 1: one script) |" in ours.catalog().text
    assert ours.catalog() == mate.catalog()
    assert git(bare, "rev-parse", "main") == git(ours.references, "rev-parse", "HEAD")
    assert run("sync").stdout == "In step with origin/main.\n"
    undo(ours)
    assert run_json("class", "show", "C-002")["incidents"] == ["shop:W-002", "web:W-001"]


def test_rules_added_to_one_topic_triggers_and_hand_edits_are_all_kept(site):
    ours, mate, _ = team(site)
    for round_number in ("new topic", "known topic"):
        for workspace, who in ((mate, "theirs"), (ours, "ours")):
            decide(workspace, f"{who} in a {round_number}", "doctrine", topic="git")
            trigger = {"on": "stop", "pattern": f"{who} {round_number}"}
            change(workspace, "C-001", lambda each, trigger=trigger: adding_trigger(each, trigger))
        site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(b"every month", b"every month!"))
        for workspace in (mate, ours, mate):
            sync(workspace)
    topic = (mate.references / "git.md").read_text(encoding="utf-8")
    assert (topic.count("# git\n"), topic.count("\n\n## ")) == (1, 4)
    assert len(triggers_of(mate.catalog().get("C-001"))) == 4
    assert "every month!!" in mate.catalog().text


def test_two_classes_under_one_number_change_nothing_until_ours_is_renumbered(site):
    ours, mate, _ = team(site)
    decide(mate, "theirs", new_class=draft("A stale cache"))
    decide(ours, "ours", new_class=draft("A lost update"))
    decide(ours, "a rule", "doctrine", topic="locks", classes=("C-004",))
    sync(mate)
    before = state(ours)
    refused = run("sync")
    assert (refused.exit_code, state(ours)) == (1, before)
    assert "--renumber" in refused.stderr and "C-004 to C-005" in refused.stderr
    assert run_json("sync", "--renumber")["renumbered"] == {"C-004": "C-005"}
    sync(mate)
    assert [(each.id, each.title) for each in mate.catalog().classes[3:]] == [
        ("C-004", "A stale cache"),
        ("C-005", "A lost update"),
    ]
    assert mate.catalog().summary.figures("C-005") == (2, "OPEN")
    assert "C-005" in (mate.references / "locks.md").read_text(encoding="utf-8")
    assert site.read("work-incidents.md").count("**Class**: C-005") == 2
    with pytest.raises(Refusal):
        undo(ours, 1)
    assert ours.catalog() == mate.catalog()


def test_renumbering_follows_into_local_lessons_that_name_the_class(site):
    ours, mate, _ = team(site)
    decide(mate, "theirs", new_class=draft("A stale cache"))
    decide(ours, "ours", new_class=draft("A lost update"))
    sync(mate)
    lessons = site.shop / "audit" / "lessons.md"
    written = (
        "\ufeff# Lessons\r\n\r\n- 2026-03-02 — → {0}: Is it locked?\r\n  - **Class.** C-001, {0}\r\n"
        "- Cable C-004 is the blue one.\r\n- Ждать блокировку.\r\n  - **Класс.** {0}\r\n"
    )
    lessons.write_bytes(written.format("C-004").encode())
    sync(ours, renumber=True)
    assert lessons.read_bytes() == written.format("C-005").encode()


def test_the_summary_says_how_to_accept_a_held_block():
    summary = Synced("origin/main", pulled=1, held=["C-004", "C-007"]).summary
    assert "`lessonloop trigger accept C-004 C-007`" in summary


def test_a_real_conflict_leaves_everything_as_it_was(site):
    ours, mate, _ = team(site)
    change(mate, "C-001", lambda each: each.edited(statement="Theirs."))
    change(ours, "C-001", lambda each: each.edited(statement="Ours."))
    sync(mate)
    before = state(ours)
    refused = run("sync")
    assert (refused.exit_code, state(ours)) == (1, before)
    assert "the Statement of C-001" in refused.stderr and "git pull" in refused.stderr
    change(ours, "C-001", lambda each: each.edited(statement="Theirs."))
    assert run("sync").exit_code == 0


def test_no_network_leaves_everything_as_it_was(site):
    ours, _, bare = team(site)
    decide(ours, "ours", classes=("C-001",))
    bare.rename(site.root / "away")
    before = state(ours)
    refused = run("sync")
    assert (refused.exit_code, state(ours)) == (1, before)
    assert "Cannot reach origin" in refused.stderr


def test_commits_that_are_not_ours_are_pushed_only_when_told(site):
    ours, _, bare = team(site)
    published = git(bare, "rev-parse", "main")
    git(ours.references, "commit", "--allow-empty", "-m", "Private notes")
    decide(ours, "ours", classes=("C-001",))
    refused = run("sync")
    assert (refused.exit_code, git(bare, "rev-parse", "main")) == (1, published)
    assert "Private notes" in refused.stderr
    assert run_json("sync", "--push-all")["pushed"] == 2


def test_a_block_that_came_by_sync_only_pauses(site):
    ours, mate, _ = team(site)
    block = {"on": "before_tool", "pattern": "dropdb", "mode": "block"}
    change(mate, "C-001", lambda each: adding_trigger(each, block))
    sync(mate)
    assert sync(ours).held == ["C-001"]
    call = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(site.shop), "tool_name": "Bash"}
    payload = json.dumps(call | {"tool_input": {"command": "dropdb x"}}).encode()
    assert [b"deny" in dispatch(places_of(ours), payload) for _ in range(2)] == [True, False]
    assert [b"deny" in dispatch(places_of(mate), payload) for _ in range(2)] == [True, True]


def test_a_home_with_a_history_of_its_own_can_join(site):
    ours, _, bare = team(site)
    newcomer = Workspace(site.root / "newcomer")
    newcomer.references.mkdir(parents=True)
    (newcomer.references / "заметки.md").write_text("# Заметки\n", encoding="utf-8")
    git(newcomer.references, "init", "-b", "trunk")
    git(newcomer.references, "add", "заметки.md")
    git(newcomer.references, "remote", "add", "team", bare)
    sync(newcomer)
    sync(ours)
    assert newcomer.catalog() == ours.catalog()
    assert (ours.references / "заметки.md").exists()


def test_references_inside_a_larger_repository_keep_their_line_ends(site):
    site.catalog_path.write_bytes(b"\xef\xbb\xbf" + site.catalog_path.read_bytes().replace(b"\n", b"\r\n"))
    ours, bare, mate = site.workspace, site.root / "dotfiles.git", Workspace(site.root / "mate")
    for command in (["init", "-b", "main"], ["add", "references"], ["commit", "-m", "Dotfiles"]):
        git(ours.home, *command)
    git(site.root, "clone", "--bare", ours.home, bare)
    git(ours.home, "remote", "add", "origin", bare)
    git(site.root, "clone", bare, mate.home)
    change(mate, "C-001", lambda each: each.edited(measure="Theirs."))
    decide(ours, "ours", classes=("C-001",))
    sync(mate)
    sync(ours)
    data = site.catalog_path.read_bytes()
    assert b"Theirs." in data and b"shop:W-003" in data
    assert data.startswith(b"\xef\xbb\xbf#") and data.count(b"\n") == data.count(b"\r\n")


def test_without_a_remote_it_says_how_to_add_one(site):
    assert "git remote add origin URL" in run("sync").stderr


def test_lines_that_both_changed_are_a_disagreement():
    assert merge_lines("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n") == "A\nb\nC\n"
    for ours, theirs in (("a\nB\nc\n", "a\nβ\nc\n"), ("a\nb\nc\nx\n", "a\nb\nc\ny\n"), ("a\n", "a\nB\nc\n")):
        with pytest.raises(Disagreement):
            merge_lines("a\nb\nc\n", ours, theirs)
