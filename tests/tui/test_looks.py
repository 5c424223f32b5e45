"""Each screen and dialog: its state first, then its picture."""

import pytest

from lessonloop.core.guard.install.installer import install
from lessonloop.core.store.workspace import Workspace
from support.operator import LARGE, SMALL
from support.site import FIXTURES

both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])


@both_sizes
def test_inbox(demo, picture, size):
    async def story(operator):
        await operator.press("j", "t", "t", "t", "home")
        assert len(operator.queue) == 38
        assert operator.reads("#suggestions").startswith("1 C-008")
        assert "3 of 41" in operator.reads("#tabs")

    picture(story, size)


def test_inbox_light(demo, picture):
    async def story(operator):
        await operator.press("T", "p")
        await operator.write("датч")
        await operator.press("enter", "space", "space")
        assert len(operator.app.sitting.marked) == 2
        assert 'theme = "light"' in demo.config_path.read_text(encoding="utf-8")

    picture(story, LARGE)


def test_filter(demo, picture):
    async def story(operator):
        await operator.press("/")
        await operator.write("port 3000")
        assert len(operator.queue) == 3

    picture(story)


@both_sizes
def test_class_picker(demo, picture, size):
    async def story(operator):
        await operator.press("c", "tab", "down", "ctrl+r")
        assert operator.app.screen.marked == ["C-008"]
        assert len(operator.app.screen.rows.items) == 12

    picture(story, size)


@both_sizes
def test_doctrine(demo, picture, size):
    async def story(operator):
        await operator.press("d")
        await operator.write("retries")
        await operator.press("enter")
        assert "references/retries.md" in operator.reads("#detail")

    picture(story, size)


@both_sizes
def test_class_editor(demo, picture, size):
    async def story(operator):
        await operator.press("n", "tab", "tab")
        await operator.write("Was it sent already")
        assert "must be a question" in operator.reads("#detail")
        assert "Similar to C-008" in operator.reads("#detail")

    picture(story, size)


@both_sizes
def test_catalog(demo, picture, size):
    async def story(operator):
        await operator.press("C")
        assert "Question" in operator.reads("#detail")
        assert "unverified" in operator.reads("#list")

    picture(story, size)


@both_sizes
def test_history(demo, picture, size):
    async def story(operator):
        await operator.press("1", "escape", "t", "t", "u", "d", "enter", "enter", "enter", "H")
        assert operator.reads("#list").count("undone") == 1
        assert "references/encodings.md" in operator.reads("#detail")

    picture(story, size)


def test_help(demo, picture):
    async def story(operator):
        await operator.press("?")
        assert "This is the normal result" in operator.reads("#list")

    picture(story)


def test_palette(demo, picture):
    async def story(operator):
        await operator.press("ctrl+p")
        await operator.write("mark")
        assert operator.app.screen.rows.current.id == "inbox.mark"

    picture(story)


def test_project_picker(demo, picture):
    async def story(operator):
        await operator.press("p")
        assert "41 open" in operator.reads("#list")

    picture(story)


def test_add(demo, picture):
    async def story(operator):
        await operator.press("a")
        await operator.write("expected a cache hit")
        assert operator.app.screen.values == {"text": "expected a cache hit", "project": "billing"}

    picture(story)


def test_discard_question(demo, picture):
    async def story(operator):
        await operator.press("a", "x", "escape")
        assert "Drop what you typed?" in operator.reads("#choices")

    picture(story)


def test_platform_question(site, picture):
    site.append("PowerShell 5 appends in UTF-16")

    async def story(operator):
        await operator.press("l")
        assert "“PowerShell”" in operator.reads("#choices")

    picture(story)


def test_empty_inbox(site, picture):
    site.append("the only one")

    async def story(operator):
        await operator.press("t")
        assert "This sitting: 1 trash" in operator.reads("#detail")

    picture(story)


def test_problems(site, picture):
    with site.workspace.config_path.open("a") as config:
        config.write('\n[keys]\n"inbox.trsh" = "x"\n')
    install(site.workspace)

    async def story(operator):
        await operator.press("!")
        assert "inbox.trash?" in operator.reads("#list")

    picture(story)


def test_first_start(home, picture, monkeypatch):
    Workspace().references.mkdir(parents=True)
    Workspace().catalog_path.write_bytes((FIXTURES / "catalog.en.md").read_bytes())
    for name in ("web", "billing"):
        (home.parent / "work" / name).mkdir(parents=True)
    monkeypatch.chdir(home.parent / "work" / "web")

    async def story(operator):
        assert "~/work/billing" in operator.app.screen.values.values()

    picture(story)
