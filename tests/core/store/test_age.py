"""What keeps an old workspace quick must never change an answer."""

import json
import shutil

import pytest

from lessonloop.core.store import decision_log
from lessonloop.core.store.inbox import file as inbox_file
from lessonloop.core.store.inbox.parse import parse_inbox
from lessonloop.core.store.open_lessons import open_in, waiting_in
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.workbench.overview import first_overview
from support.aged import build_aged
from support.hook import Agent
from support.site import run, run_json


@pytest.fixture
def aged(tmp_path):
    workspace = build_aged(tmp_path, 0.02)
    run_json("inbox")
    return workspace


def without_caches(read):
    cache = Workspace().state / "cache"
    aside = cache.rename(cache.with_name("aside"))
    try:
        return read(Workspace())
    finally:
        shutil.rmtree(cache, ignore_errors=True)
        aside.rename(cache)


def all_of(workspace):
    log = workspace.log.refreshed()
    decisions = [(vars(each) | {"steps": list(each.steps)}) for each in log.decisions.values()]
    return decisions, list(log.sorted), log.reopened, open_in(workspace, workspace.project("shop"))


def test_a_log_of_the_first_release_opens_from_its_checkpoint_and_is_undone(aged, monkeypatch):
    assert all_of(Workspace()) == without_caches(all_of)
    with monkeypatch.context() as patched:
        patched.setattr(decision_log.DecisionLog, "_take", None)
        assert len(Workspace().log.history()) == 400
    key = aged.log.refreshed().decisions[399].keys[0]
    assert key in aged.catalog_path.read_text("utf-8")
    assert run_json("undo", 399)["keys"] == [key]
    assert key not in aged.catalog_path.read_text("utf-8")
    assert all_of(Workspace()) == without_caches(all_of)


def test_a_replaced_log_is_read_again(aged):
    aged.log.path.write_bytes(
        aged.log.path.read_bytes().replace(b'"summary": "trash"', b'"summary": "Trash"')
    )
    assert Workspace().log.history()[-1].summary == "Trash"


def test_an_incident_costs_the_log_the_same_in_a_large_class_and_undo_restores_every_byte(aged):
    before, catalog = aged.log.path.stat().st_size, aged.catalog_path.read_bytes()
    run_json("sort", run_json("inbox")[0]["id"], "class", "--class", "C-001")
    step = json.loads(aged.log.path.read_bytes()[before:].splitlines()[0])["steps"][-1]
    assert (step["before"].count("shop:W-"), step["after"].count("shop:W-")) == (1, 2)
    run_json("undo")
    assert aged.catalog_path.read_bytes() == catalog


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data + b"- [ ] one more\n- [ ] one more\n",
        lambda data: data + b"  and a second line\n",
        lambda data: data + b"- [ ] a\n```\n- [ ] b\n",
        lambda data: data + data.splitlines(True)[-1],
        lambda data: data.replace(b"- [ ] ", b"- [x] ", 3),
        lambda data: data.replace(b"mark5x", b"mark5y"),
        lambda data: b"- [ ] first\n" + data,
        lambda data: data[: len(data) // 2],
    ],
)
def test_a_changed_inbox_reads_as_if_for_the_first_time(aged, change):
    shop = aged.project("shop")
    path = aged.inbox(shop).path
    path.write_bytes(change(path.read_bytes()))
    total, first = waiting_in(Workspace(), shop)
    assert Workspace().inbox(shop).read() == parse_inbox("shop", path.read_bytes())
    lessons = without_caches(lambda workspace: open_in(workspace, shop))
    assert (total, [each.id for each in first]) == (len(lessons), [each.id for each in lessons[:100]])


def test_the_hook_and_the_first_frame_read_neither_the_log_nor_the_inbox(aged, monkeypatch):
    run_json("sort", run_json("inbox")[0]["id"], "trash")
    monkeypatch.setattr(decision_log.DecisionLog, "refreshed", None)
    monkeypatch.setattr(inbox_file.Inbox, "read", None)
    agent = Agent(aged.project("shop").folder)
    assert "1,599 unsorted lessons" in agent.prompt().note
    agent.stop("LESSONS:\n- expected one → got two → workaround three")
    assert "1,600 unsorted lessons" in agent.prompt().note
    assert first_overview(Workspace()).lessons[0].text.endswith("mark1x")


def test_an_identical_item_stays_open_when_the_sorted_one_is_deleted(site):
    first, *_ = site.append("same", "same", "same")
    run_json("sort", first.id, "trash")
    site.inbox_path().write_text("- [ ] same\n- [ ] same\n")
    for left in (2, 1):
        assert site.texts() == ["same"] * left
        run_json("sort", site.open()[0].id, "trash")
    assert site.texts() == []


def test_add_writes_nothing_to_an_inbox_at_its_limit(site, monkeypatch):
    site.append("old")
    before = site.inbox_path().read_bytes()
    monkeypatch.setattr(inbox_file, "FILE_LIMIT", len(before) + 10)
    result = run("add", "one lesson too many", "--project", "shop")
    assert result.exit_code == 1 and "limit" in result.stderr and site.inbox_path().read_bytes() == before


def test_words_are_scored_for_a_command_without_the_lesson_itself_having_been_learned(site):
    title = site.workspace.catalog().get("C-002").title
    for text in (title, title):
        run_json("sort", site.append(text)[0].id, "class", "--class", "C-002")
    run_json("sort", site.append(f"zebra quux {title}")[0].id, "class", "--class", "C-001")
    assert run_json("advise", "status")["agreement"]["words"] == {"chosen": 2, "decisions": 3, "rate": 2 / 3}
