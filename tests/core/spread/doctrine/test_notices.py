import json
import subprocess

import pytest

from lessonloop.core.spread.doctrine import notices
from lessonloop.core.spread.doctrine.notices import write_owed_notices
from lessonloop.core.store.workspace import Workspace
from support.doctrine import doctrine, notices_in, rules_file
from support.hook import HOOK, Agent, Reply
from support.site import git, run, run_json
from support.systems import posix_only

PULLED = "# git\n\n## Stage\n\n**Rule.** Stage by name.\n\n**Layer.** L1\n\n**Projects.** Billing, far\n"


@pytest.fixture
def billing(site):
    return site.project("billing")


def states(rule):
    return {each["project"]: each["state"] for each in run_json("doctrine", "show", rule)["notices"]}


def test_only_the_named_project_hears_and_only_once(site, billing):
    other = site.project("other")
    done = doctrine(site, "Stage by name.", "--to", "BILLING", "--to", "billing")
    assert done["to"] == ["billing"] and states(done["rule_id"]) == {"billing": "unread"}
    assert (len(notices_in(billing)), notices_in(other), notices_in(site.shop)) == (1, [], [])
    assert Agent(other).prompt().silent and Agent(billing).shell("ls").silent
    assert "Stage by name." in Agent(billing).prompt().note
    assert Agent(billing, "s2").prompt().silent
    assert write_owed_notices(site.workspace, force=True) == []
    assert notices_in(billing)[0].endswith(".read.md") and states(done["rule_id"]) == {"billing": "read"}


@pytest.mark.parametrize("name", ["nobody", "*", "unregistered"])
def test_a_project_that_cannot_be_told_changes_nothing(site, name):
    (lesson,), before = site.append("text"), site.files()
    assert run("sort", lesson.id, "doctrine", "--topic", "t", "--to", name).exit_code == 1
    assert site.files() == before


def test_parallel_hooks_deliver_each_notice_once(site, billing):
    for number in range(4):
        doctrine(site, f"Mind thing{number}.", "--to", "billing")
    hooks = [subprocess.Popen(HOOK, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(6)]
    for number, hook in enumerate(hooks):
        hook.stdin.write(
            json.dumps(Agent(billing, f"s{number}").payload("UserPromptSubmit", prompt="x")).encode()
        )
    for hook in hooks:
        hook.stdin.close()
    heard = "".join(Reply(hook.stdout.read()).note for hook in hooks)
    assert [hook.wait() for hook in hooks] == [0] * 6
    assert [heard.count(f"thing{number}") for number in range(4)] == [1] * 4


def test_from_a_subfolder_and_a_worktree_with_no_commit_in_the_project(site, billing):
    git(billing, "init", "-q")
    git(billing, "commit", "-qm", "Start", "--allow-empty")
    git(billing, "worktree", "add", "-q", site.root / "tree")
    (billing / "src/deep").mkdir(parents=True)
    for folder in (billing / "src/deep", site.root / "tree"):
        doctrine(site, f"Mind {folder.name}.", "--to", "billing")
        assert f"Mind {folder.name}." in Agent(folder).prompt().note
    assert Agent(billing).prompt().silent
    assert git(billing, "log", "--format=%s") == "Start"


@posix_only
def test_a_flood_is_bounded_and_nothing_is_lost(site, billing):
    folder = billing / "audit/notices"
    folder.mkdir()
    for number in range(5):
        (folder / f"{number}.MD").write_bytes(
            f"\ufeffначало{number}\r\n{'я' * 500_000} конец{number}".encode()
        )
    (folder / "link.md").symlink_to(site.catalog_path)
    first, second = Agent(billing).prompt().note, Agent(billing).prompt().note
    assert len(first) < 6000 and "cut for length" in first and "next prompt: 2" in first
    assert all(f"\n{word}" in first + second for word in ("начало0\n", "начало4\n")) and "конец4" in second
    assert "C-001" not in first + second and Agent(billing).prompt().silent


def test_undo_takes_back_an_unread_notice_and_retracts_a_read_one(site, billing):
    doctrine(site, "Stage by name.", "--to", "billing", "--to", "shop")
    Agent(site.shop).prompt()
    run_json("undo")
    assert notices_in(billing) == []
    assert "It no longer applies:\n\nStage by name." in Agent(site.shop).prompt().note
    assert "Stage" not in Agent(site.shop).prompt().note
    assert not (site.references / "git.md").exists() and site.texts() == ["it broke"]


@pytest.mark.parametrize("has_read_the_retraction", [False, True])
def test_a_rule_that_comes_back_is_told_again_only_after_its_retraction(
    site, billing, has_read_the_retraction
):
    doctrine(site, "Stage by name.", "--to", "billing")
    Agent(billing).prompt()
    topic = site.references / "git.md"
    away = topic.rename(site.root / "away")
    write_owed_notices(site.workspace)
    if has_read_the_retraction:
        assert "withdrawn" in Agent(billing).prompt().note
    away.rename(topic)
    write_owed_notices(site.workspace)
    note = Agent(billing).prompt().note
    assert ("withdrawn" in note, "Stage by name." in note) == (False, has_read_the_retraction)


def test_telling_further_projects_is_undone_alone(site, billing):
    rule = doctrine(site, "Stage by name.", "--to", "shop")["rule_id"]
    run_json("doctrine", "tell", rule, "billing", "shop")
    assert states(rule) == {"shop": "unread", "billing": "unread"}
    assert "already names" in run("doctrine", "tell", rule, "billing").stderr
    run_json("undo")
    assert states(rule) == {"shop": "unread"} and notices_in(billing) == []


def test_a_missing_folder_delays_only_its_notice(site, billing):
    away = billing.rename(site.root / "away")
    result = run(
        "sort", site.append("x")[0].id, "doctrine", "--topic", "t", "--to", "billing", "--to", "shop"
    )
    assert result.exit_code == 0 and "notice for billing waits" in result.stderr
    assert len(notices_in(site.shop)) == 1 and not billing.exists()
    assert "not been sent yet to billing" in run("doctor").stdout
    assert write_owed_notices(site.workspace) == []
    away.rename(billing)
    assert [path.parents[2] for path in write_owed_notices(site.workspace)] == [billing]


def test_pulled_doctrine_gets_its_notices_and_pointers(site, billing):
    write_owed_notices(site.workspace)
    (site.references / "git.md").write_text(PULLED, encoding="utf-8")
    assert len(write_owed_notices(site.workspace)) == 1
    assert "- Stage by name. (`git.md`)" in rules_file().read_text()
    assert states(run_json("doctrine", "list")[0]["id"]) == {"billing": "unread", "far": "elsewhere"}
    far = site.project("far")
    assert [path.parents[2] for path in write_owed_notices(site.workspace)] == [far]


def test_a_topic_that_cannot_be_read_loses_nothing(site, billing):
    doctrine(site, "Называйте пути.", "--to", "billing", "--layer", "L1")
    path, pointers = site.references / "git.md", rules_file().read_bytes()
    path.write_bytes(path.read_text("utf-8").encode("cp1251"))
    doctrine(site, "Other.", "--to", "shop", topic="other")
    assert (
        len(notices_in(billing)) == len(notices_in(site.shop)) == 1 and rules_file().read_bytes() == pointers
    )
    assert "git.md is not UTF-8" in run("doctor").stdout


def test_no_second_notice_after_a_rewording_a_renaming_or_a_clean_up(site, billing):
    doctrine(site, "Stage by name.", "--to", "billing")
    Agent(billing).prompt()
    next(billing.glob("audit/notices/*")).unlink()
    path = (site.references / "git.md").rename(site.references / "vcs.md")
    path.write_text(path.read_text("utf-8").replace("Stage by", "Add by"), "utf-8")
    assert write_owed_notices(site.workspace) == []
    assert states("shop:W-003") == {"billing": "cleared"}


def test_with_nothing_new_no_rule_is_read_and_no_lock_is_taken(site, billing, monkeypatch):
    doctrine(site, "Stage by name.", "--to", "billing", "--layer", "L1")
    monkeypatch.setattr(notices, "topic_shelves", None)
    monkeypatch.setattr(Workspace, "locked", None)
    assert write_owed_notices(Workspace()) == []


def test_a_missing_home_is_not_created(home):
    assert write_owed_notices(Workspace()) == [] and not home.exists()


def test_projects_are_suggested_with_reasons_and_never_told_unasked(site, billing):
    for name in ("quiet", "named", "docks"):
        site.project(name)
    site.append("Docker ate the disk", project="docks")
    rule = doctrine(site, "Pin it.", "--class", "3", lesson="docker moved the tag, as in named")["rule_id"]
    suggested = run_json("doctrine", "show", rule)["suggested"]
    assert [tuple(each.values()) for each in suggested] == [
        ("billing", "C-003 struck here: W-002"),
        ("named", "the lesson names it"),
        ("docks", "its records speak of “docker”"),
    ]
    assert not list(site.root.glob("*/audit/notices"))
