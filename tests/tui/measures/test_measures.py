import pytest

from lessonloop.tui.actions.table import SCOPES
from support.history import TRIGGER, catalog, measure, section
from support.hook import Agent
from support.operator import LARGE, SMALL, workbench
from support.site import run_json
from support.transcripts import Conversation

sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
REPORT = (
    "LESSONS:\n- expected cleanup to keep drafts → got --purge deleting them → workaround read the script"
)


@pytest.fixture
def recurring(site, home):
    """One class with a measure, and a lesson from a conversation in which its trigger missed."""
    tables = (TRIGGER, measure("2026-03-03", "note"))
    catalog(site, section(1, "shop:W-001 (2026-03-02)", *tables, status="COVERED-narrow"))
    talk = Conversation("s1", agent="a1").run("ls").run("python cleanup.py --purge")
    talk.save(home / "projects/p/s1/subagents/agent-a1.jsonl")
    Conversation("s1").prompt("Tidy up.").save(home / "projects/p/s1.jsonl")
    Agent(site.shop, "s1", "a1").stop(REPORT)
    return site


def test_a_recurrence_asks_its_question(recurring, picture):
    async def story(operator):
        await operator.press("c", "enter")
        assert operator.screen == "RecurrenceDialog"
        assert recurring.workspace.catalog().get("C-001").status == "OPEN"
        assert "The trigger missed" in operator.reads("#choices")

    picture(story)


async def test_widening_records_a_measure_for_the_class(recurring):
    async with workbench() as operator:
        await operator.press("c", "enter", "y")
        assert operator.screen == "RecurrenceDialog"
        await operator.type_ahead("b", "left", "tab", *"All scripts pause.", "ctrl+s")
        saved = recurring.workspace.catalog().get("C-001")
        assert (saved.status, saved.value("measure")) == (
            "COVERED-class",
            "Some.\n2026-06-15: All scripts pause.",
        )
        assert operator.screen == "InboxPage"


def test_the_missed_call_is_picked_from_the_transcript(recurring, picture):
    async def story(operator):
        await operator.press("c", "enter", "x", "enter")
        (trigger,) = recurring.workspace.catalog().get("C-001").machine()["trigger"]
        assert trigger["fires"][-1] == "python cleanup.py --purge"
        operator.app.clear_notifications()
        await operator.press("x")

    picture(story)


async def test_keys_typed_ahead_go_to_the_inbox_and_not_to_the_dialog(recurring):
    recurring.append("first noise", "second noise", "third noise", "left alone")
    async with workbench() as operator:
        await operator.press("c")
        operator.send("enter")
        while not operator.app.background.is_busy("recurrence of C-001"):
            await operator.handled()
        await operator.type_ahead("t", "t", "t")
        assert (operator.screen, recurring.texts()) == ("RecurrenceDialog", ["left alone"])
        await operator.type_ahead("t", "l", "1", "enter", "d", "n", "space")
        assert (operator.screen, recurring.texts()) == ("RecurrenceDialog", ["left alone"])
        await operator.press("u")
        assert recurring.workspace.catalog().get("C-001").status == "COVERED-narrow"


async def test_the_dialog_waits_for_as_long_as_keys_keep_coming(recurring):
    async with workbench() as operator:
        await operator.press("c")
        operator.send("enter")
        while not operator.app.background.is_busy("recurrence of C-001"):
            await operator.handled()
        operator.send("j")
        await operator.handled()
        waits = []
        read = operator.app.background.read
        operator.app.background.read = lambda lane, *a, **k: (waits.append(lane), read(lane, *a, **k))
        await operator.wait()
        assert "recurrence of C-001" in waits and operator.screen == "RecurrenceDialog"


def test_no_key_of_the_dialog_means_something_else_in_the_inbox():
    def keys(*scopes):
        actions = (action for scope in scopes for action in SCOPES[scope].actions if action.name != "undo")
        return {key for action in actions for key in action.keys.split()}

    assert not keys("recurrence") & keys("inbox", "list", "detail", "app", "page")


async def test_a_recurrence_undone_at_once_asks_nothing(recurring):
    async with workbench() as operator:
        await operator.press("c")
        operator.send("enter")
        while not operator.app.background.is_busy("recurrence of C-001"):
            await operator.handled()
        await operator.press("u")
        assert operator.screen == "InboxPage" and len(recurring.texts()) == 1


def test_the_grid(demo, picture):
    async def story(operator):
        await operator.press("C", "end", "m", "up")
        assert operator.app.screen.grid.cell == ("note", "narrow")
        await operator.press("down", "right")
        assert operator.app.screen.grid.cell == ("hook", "class")

    picture(story)


async def test_a_refused_measure_comes_back_with_what_was_typed(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "m", "tab", *"A gate", "tab", "ctrl+u")
        await operator.type_ahead(*"2031-01-01", "ctrl+s")
        assert "in the future" in operator.status
        assert operator.app.screen.values["text"] == "A gate"


async def test_move_merge_and_retire_are_each_one_undo(site):
    before = site.files()
    async with workbench() as operator:
        await operator.press("C", "i", "enter", "enter")
        assert "move billing:W-004 from C-001 to C-002" in operator.status
        await operator.press("f", *"mangled", "enter")
        assert site.workspace.catalog().get("C-001").heir == "C-003" and "→ C-003" in operator.reads("#list")
        await operator.press("j", "z", *"gone", "enter")
        assert site.workspace.catalog().get("C-002").value("status").endswith("2026-06-15: gone")
        await operator.press("z")
        assert site.workspace.catalog().get("C-002").status == "OPEN"
        await operator.press("u", "u", "u", "u")
    assert site.files() == before


@pytest.mark.parametrize(("key", "screen"), [("z", "RetireForm"), ("f", "Picker"), ("i", "Picker")])
def test_the_small_dialogs(demo, picture, key, screen):
    async def story(operator):
        await operator.press("C", key)
        assert operator.screen == screen

    picture(story)


@sizes
def test_health(demo, picture, size):
    async def story(operator):
        await operator.press("M")
        stats = run_json("stats")
        assert f"{stats['recurred']} of {stats['measured']} measured classes" in operator.reads("#detail")
        assert [each[:2] for each in operator.app.screen.rows.items[:2]] == [
            ("C-001", "recurred"),
            ("C-007", "recurred"),
        ]

    picture(story, size)


async def test_health_names_a_noisy_trigger(site):
    catalog(site, section(1, "shop:W-001 (2026-03-02)", TRIGGER))
    agent = Agent(site.workspace.project("shop").folder)
    for number in range(24):
        agent.shell("python cleanup.py --force" if number % 3 == 0 else f"echo {number}")
    async with workbench() as operator:
        await operator.press("M")
        assert ("C-001", "noisy") in [each[:2] for each in operator.app.screen.rows.items]


async def test_a_row_of_health_leads_to_its_class_and_its_recurrence(demo):
    async with workbench() as operator:
        await operator.type_ahead("M", "j", "enter")
        assert (operator.screen, operator.app.screen.current.id) == ("CatalogPage", "C-007")
        await operator.press("r")
        assert "can only be widened" in operator.reads("#choices")
        await operator.press("escape", "M", "r", "b", "ctrl+s")
        assert demo.catalog().get("C-007").status == "COVERED-class"
        assert ("C-007", "recurred") not in [each[:2] for each in operator.app.screen.rows.items]
        await operator.press("p", *"billing", "enter")
        assert operator.app.screen.stats.project == "billing"


async def test_health_with_no_catalog(site):
    site.catalog_path.unlink()
    async with workbench() as operator:
        await operator.press("M", "enter")
        assert "Nothing is fixed yet" in operator.reads("#detail")
        assert "No class needs attention" in operator.status


async def test_attaching_says_when_a_recurrence_cannot_be_told(site):
    site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(b"** OPEN", b"** COVERED-class", 1))
    site.append("see C-001 <!-- source=import file=notes.md -->")
    async with workbench() as operator:
        await operator.press("1")
        assert ["no dated measure" in each.message for each in operator.app._notifications] == [True]


async def test_words_typed_on_the_grid_change_nothing_and_a_typed_date_replaces_today(site):
    async with workbench() as operator:
        await operator.type_ahead("C", "m", *"a jolly hook", "tab", "tab", *"2026-05-01")
        form = operator.app.screen
        assert (form.grid.cell, form.values["when"]) == (("hook", "narrow"), "2026-05-01")
