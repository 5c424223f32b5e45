"""Arming is a measure, and an incident is placed before or after one only on evidence."""

from datetime import UTC, date, datetime

import pytest
import time_machine

from lessonloop.catalog.measures import Measure, measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.editing import adding_trigger, replacing_trigger
from lessonloop.catalog.validation import defects_of
from lessonloop.core.classes.editing import create_class, edit_class
from lessonloop.core.guard.arming.answers import accept_triggers
from lessonloop.core.store.journals import read_entries
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from support.history import catalog, measure, section
from support.site import run, run_json

TODAY = date(2026, 6, 15)
PAUSE = {"on": "before_tool", "tools": ["shell"], "pattern": "--force", "mode": "pause"}
DRAFT = ErrorClass.draft("en", title="Forced", statement="It is forced.", question="Is it safe?")
FIRST = "shop:W-001 (2026-03-01)"


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2026, 6, 15, 12, tzinfo=UTC), tick=False):
        yield


def first_class(site):
    return site.workspace.catalog().get("C-001")


def attach(site, text="it broke again"):
    [lesson] = site.append(text)
    return run_json("sort", lesson.id, "class", "--class", "C-001")


def test_accepting_a_trigger_records_a_measure_that_undo_takes_back(site):
    catalog(site, section(1, FIRST, signature="A forced push."))
    before = site.catalog_path.read_bytes()
    accept_triggers(site.workspace, first_class(site), [PAUSE])
    assert measures_of(first_class(site)) == [Measure("hook", "class", TODAY)]
    assert first_class(site).status == "COVERED-class"
    run("undo")
    assert site.catalog_path.read_bytes() == before


def test_founding_a_class_with_a_trigger_records_one_and_its_lesson_is_no_recurrence(site):
    catalog(site)
    confined = adding_trigger(DRAFT, PAUSE | {"projects": ["shop"]})
    decision = sort(site.workspace, site.append("a push was forced"), Sorting("class", new_class=confined))
    assert measures_of(first_class(site)) == [Measure("hook", "narrow", TODAY)]
    assert (first_class(site).status, decision.remarks) == ("COVERED-narrow", [])
    assert "trigger" in first_class(site).value("measure")


def test_only_a_new_trigger_is_a_new_measure(site):
    catalog(site)
    create_class(site.workspace, DRAFT)
    assert measures_of(first_class(site)) == []
    edit_class(site.workspace, first_class(site), adding_trigger(first_class(site), PAUSE))
    with time_machine.travel(datetime(2026, 6, 20, 12, tzinfo=UTC)):
        armed = first_class(site)
        edit_class(site.workspace, armed, replacing_trigger(armed, 0, PAUSE | {"pattern": "push --force"}))
    assert triggers_of(first_class(site))[0]["pattern"] == "push --force"
    assert measures_of(first_class(site)) == [Measure("hook", "class", TODAY)]


def test_starter_classes_count_as_no_measures_that_held(site):
    catalog(site)
    run("init", site.shop, "--starter")
    stats = run_json("stats")
    assert stats["classes"] and stats["measured"] == 0


def test_the_words_of_a_measure_are_added_to_the_owners(site):
    written = "Pinned the version.\n- in the worker\n- in the scheduler"
    catalog(site, section(1, FIRST).replace("Some.", written))
    run("class", "measure", "C-001", "--strength", "hook", "--scope", "class", "--text", "Added a check.")
    assert first_class(site).value("measure") == f"{written}\n2026-06-15: Added a check."


@pytest.mark.parametrize(
    "tables", [[], [measure("")], [measure("shop:W-002")]], ids=["prose", "table", "after"]
)
def test_a_new_incident_after_an_undated_measure_is_a_recurrence(site, tables):
    catalog(site, section(1, f"{FIRST}, shop:W-002", *tables, status="COVERED-narrow"))
    before = site.catalog_path.read_bytes()
    attach(site)
    assert (first_class(site).status, defects_of(first_class(site))) == ("OPEN", [])
    stats = run_json("stats")
    assert (stats["recurred"], stats["classes"][0]["recurrence_keys"]) == (1, ["shop:W-003"])
    assert stats["mtbr_days"] is None
    run("class", "measure", "C-001", "--strength", "elimination", "--scope", "class")
    assert first_class(site).status == "COVERED-class"
    assert not [each for each in run_json("stats")["attention"] if each["reason"] == "recurred"]
    run("undo")
    run("undo")
    assert site.catalog_path.read_text().startswith(before.decode())


@pytest.mark.parametrize("stamp", ["2026-02-01 source=agent", "2026-05-01 source=import file=notes.md"])
def test_an_old_incident_may_be_older_than_an_undated_measure(site, stamp):
    catalog(site, section(1, FIRST, measure(""), status="COVERED-narrow"))
    attach(site, f"it broke once <!-- {stamp} -->")
    assert first_class(site).status == "COVERED-narrow"


def test_a_remark_in_the_summary_stays_with_the_count_that_it_was_about(site):
    table = "## Итог\n\n| Класс | Проявлений | Статус |\n|---|---|---|\n| C-001 | 2 (в один день) | OPEN |\n"
    catalog(site, section(1, f"{FIRST}, shop:W-002"), table)
    attach(site)
    attach(site, "and once more")
    assert "| 4 (было 2: в один день) |" in site.catalog_path.read_text(encoding="utf-8")
    run("undo")
    run("undo")
    assert "| 2 (в один день) |" in site.catalog_path.read_text(encoding="utf-8")


def test_the_year_is_asked_once_and_kept(site):
    entries = (
        "## ⚠ W-001 (28.12): first\n\n## W-002 — second\n\n**Date:** 3 Feb\n\n## ⚠ W-003 (19.05): third\n"
    )
    journal = site.shop / "audit" / "work-incidents.md"
    journal.write_text(entries, encoding="utf-8")
    catalog(site, section(1, "shop:W-001, shop:W-002, shop:W-003", measure("2026-01-10")))
    assert "`lessonloop class year YEAR --project shop`" in run("stats").stderr
    assert run("class", "year", "2031", "--project", "shop").exit_code == 1
    assert run("class", "year", "2026", "--project", "shop").exit_code == 0
    with journal.open("a", encoding="utf-8") as file:
        file.write("\n## W-004 (01.06): fourth\n")
    days = [str(each.date) for each in read_entries(site.workspace.project("shop")).entries]
    assert days == ["2025-12-28", "2026-02-03", "2026-05-19", "2026-06-01"]
    assert run_json("stats")["classes"][0]["recurrence_keys"] == ["shop:W-002", "shop:W-003"]
    assert "no year" not in run("stats").stderr


@pytest.mark.parametrize(
    ("inbox", "listed", "status"),
    [
        ("## 2026-03-04\n\n### Builds\n\n- [ ] it broke\n", "shop:W-002 (2026-03-04)", "COVERED-narrow"),
        ("## 4 March 2026\r\n- [ ] it broke\r\n", "shop:W-002 (2026-03-04)", "COVERED-narrow"),
        ("## 2026-03-04\n\n## Later\n\n- [ ] it broke\n", "shop:W-002 (2026-06-15)", "OPEN"),
        (
            "## 2026-03-04\n\n- [ ] it broke <!-- source=import file=a.md -->\n",
            "shop:W-002",
            "COVERED-narrow",
        ),
    ],
    ids=["dated heading", "other spelling", "left behind", "imported"],
)
def test_a_lesson_is_not_dated_by_the_day_of_sorting(site, inbox, listed, status):
    catalog(site, section(1, FIRST, measure("2026-04-01"), status="COVERED-narrow"))
    site.inbox_path().write_bytes(inbox.encode())
    run("sort", site.open()[0].id, "class", "--class", "C-001")
    assert first_class(site).value("manifestations") == f"{FIRST}, {listed}"
    assert first_class(site).status == status
