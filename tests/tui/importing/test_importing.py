import json
import shutil

import pytest

from lessonloop.core.clients.hook_settings import settings_path
from lessonloop.core.guard.install.status import install_status
from lessonloop.core.store.workspace import Workspace
from support.operator import LARGE, SMALL, workbench
from support.site import FIXTURES, run

FILES = FIXTURES / "importing"


@pytest.fixture
def web(home, monkeypatch):
    """A project that is not registered yet, with lessons of its own."""
    folder = home.parent / "web"
    shutil.copytree(FILES / ".learnings", folder / ".learnings")
    (folder / "tasks").mkdir()
    shutil.copy(FILES / "lessons.md", folder / "tasks")
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_the_first_start_previews_what_it_found(web, picture, size):
    async def story(operator):
        await operator.press("ctrl+s", "G")
        assert operator.reads("#list").count("[x]") == 3
        assert "The cron job ran in another time zone" in operator.reads("#detail")
        assert operator.queue == []

    picture(story, size)


async def test_the_first_start_does_the_ticked_steps_and_is_not_repeated(web):
    async with workbench() as operator:
        await operator.press("ctrl+s", "j", "j", "space", "enter")
        assert len(operator.queue) == 3
        assert "Imported 3 lessons, added starter classes" in operator.status
        assert not install_status(Workspace()).installed
    async with workbench() as operator:
        assert operator.screen == "InboxPage"
        await operator.press("O", "enter")
        assert len(operator.queue) == 5


async def test_declining_writes_nothing_and_says_how_to_connect(web):
    async with workbench() as operator:
        await operator.press("ctrl+s", "escape")
        assert (operator.queue, Workspace().catalog_path.exists()) == ([], False)
        assert "W connects your agents" in operator.status


async def test_after_init_the_offer_comes_once(web):
    run("init")
    for screen in ("Offer", "InboxPage"):
        async with workbench() as operator:
            assert operator.screen == screen


async def test_a_typed_path_is_previewed_and_goes_to_the_chosen_project(site):
    site.project("billing")
    shutil.copytree(FILES / "memory", site.root / "old notes")
    async with workbench() as operator:
        await operator.press("O", "p")
        await operator.write('"old note')
        await operator.press("ctrl+s")
        assert (operator.screen, "no file or folder" in operator.status) == ("PathForm", True)
        await operator.write('s"')
        await operator.press("tab", "right", "enter")
        assert "a memory of type user" in operator.reads("#detail")
        assert site.texts() == []
        await operator.press("enter")
    assert (len(site.texts("billing")), site.texts("shop")) == (2, [])


def test_the_path_form(site, picture):
    async def story(operator):
        await operator.press("O")
        assert "No new lessons" in operator.reads("#list")
        await operator.press("p")

    picture(story)


def test_installing_asks_who_gives_way(web, home, picture):
    home.mkdir(exist_ok=True)
    gate = {"type": "command", "command": "python lessons_gate.py"}
    settings_path().write_text(json.dumps({"hooks": {"PreToolUse": [{"hooks": [gate]}]}}))

    async def story(operator):
        await operator.press("ctrl+s", "space", "j", "space", "j", "space", "j", "space", "enter")
        assert install_status(Workspace()).installed
        assert "lessons_gate.py" in operator.reads("#choices")

    picture(story)


async def test_the_answer_is_carried_out(web, home):
    home.mkdir(exist_ok=True)
    counter = {"type": "command", "command": "python lessons_inbox_counter.py"}
    settings_path().write_text(json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": [counter]}]}}))
    async with workbench() as operator:
        await operator.press("ctrl+s", "space", "enter", "o")
    assert Workspace().config().table("settings") == {"reminder": False}


async def test_what_the_first_start_left_out_can_be_done_later(web):
    async with workbench() as operator:
        await operator.press("ctrl+s", "escape", "W", "enter")
        assert install_status(Workspace()).installed
        assert len(Workspace().catalog().classes) == 12
        await operator.press("W")
        assert (operator.screen, "The hook is installed" in operator.status) == ("InboxPage", True)
