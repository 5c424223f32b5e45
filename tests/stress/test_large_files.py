"""Sizes at which a reader that takes quadratic time would not finish."""

from pathlib import Path

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.capture.importing.memory import read_index
from lessonloop.core.capture.importing.reading import Reading
from lessonloop.core.spread.doctrine.rules import Place, rules_in
from support.site import run_json

RUN = 300_000


def test_hundreds_of_classes_and_thousands_of_lessons_and_entries(site):
    model = site.workspace.catalog().get("C-001")
    catalog = "\n\n".join(model.numbered(f"C-{number:03}").source for number in range(1, 221))
    site.catalog_path.write_text(catalog, "utf-8")
    journal = "".join(f"### W-{number:03} — fault\n- **Date**: 2026-03-14\n\n" for number in range(1, 2001))
    (site.shop / "audit/work-incidents.md").write_text(journal, "utf-8")
    last = site.append(*(f"price {number} was wrong" for number in range(3000)))[-1]
    assert run_json("sort", last.id, "class", "--class", "C-220")["key"] == "shop:W-2001"
    assert run_json("class", "list")[-1]["incidents"][-1] == "shop:W-2001"
    run_json("undo")
    assert site.catalog_path.read_text("utf-8") == catalog and len(site.open()) == 3000


def test_a_run_of_asterisks_in_the_summary():
    table = f"## Summary\n\n| Class | Status |\n|-|-|\n| C-001 | {'*' * RUN} "
    catalog = Catalog(f"## C-001 — T\n\n**Status.** OPEN\n\n{table}was OPEN |")
    assert catalog.replacing(catalog.get("1").edited(status="RETIRED")).text.endswith("was RETIRED |")


def test_a_chain_of_joined_keys_is_one_event():
    keys = ", ".join(f"shop:W-{number}+W-{number + 1}" for number in range(1, 20_000))
    (event,) = ErrorClass(f"## C-001 — T\n\n**Manifestations.** {keys}").incidents
    assert [key.number for key in event.keys] == list(range(1, 20_001))


def test_a_run_of_open_comments_in_a_rule():
    (rule,) = rules_in(Place("git"), f"## T\n\n**Projects.** shop, {'<!--' * RUN}")
    assert rule.projects == ["shop"]


def test_blank_lines_in_an_index():
    reading = read_index(Reading(Path("MEMORY.md")), "\n" * 99_000 + "## Lessons\n- Quote every path.\n")
    assert [each.text for each in reading.lessons] == ["Quote every path."]
