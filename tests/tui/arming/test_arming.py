import asyncio
import json
import threading

import pytest

from lessonloop.catalog.measures import measures_of
from lessonloop.catalog.protection import Protection, protection_of, triggers_of
from lessonloop.tui.arming import advising
from support.advisor import scripted_advisor
from support.operator import LARGE, SMALL, workbench
from support.site import Site, run_json
from support.transcripts import Conversation


@pytest.fixture
def site(tmp_path, home):
    return Site(tmp_path, "unarmed.en.md")


def remember(home, *commands):
    past = Conversation()
    for command in commands:
        past.run(command)
    past.save(home / "projects" / "p" / "one.jsonl")


def known(site, identifier):
    return site.workspace.catalog().get(identifier)


def in_sight(operator):
    return operator.app.screen.rows.current.key


async def test_typing_ahead_answers_each_task_and_undo_brings_one_back(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "a", "y", "y", "y", "n", "y")
        assert "No class is waiting" in operator.reads("#prose")
        protections = [protection_of(each).name for each in site.workspace.catalog().classes]
        assert protections == ["ARMED", "WEAK", "ARMED", "EXTERNAL"]
        await operator.press("u", "u")
        assert in_sight(operator) == ("C-002", "trigger")
        assert protection_of(known(site, "C-002")) is Protection.UNARMED


async def test_skipping_writes_nothing_and_an_empty_draft_is_not_accepted(site):
    before = site.files()
    async with workbench() as operator:
        await operator.press(":")
        await operator.write("arm my")
        await operator.press("enter", "s", "s", "s", "y")
        assert in_sight(operator) == ("C-002", "trigger") and "nothing to accept" in operator.reads("#status")
    assert site.files() == before


async def test_a_trigger_is_edited_and_another_left_out(site):
    async with workbench() as operator:
        await operator.press("C", "a", "e")
        await operator.write("|flyway")
        await operator.press("ctrl+s", "tab", "space", "escape")
        assert operator.screen == "Question"
        await operator.press("n", "y", "escape")
        assert operator.screen == "CatalogPage"
    [trigger] = triggers_of(known(site, "C-001"))
    assert trigger["pattern"].endswith("|flyway") and "unless_ran" in trigger


async def test_the_total_follows_the_draft_and_noise_is_refused(site, home):
    remember(home, *[f"alembic upgrade {number}" for number in range(20)], *["ls"] * 40)
    async with workbench(size=LARGE) as operator:
        await operator.press("C", "a")
        assert "0 interruptions" in operator.reads("#cost")
        await operator.press("p")
        assert "20 interruptions" in operator.reads("#cost") and "too noisy" in operator.reads("#detail")
        await operator.press("y")
        assert "Narrow it" in operator.status and not triggers_of(known(site, "C-001"))


async def test_the_advisors_draft_waits_to_be_looked_at(site, monkeypatch):
    monkeypatch.setattr(advising, "LINGER_SECONDS", 0)
    trigger = {"on": "before_tool", "pattern": "alembic", "quotes": ["`alembic upgrade`"]}
    scripted_advisor(site.workspace, json.dumps({"triggers": [trigger]}))
    async with workbench() as operator:
        await operator.press("C", "a")
        assert "draft is in" in operator.reads("#cost") and "pg_dump" in operator.reads("#detail")
        await operator.press("o", "o", "y")
    assert [each["pattern"] for each in triggers_of(known(site, "C-001"))] == ["alembic"]


async def test_a_refused_answer_brings_the_task_back(site):
    async with workbench() as operator:
        await operator.press("C", "a")
        text = site.catalog_path.read_text(encoding="utf-8")
        await operator.press("s", "e", "tab")
        await operator.press("ctrl+u")
        await operator.write("2999-01-01")
        await operator.press("ctrl+s", "y")
        assert "in the future" in operator.reads("#status") and in_sight(operator) == ("C-001", "measure")
        assert site.catalog_path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_a_signature_beside_its_draft(site, home, picture, size):
    remember(home, "alembic upgrade head", *["ls"] * 30)

    async def story(operator):
        await operator.press("C", "a", "p")
        assert "[✗ against the live database]" in " ".join(operator.reads("#prose").split())
        assert "1 interruption" in operator.reads("#cost")

    picture(story, size)


def test_a_measure_beside_its_draft(site, picture):
    async def story(operator):
        await operator.press("C", "a", "s")
        assert "after shop:W-001" in operator.reads("#detail")

    picture(story)


def test_changing_a_measure(site, picture):
    async def story(operator):
        await operator.press("C", "a", "s", "e", "left", "ctrl+s", "y")
        assert [each.label for each in measures_of(known(site, "C-001"))] == ["rule, narrow"]
        await operator.press("G", "e")
        assert operator.app.screen.values["when"] == "2026-03-13"

    picture(story)


async def test_the_queue_opens_on_the_class_that_was_moved_to(site):
    async with workbench() as operator:
        await operator.press("C", "j", "a")
        assert in_sight(operator) == ("C-002", "trigger")


async def test_an_answered_task_does_not_return_while_the_catalog_is_read_again(site, monkeypatch):
    async with workbench() as operator:
        await operator.press("C", "a")
        board, may_read = operator.app.screen, threading.Event()
        read = board.bench.background.read

        def slow_read(lane, job, *rest, **options):
            read(lane, (lambda: may_read.wait(10) and job()) if lane == "arming" else job, *rest, **options)

        monkeypatch.setattr(board.bench.background, "read", slow_read)
        waiting = [task.key for task in board.rows.items]
        for answered in (1, 2, 3):
            await board.bench.background.finished("drafts")
            board.action_accept()
            while board.saving:
                await asyncio.sleep(0.01)
            assert [task.key for task in board.rows.items] == waiting[answered:]
        may_read.set()


async def test_an_edited_signature_returns_and_its_triggers_can_be_kept(site):
    run_json("arm", "C-001", "--accept")
    armed = triggers_of(known(site, "C-001"))
    site.catalog_path.write_bytes(
        site.catalog_path.read_bytes().replace(b"`alembic upgrade`", b"`flyway migrate`")
    )
    async with workbench() as operator:
        await operator.press("C", "a")
        assert in_sight(operator) == ("C-001", "trigger") and "The call runs first" in operator.reads(
            "#detail"
        )
        await operator.press("m")
        assert in_sight(operator) != ("C-001", "trigger")
    assert triggers_of(known(site, "C-001")) == armed


async def test_the_change_of_status_is_told_before_and_after(site):
    async with workbench() as operator:
        await operator.press("C", "a")
        assert "sets the status" not in operator.reads("#cost")
        await operator.press("s", "s")
        assert in_sight(operator) == ("C-003", "trigger")
        assert "sets the status to COVERED-class" in operator.reads("#cost")
        await operator.press("y")
        assert "now COVERED-class" in operator.reads("#status")
