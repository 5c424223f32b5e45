"""Getting about in the Inbox."""

import re

from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.actions.table import ACTIONS, SCOPES
from support.operator import workbench
from support.site import FIXTURES


async def test_lessons_appended_meanwhile_leave_the_selection_alone(site):
    site.project("zoo")
    site.append("one")
    site.append("two", "three", project="zoo")
    async with workbench() as operator:
        await operator.press("j")
        site.append("new")
        await operator.notice_changes()
        assert (operator.queue, operator.lesson) == (["one", "new", "two", "three"], "two")


async def test_filters_combine_and_a_key_acts_on_what_is_shown(site):
    site.project("zoo")
    site.append("забыл миграцию", "сломалась кодировка")
    site.append("кодировка опять", project="zoo")
    async with workbench() as operator:
        await operator.press("space")
        await operator.type_ahead("p", *"shop", "enter", "/", *"кодирвка", "enter", "t")
        assert site.texts() == ["забыл миграцию", "кодировка опять"]
        assert "fits the filter" in operator.reads("#detail")
        await operator.press("escape", "escape")
        assert len(operator.queue) == 2


async def test_skip_and_marks(site):
    site.append("a1", "b2", "c3", "d4")
    async with workbench() as operator:
        await operator.press("s")
        await operator.notice_changes()
        assert operator.queue == ["b2", "c3", "d4", "a1"]
        await operator.press("space", "j", "space", "t")
        assert (operator.queue, operator.lesson) == (["c3", "a1"], "a1")
        await operator.press("*", "t")
        assert site.open() == []


async def test_add_and_escape(site):
    async with workbench() as operator:
        await operator.type_ahead("a", *"typed? q", "escape", "escape")
        assert operator.app.screen.values["text"] == "typed? q"
        await operator.press("enter")
        assert operator.lesson == "typed? q"
        await operator.press("a", "x", "escape", "y")
        assert (operator.screen, site.texts()) == ("InboxPage", ["typed? q"])


async def test_a_russian_layout_has_the_same_keys(site):
    site.append("one", "two", "three")
    async with workbench() as operator:
        await operator.press("о", "е")
        assert site.texts() == ["one", "three"]
        await operator.press("г", "ф")
        await operator.write("ещё")
        await operator.press("ctrl+ы", ",")
        assert (operator.screen, site.texts()) == ("Reader", ["one", "two", "three", "ещё"])
        await operator.press("escape", "shift+р")
        assert operator.screen == "HistoryPage"


async def test_a_remapped_key_shows_in_the_footer_and_has_its_twin(site):
    site.append("one", "two", "three")
    with site.workspace.config_path.open("a") as config:
        config.write('\n[keys]\ninbox.trash = "d"\n')
    async with workbench() as operator:
        assert operator.reads("#keys").startswith("d trash")
        assert "doctrine" not in operator.reads("#keys")
        await operator.press("t", "d", "в")
    assert site.texts() == ["three"]


async def test_the_palette_runs_an_action(site):
    site.append("one", "two")
    async with workbench() as operator:
        await operator.press(":")
        await operator.type_ahead(*"trahs", "enter")
    assert site.texts() == ["two"]


async def test_text_is_shown_as_text_on_every_screen(site):
    text = "`rm`: list[int] [/] [red]x C:\\dir\\ \\| ## C-001 — x \x1b]0;title\x07"
    site.append(text)
    shown = "list[int] [/] [red]x C:\\dir\\ \\| ## C-001 — x ␛]0;title␇"
    async with workbench(size=(200, 50)) as operator:
        assert shown in operator.reads("#list") and shown in operator.reads("#detail")
        for keys in (["c"], ["escape", "n"], ["escape", "d"], ["escape", "1"], ["H"], ["C"]):
            await operator.press(*keys)
            assert not re.search("[\x1b\x07]", operator.app.export_screenshot())
        assert shown in operator.status
    assert len(site.workspace.catalog().classes) == 3


async def test_an_unreadable_catalog_or_project_hides_no_lesson(site):
    site.append("one", "two")
    site.project("gone").rename(site.root / "elsewhere")
    site.catalog_path.write_bytes("# Классы".encode("cp1251"))
    async with workbench() as operator:
        assert "2 problems" in operator.reads("#tabs")
        await operator.press("t", "n", "C", "n", "H", "P", "I")
        assert operator.queue == ["two"]


async def test_a_first_start_registers_this_folder_and_the_cited_ones(tmp_path, monkeypatch):
    Workspace().references.mkdir(parents=True)
    Workspace().catalog_path.write_bytes((FIXTURES / "catalog.en.md").read_bytes())
    for name in ("мой проект", "billing"):
        (tmp_path / "Работа" / name).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "Работа" / "мой проект")
    async with workbench() as operator:
        await operator.press("tab", "/", "ctrl+s")
        assert (operator.screen, "cannot name a project" in operator.status) == ("ProjectsForm", True)
        await operator.press("backspace", "ctrl+s", "escape")
        assert "add a lesson" in operator.reads("#detail")
    assert {each.name: each.folder.name for each in Workspace().projects()} == {
        "billing": "billing",
        "мой-проект": "мой проект",
    }


def test_no_scope_gives_one_key_two_meanings():
    for scope in SCOPES.values():
        keys = [key for action in scope.actions for key in action.keys.split()]
        assert len(keys) == len(set(keys)), scope.name
    assert all(action.help.endswith(".") for action in ACTIONS.values())


async def test_a_page_that_was_seen_before_shows_the_present_count_and_result(site):
    site.append("one", "two", "three")
    async with workbench() as operator:
        await operator.press("C", "I", "t", "C")
        screen = operator.app.export_screenshot().replace("&#160;", " ")
        assert "Inbox 2" in screen and "trash" in screen


async def test_undo_after_adding_warns_before_it_reaches_an_older_decision(site):
    site.append("old")
    async with workbench() as operator:
        await operator.type_ahead("t", "a", *"new", "enter")
        await operator.press("u")
        assert (operator.queue, "is not undone" in operator.status) == (["new"], True)
        await operator.press("u")
        assert sorted(operator.queue) == ["new", "old"]
