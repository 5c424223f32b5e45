from datetime import UTC, datetime

import pytest
import time_machine

from support.estate import build_estate
from support.history import TRIGGER, catalog, journal, measure, section
from support.hook import Agent
from support.site import run, run_json


def on(day):
    return time_machine.travel(datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=UTC), tick=False)


def by_id(stats, *names):
    return {each["id"]: tuple(each[name] for name in names) for each in stats["classes"]}


@pytest.fixture
def history(site):
    """Worked out on paper; the comments give the gaps in days."""
    billing = site.project("billing")
    journal(
        site.shop,
        {
            "W-001": "2026-01-05",
            "W-002": "20.01.2026",
            "W-003": "2026-02-19",
            "W-004": "20.08",
            "W-005": "2026-03-01",
            "W-006": "2026-03-01",
            "W-007": "2026-03-12",
            "W-008": "",
        },
    )
    journal(site.shop, {"P-001": "2026-03-11"}, "project-incidents.md")
    journal(billing, {"W-001": "2026-04-01"})
    journal(billing, {"W-001": "2026-05-01"}, "old-work-incidents.md")
    catalog(
        site,
        # Measure 01-10, then 01-20 (10) and 02-19 (30). The journal overrules the date beside W-002.
        section(
            1,
            "shop:W-001, shop:W-002 (2026-01-02), shop:W-003, shop:W-004",
            measure("2026-01-10", "note"),
            measure("2026-02-20", "hook", "class"),
        ),
        # Measure 03-01. W-006 is of the same day. One event in two journals, on 03-11 (10).
        section(
            2, "shop:W-005, shop:W-006, shop:P-001+W-007, shop:W-007", measure("shop:W-005", "elimination")
        ),
        section(
            3,
            "shop:W-001, shop:W-020 (2026-05-01, caught), shop:W-021 (2026-05-02, note)",
            measure("2026-02-01", "hook", "class"),
            status="COVERED-class",
        ),
        # Not measured: the measure follows an undated incident.
        section(4, "shop:W-008, shop:W-003", measure("shop:W-008")),
        section(5, "shop:W-003, billing:W-001"),
        # Retired, and still counted. Its project has no journal here. Measure 01-01, then 01-31 (30).
        section(6, "gone:W-001 (2026-01-31), gone:W-002 (31.01)", measure("2026-01-01"), status="RETIRED"),
    )
    return site


def test_a_history_worked_out_on_paper(history):
    stats = run_json("stats")
    assert (stats["measured"], stats["recurred"], stats["recurrence_rate"]) == (4, 3, 0.75)
    assert by_id(stats, "recurrences", "mtbr_days", "undated") == {
        "C-001": (2, 20, 1),
        "C-002": (1, 10, 0),
        "C-003": (0, None, 0),
        "C-004": (0, None, 1),
        "C-005": (0, None, 1),
        "C-006": (1, 30, 1),
    }
    assert (stats["mtbr_days"], stats["undated"], stats["unplaced"]) == (20, 4, ["C-004"])
    grid = {
        (c["strength"], c["scope"]): (c["recurred"], c["measured"]) for c in stats["grid"] if c["measured"]
    }
    assert grid == {
        ("note", "narrow"): (1, 1),
        ("hook", "narrow"): (1, 1),
        ("hook", "class"): (0, 2),
        ("elimination", "narrow"): (1, 1),
    }
    assert stats["by_strength"]["hook"]["recurrence_rate"] == pytest.approx(1 / 3)
    assert stats["by_strength"]["rule"]["recurrence_rate"] is None
    assert [stats["by_scope"][scope]["recurrence_rate"] for scope in ("narrow", "class")] == [1, 0]
    assert [(each["id"], each["reason"]) for each in stats["attention"]] == [("C-002", "recurred")]


def test_a_key_that_fits_two_entries_is_reported(history):
    (found,) = run_json("stats")["ambiguous"]
    assert found["key"] == "billing:W-001" and len(found["entries"]) == 2
    result = run("stats")
    assert "3 of 4 measured classes recurred (75%)" in result.stdout
    assert "billing:W-001 fits 2 journal entries" in result.stderr
    assert "Undated, and so left out: shop:W-004" in result.stderr


def test_one_project_counts_only_its_incidents(history):
    assert by_id(run_json("stats", "--project", "billing"), "incidents") == {"C-005": (1,)}
    stats = run_json("stats", "--project", "SHOP")
    assert (stats["measured"], stats["recurred"]) == (3, 2)


def test_an_unreadable_journal_is_named_and_the_rest_is_counted(history):
    (history.root / "billing/audit/work-incidents.md").write_bytes("### W-001 — Сбой".encode("cp1251"))
    stats = run_json("stats")
    assert stats["recurred"] == 3 and "work-incidents.md" in stats["problems"][0]


def test_an_entry_headed_with_two_numbers_is_one_event(site):
    journal(site.shop, {"P-001+W-002": "2026-02-01"})
    catalog(site, section(1, "shop:P-001, shop:W-002", measure("2026-01-01")))
    assert by_id(run_json("stats"), "recurrences", "mtbr_days") == {"C-001": (1, 31)}


def test_with_nothing_to_count_rates_are_null(home):
    stats = run_json("stats")
    assert (stats["measured"], stats["recurred"], stats["recurrence_rate"], stats["classes"]) == (
        0,
        0,
        None,
        [],
    )
    assert not home.exists()


def test_a_generated_estate_agrees_with_its_own_record(tmp_path):
    estate = build_estate(tmp_path, 3, 12, 200)
    expected = {}
    for identifier, keys in estate.members.items():
        days, start = [estate.dates[key] for key in keys], estate.measured.get(identifier)
        later = [day for day in days if day and start and day > start]
        mtbr = (max(later) - start).days / len(later) if later else None
        expected[identifier] = (len(later), mtbr, days.count(None))
    assert by_id(run_json("stats"), "recurrences", "mtbr_days", "undated") == expected


def test_delay_to_the_shared_layer(site):
    catalog(site, section(1, "shop:W-001 (2026-03-01), shop:W-002 (2026-03-01)"))
    (site.references / "git.md").write_text("## 2026-03-10 — A rule\n\n**Source.** shop:W-001\n", "utf-8")
    for day, captured in (("2026-04-03", "2026-04-01"), ("2026-04-05", "2026-04-04")):
        with on(day):
            (lesson,) = site.append(f"it broke on {day} <!-- {captured} source=agent -->")
            run_json("sort", lesson.id, "class", "--class", "C-001")
    assert run_json("stats")["delay"] == {"mean_days": 4, "median_days": 2, "known": 3, "unknown": 1}


def reasons():
    return [(each["id"], each["reason"]) for each in run_json("stats")["attention"]]


def test_firing_rates_and_what_needs_attention(site):
    quiet = TRIGGER.replace("force", "purge")
    catalog(
        site,
        section(1, "shop:W-001", TRIGGER),
        section(2, "shop:W-002", quiet),
        section(3, "shop:W-003", signature="A risky call."),
        section(4, "shop:W-004", signature="A risky call.", status="RETIRED"),
    )
    agent = Agent(site.shop)
    with on("2026-03-01"):
        for number in range(20):
            agent.shell(f"python job{number}.py" + " --force" * (number < 5))
        assert by_id(run_json("stats"), "fired", "firing_rate")["C-001"] == (5, 0.25)
        unverified = [("C-001", "unverified"), ("C-002", "unverified")]
        assert reasons() == [("C-001", "noisy"), ("C-003", "unarmed"), *unverified]
    with on("2026-04-20"):
        agent.shell("python late.py --force")
    with on("2026-05-25"):
        assert by_id(run_json("stats"), "fired", "firing_rate", "last_fired")["C-001"] == (
            0,
            None,
            "2026-04-20",
        )
        assert reasons() == [("C-003", "unarmed"), *unverified, ("C-002", "silent")]
