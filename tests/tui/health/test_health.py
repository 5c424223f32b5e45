"""Health's view of the mistakes, its keys, and the form for a symptom."""

import pytest

from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.symptoms import symptoms_of
from support.history import catalog, measure, section
from support.hook import Agent
from support.observed import PAUSE, SYMPTOM, before_the_measure, watched, work
from support.operator import LARGE, SMALL, workbench
from support.site import run

sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])


@pytest.fixture
def mistakes(site):
    """One mistake of each verdict."""
    work(site, range(0, 8, 2), goes_wrong=True)
    work(site, (2, 4, 4), goes_wrong=True)
    work(site, (1, 3, 5, 7, *range(11, 24)))
    every_day = "[[symptom]]\ncall_pattern = '^ls'"
    classes = (watched(1), watched(2, 10, every_day), watched(3, 21), watched(4, None, status="OPEN"))
    catalog(site, *classes, section(5, "shop:W-005"))
    run("scan")
    return site


@pytest.fixture
def overridden(site):
    catalog(site, section(1, "shop:W-001", PAUSE))
    for number in range(5):
        agent = Agent(site.shop, f"s{number}")
        assert agent.shell("make docs").denial
        assert agent.shell("make docs").silent
    return site


def first_class(site):
    return site.workspace.catalog().get("C-001")


@sizes
def test_health_leads_with_the_answer(mistakes, picture, size):
    async def story(operator):
        await operator.press("M", "j")
        assert "1 mistake stopped, 1 goes on, 1 is too early to tell" in operator.reads("#lead")
        rows = operator.app.screen.rows.items
        assert [(each.error_class.id, each.label) for each in rows] == [
            ("C-002", "goes on"),
            ("C-001", "stopped"),
            ("C-003", "too early"),
            ("C-004", "no fix yet"),
        ]
        assert "Not once in 13 conversations" in operator.reads("#detail")

    picture(story, size)


async def test_the_other_view_and_one_client(mistakes):
    async with workbench() as operator:
        await operator.press("M", "v")
        assert operator.app.screen.rows.current[:2] == ("C-002", "occurred")
        assert "0 of 3 measured classes recurred" in operator.reads("#detail")
        await operator.press("v", "j", "enter")
        assert (operator.screen, operator.app.screen.current.id) == ("CatalogPage", "C-001")
        await operator.press("M", "c", *"codex", "enter")
        assert "no such conversation" in operator.reads("#detail")


async def test_health_scans_unasked_only_after_a_first_scan_and_one_key_files_the_recurrence(site):
    before_the_measure(site)
    async with workbench() as operator:
        await operator.press("M")
        assert not operator.app.screen.shows_mistakes
        await operator.press("s")
        assert operator.app.screen.rows.current.label == "too early"
        work(site, [12], goes_wrong=True)
        await operator.press("C", "M")
        assert operator.app.screen.rows.current.label == "goes on"
        await operator.press("I", "home")
        await operator.press("1")
        assert (operator.screen, first_class(site).status) == ("RecurrenceDialog", "OPEN")


def test_an_overridden_trigger_offers_its_three_keys(overridden, picture):
    async def story(operator):
        await operator.press("M")
        assert operator.app.screen.rows.current.reason == "overridden"

    picture(story)


@pytest.mark.parametrize(("key", "changed"), [("l", {"mode": "ask"}), ("o", {"unless_projects": ["shop"]})])
async def test_one_key_lowers_it_or_switches_it_off(overridden, key, changed):
    [before] = triggers_of(first_class(overridden))
    async with workbench() as operator:
        await operator.press("M", key)
        assert triggers_of(first_class(overridden)) == [before | changed]
        await operator.press(key)
        assert "listed as overridden" in operator.status


async def test_one_key_opens_it_to_be_narrowed(overridden):
    async with workbench() as operator:
        await operator.press("M", "n")
        assert operator.screen == "TriggerForm"
        await operator.press("end", *" -j", "ctrl+s", "ctrl+s")
        assert triggers_of(first_class(overridden))[0]["pattern"] == "make docs -j"


def test_the_year_is_asked(site, picture):
    journal = site.shop / "audit" / "work-incidents.md"
    journal.write_text("## ⚠ W-001 (19.05): The cache was trusted\n", encoding="utf-8")
    catalog(site, section(1, "shop:W-001"))

    async def story(operator):
        await operator.press("M", "y", "enter")
        assert not operator.app.screen.stats.undated
        await operator.press("u", "y")
        assert operator.screen == "YearForm"

    picture(story)


async def test_a_stronger_measure_starts_as_wide_as_the_one_that_failed(site):
    incidents = "shop:W-001 (2026-03-01), shop:W-002 (2026-04-01)"
    catalog(site, section(1, incidents, measure("2026-03-02", "rule", "class")))
    async with workbench() as operator:
        await operator.press("M", "r", "h")
        assert operator.app.screen.grid.cell == ("hook", "class")


async def to_the_symptom_form(operator):
    await operator.press("C", "e", *["tab"] * 5, "G", "enter")
    assert operator.screen == "SymptomForm"


@sizes
def test_a_symptom_is_tried_on_the_history_as_it_is_typed(site, picture, size):
    before_the_measure(site)
    catalog(site, section(1, "shop:W-001"))

    async def story(operator):
        await to_the_symptom_form(operator)
        await operator.write("No rule to make")
        assert "Seen 4 times in 4 of 8 conversations" in operator.reads("#detail")

    picture(story, size)


async def test_a_first_symptom_starts_from_the_trigger_and_can_be_saved_and_removed(site):
    before_the_measure(site)
    catalog(site, section(1, "shop:W-001", PAUSE))
    async with workbench() as operator:
        await to_the_symptom_form(operator)
        await operator.press("ctrl+s", "ctrl+s")
        assert symptoms_of(first_class(site)) == [
            {"on": "tool_failed", "tools": ["shell"], "call_pattern": "make docs"}
        ]
        await operator.press("e", *["tab"] * 5, "G", "up", "x", "ctrl+s")
        assert (symptoms_of(first_class(site)), len(triggers_of(first_class(site)))) == ([], 1)


async def test_a_faulty_symptom_is_not_taken(site):
    catalog(site, section(1, "shop:W-001", SYMPTOM))
    async with workbench() as operator:
        await to_the_symptom_form(operator)
        await operator.press("(", "ctrl+s")
        assert operator.screen == "SymptomForm"
        assert "`pattern`" in operator.reads("#detail")
