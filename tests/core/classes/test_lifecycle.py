import pytest

from lessonloop.catalog import lifecycle
from lessonloop.catalog.document import Catalog
from lessonloop.catalog.errors import Refusal
from support.history import TRIGGER, catalog, measure, section
from support.hook import Agent
from support.site import Site, run, run_json


def shown(identifier):
    return run_json("class", "show", identifier)


def test_a_retired_class_stops_firing_and_keeps_its_number(site):
    before = site.files()
    assert Agent(site.shop).shell("python a.py --force").denial
    run_json("class", "retire", "C-002", "--reason", "The script is gone.\n## C-009 — x")
    assert Agent(site.shop).shell("python b.py --force").silent
    assert site.workspace.catalog().summary.figures("C-002") == (1, "RETIRED")
    assert "retired" in run("class", "join", "C-002", "shop:W-001").stderr
    assert run_json("class", "retire", "C-002")["commit"] is None
    run_json("class", "reopen", "C-002")
    assert site.workspace.catalog().get("C-002").value("status") == "OPEN (one script only)"
    assert Agent(site.shop).shell("python c.py --force").denial
    run_json("undo"), run_json("undo")
    assert site.files() == before


def test_a_merge_hands_everything_to_the_heir_and_is_one_undo(site):
    run_json("class", "measure", "C-002", "--strength", "hook", "--scope", "narrow", "--date", "2026-03-03")
    before, figures = site.files(), run_json("stats")
    run_json("class", "merge", "C-002", "C-003")
    merged, heir = shown("C-002"), shown("C-003")
    assert (merged["status"], merged["merged_into"]) == ("RETIRED", "C-003")
    assert heir["incidents"] == ["billing:W-002", "shop:W-002"] and heir["measures"] == merged["measures"]
    assert site.workspace.catalog().summary.figures("C-003")[0] == 2
    denial = Agent(site.shop).shell("python a.py --force").denial
    assert "C-003" in denial and "C-002" not in denial
    assert run_json("stats")["measured"] == 1
    assert "merged into C-003" in run("class", "merge", "C-001", "C-002").stderr
    run_json("undo")
    assert (
        site.files() == before
        and run_json("stats")["classes"][1]["measures"] == figures["classes"][1]["measures"]
    )


def test_a_merged_number_is_not_given_out_again(site):
    text = run("class", "show", "C-001").stdout.replace("C-001 — ", "")
    run_json("class", "merge", "C-003", "C-001")
    assert run_json("class", "new", stdin=text)["id"] == "C-004"


def test_a_merge_that_shows_a_recurrence_reopens_the_heir(site):
    catalog(
        site,
        section(1, "shop:W-001 (2026-01-01)", TRIGGER, measure("2026-01-02"), status="COVERED-narrow"),
        section(2, "shop:W-001, shop:W-002 (2026-02-01, again), shop:W-003 (caught)", TRIGGER),
    )
    assert run_json("class", "merge", "2", "1")["status"] == "OPEN"
    heir = site.workspace.catalog().get("C-001")
    assert heir.value("manifestations").endswith("shop:W-002 (2026-02-01, again), shop:W-003 (caught)")
    assert len(heir.machine()["trigger"]) == 1


def test_a_russian_catalog_is_written_in_russian(tmp_path):
    site = Site(tmp_path, "catalog.ru.md")
    run_json("class", "merge", "C-002", "C-001")
    assert "объединён с C-001" in site.workspace.catalog().get("C-002").value("status")
    run_json("class", "reopen", "C-002")
    assert "объединён" not in site.catalog_path.read_text("utf-8")


def test_a_moved_incident_takes_its_remark_and_its_recurrence_along(site):
    catalog(
        site,
        section(
            1, "shop:W-001 (2026-01-01), shop:P-001+W-002 (2026-02-01, an empty file)", measure("2026-01-02")
        ),
        section(2, "None yet.", measure("2026-01-15", "hook", "class"), status="COVERED-class"),
    )
    before = site.files()
    assert run_json("class", "move", "shop:W-002", "C-002")["recurrences"][0]["reopened"]
    first, second = site.workspace.catalog().classes
    assert (first.value("manifestations"), first.status) == ("shop:W-001 (2026-01-01)", "COVERED-narrow")
    assert (second.value("manifestations"), second.status) == (
        "shop:P-001+W-002 (2026-02-01, an empty file)",
        "OPEN",
    )
    run_json("undo")
    assert site.files() == before


def test_moving_the_only_incident_leaves_an_honest_blank(site):
    run_json("class", "move", "billing:W-002", "C-001")
    current = site.workspace.catalog()
    assert current.get("C-003").value("manifestations") == "None yet."
    assert [current.summary.figures(each)[0] for each in ("C-001", "C-003")] == [3, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("merge", "C-001", "1"), "two different classes"),
        (("merge", "C-001", "C-009"), "no class C-009"),
        (("move", "shop:W-099", "C-001"), "No class in use lists"),
        (("move", "W-001", "C-002"), "not an incident key"),
        (("move", "shop:W-001", "C-003"), "--from"),
        (("move", "shop:W-002", "C-001", "--from", "C-003"), "does not list"),
    ],
)
def test_refusals_change_nothing(site, arguments, cause):
    run_json("class", "join", "C-002", "shop:W-001")
    before, result = site.files(), run("class", *arguments)
    assert result.exit_code == 1 and cause in result.stderr
    assert site.files() == before


@pytest.mark.parametrize(
    "field",
    [
        "`a:W-001` (2026-01-01), `a:W-002` (x), `a:W-003`.",
        "**a:W-001** (2026-01-01); **a:W-002**",
        "\n- a:W-001 on 2026-01-01\n- a:W-002 (never closed",
        "a:W-001 (2026-01-01). Counterexample: a:W-002 (it held)",
    ],
)
def test_entries_of_untidy_fields_keep_their_meaning_when_moved(field):
    source, target = Catalog("\n".join([section(1, field), section(2, "None yet.")])).classes
    for entry in source.manifestations:
        (moved,) = lifecycle.receiving(target, source, [entry]).manifestations
        assert (moved.keys, moved.role, moved.date) == (entry.keys, entry.role, entry.date)
        left = lifecycle.releasing(source, [entry])
        assert len(left.manifestations) == len(source.manifestations) - 1
        assert all(left.value("manifestations").count(mark) % 2 == 0 for mark in ("`", "**"))
        assert ", ," not in left.value("manifestations")


def test_an_entry_that_holds_another_is_not_torn_out():
    (source,) = Catalog(section(1, "a:W-001 (at first; a:W-002 followed)")).classes
    with pytest.raises(Refusal, match="part of a sentence"):
        lifecycle.releasing(source, [source.manifestations[0]])
