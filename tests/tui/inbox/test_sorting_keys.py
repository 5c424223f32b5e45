"""From a key press to the files and the commit."""

import pytest

from support.operator import workbench
from support.site import git, run_json

FLAG = "expected --purge to clear the cache → got the table dropped, the flag was guessed → read its code"


async def test_trash_takes_one_key_and_undo_brings_the_lesson_back(site):
    site.append("first", "second", "third")
    async with workbench() as operator:
        await operator.press("j", "t")
        assert (operator.lesson, site.texts()) == ("third", ["first", "third"])
        assert "- [x] second" in site.read("lessons-inbox.md")
        await operator.press("u")
        assert (operator.lesson, operator.queue) == ("second", ["first", "second", "third"])
        assert operator.app.sitting.tally.total() == 0


async def test_a_digit_attaches_and_commits(site):
    site.append(FLAG)
    async with workbench() as operator:
        assert operator.reads("#suggestions").startswith("1 C-002")
        await operator.press("1")
        assert "shop:W-003" in operator.status
    assert site.subjects()[0] == "Add shop:W-003 to C-002"
    assert "### W-003" in site.read("work-incidents.md")


async def test_keys_typed_ahead_act_each_on_its_own_lesson(site):
    site.append("junk", FLAG, "see C-003 again", "the seed data lives in db/", "last")
    async with workbench() as operator:
        await operator.type_ahead("t", "1", "1", "l", "l", "d", *"dates", "enter", "enter", "enter")
    summaries = [each["summary"] for each in run_json("history")]
    assert summaries == [
        "trash",
        "class C-002 ← shop:W-003",
        "class C-003 ← shop:W-004",
        "local",
        "doctrine dates ← shop:W-005 · L2, unprotected",
    ]


async def test_a_digit_with_no_class_in_sight_decides_nothing(site):
    site.append(FLAG)
    async with workbench() as operator:
        await operator.press("9")
        assert "No class is offered" in operator.status
    assert site.texts() == [FLAG]


async def test_role_and_kind_hold_for_one_lesson(site):
    site.append(FLAG, FLAG + " again")
    async with workbench() as operator:
        await operator.press("r", "w", "1", "1")
    listed = run_json("class", "show", "C-002")
    assert (listed["caught"], listed["incidents"]) == (["shop:P-001"], ["shop:W-002", "shop:W-003"])


async def test_the_picker_forgives_a_typo_and_takes_two_classes(site):
    site.append("something odd")
    async with workbench() as operator:
        await operator.type_ahead("c", *"mangeld", "tab", *"c1", "enter")
    assert site.subjects()[0] == "Add shop:W-003 to C-003, C-001"


async def test_a_second_class_can_follow(site):
    site.append(FLAG)
    async with workbench() as operator:
        await operator.type_ahead("1", "+", "3", "enter")
    assert run_json("class", "show", "C-003")["incidents"] == ["billing:W-002", "shop:W-003"]


@pytest.mark.parametrize(
    ("answer", "screen"), [("c", "ClassPicker"), ("d", "DoctrineForm"), ("escape", "InboxPage")]
)
async def test_a_platform_fact_is_not_kept_local(site, answer, screen):
    site.append("кодировка консоли ломает вывод")
    async with workbench() as operator:
        await operator.press("l", answer)
        assert operator.screen == screen
    assert len(site.open()) == 1


async def test_an_incidental_word_is_recorded(site):
    site.append("the useCart hook needs a provider")
    async with workbench() as operator:
        await operator.press("l", "l", "l")
    assert "useCart" in site.read("lessons.md")
    assert site.workspace.log.history()[0].details["not_platform"] == ["hook"]


async def test_doctrine_is_reworded_and_masked(site):
    site.append("expected postgres://app:FAKEpw@db/x to work → got a timeout → use the pooler")
    async with workbench() as operator:
        await operator.type_ahead("d", *"базы данных", "enter", *" always")
        assert "FAKEpw" not in operator.reads("#detail")
        await operator.press("enter", "enter")
    assert "**Rule.** If you expect postgres://app:***@db/x to work: use the pooler always" in (
        site.references / "базы-данных.md"
    ).read_text(encoding="utf-8")
    log = git(site.references, "log", "-p")
    assert "shop:W-003" in site.subjects()[0] and "FAKEpw" not in log


async def test_a_group_is_sorted_at_once_and_remembered(site):
    port = "the dev server could not start because port 3000 was taken"
    site.append(port, "never use --force", f"{port} again", "use --force")
    async with workbench() as operator:
        assert "1 open lesson says the same" in operator.reads("#detail")
        await operator.press("g", "t")
        assert operator.queue == ["never use --force", "use --force"]
        await operator.press("g")
        assert "No other open lesson" in operator.status
        site.append(f"{port}!")
        await operator.notice_changes()
        await operator.press("end")
        assert "Seen before, and sorted as trash" in operator.reads("#detail")
        await operator.press("u")
        assert len(operator.queue) == 5


async def test_undo_goes_back_after_a_restart_and_from_the_history(site):
    site.append(FLAG, "junk", "more junk")
    catalog = site.catalog_path.read_bytes()
    async with workbench() as operator:
        await operator.type_ahead("1", "t", "t")
    async with workbench() as operator:
        await operator.press("u", "H", "end", "x")
        assert operator.reads("#list").count("undone") == 2
    assert (site.texts(), site.catalog_path.read_bytes()) == ([FLAG, "more junk"], catalog)


async def test_a_refused_decision_puts_the_lesson_and_the_typed_rule_back(site):
    site.append("a lesson")
    (site.shop / "audit" / "work-incidents.md").mkdir()
    async with workbench() as operator:
        await operator.type_ahead("d", *"git", "enter", *" of mine", "enter", "enter")
        assert "work-incidents.md" in operator.status
        assert operator.queue == ["a lesson"]
        assert operator.app.screen.values["rule"] == "a lesson of mine"


async def test_a_slow_git_hook_holds_up_no_key_and_a_rejection_can_be_retried(site, tmp_path):
    site.append(FLAG, "junk", "last")
    git(site.references, "init")
    git(site.references, "add", ".")
    git(site.references, "commit", "-m", "Start")
    hook, release = site.references / ".git" / "hooks" / "pre-commit", tmp_path / "release"
    wait = f'for i in $(seq 600); do [ -e "{release.as_posix()}" ] && break; sleep 0.1; done'
    hook.write_text(f"#!/bin/sh\n{wait}\necho not today >&2\nexit 1\n", newline="\n")
    hook.chmod(0o755)
    async with workbench() as operator:
        operator.send("1", "t")
        await operator.handled()
        assert operator.queue == ["last"]
        release.touch()
        await operator.wait()
        assert "not today" in operator.app.problems[0]
        hook.unlink()
        await operator.press("escape", "R")
        assert operator.app.problems == []
    assert site.subjects()[0] == "Add shop:W-003 to C-002"


async def test_quitting_at_once_still_writes_every_decision(site):
    site.append(FLAG, "a", "b")
    async with workbench() as operator:
        operator.send("1", "t", "t")
        await operator.handled()
    assert site.open() == []
