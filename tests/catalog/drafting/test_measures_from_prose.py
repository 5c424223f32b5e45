import pytest

from lessonloop.catalog.drafting.measures import draft_measures
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.guard.arming.wording import measure_in_words


def drafted(measure, manifestations="shop:W-001, shop:W-002"):
    return draft_measures(ErrorClass.draft("en", title="A", measure=measure, manifestations=manifestations))


# fmt: off
@pytest.mark.parametrize(("prose", "expected"), [
    ("None yet.", []),
    ("Нет. Кандидат на правило.", []),
    ("A rule in the shared instructions, since 3 March 2026.", ["rule, class, 2026-03-03"]),
    ("After shop:W-002 reindex.py no longer drops aliases.", ["elimination, narrow, after shop:W-002"]),
    ("A rule, but there is no hook. It recurred on 2026-05-01 (shop:W-002).", ["rule, narrow, undated"]),
    ("A checklist, see `PLAN-2026-01-05.md` and other:W-009.", ["rule, narrow, undated"]),
    ("A journal entry. A hook is planned for 2026-09-01.", ["note, narrow, undated"]),
    ("The hook `guard.py` stops it in all projects.", ["hook, class, undated, your hook guard.py"]),
    ("A rule: run `check.py` first.", ["rule, narrow, undated"]),
    ("Правило от 05.02.2026 — КЛАССОВОЕ, привода нет.", ["rule, class, 2026-02-05"]),
    ("Правило для всех проектов. По shop:W-001 заведён хук `hooks\\gate.ps1`, только в одном проекте.",
     ["rule, class, undated", "hook, narrow, after shop:W-001, your hook hooks\\gate.ps1"]),
])
def test_readings(prose, expected):
    assert list(map(measure_in_words, drafted(prose).measures)) == expected
# fmt: on


def test_a_date_with_no_year_is_no_date():
    draft = drafted("Правило принято 21.08.")
    assert draft.measures[0].date is None and draft.notes == ["21.08 has no year, so it is no date."]


def test_a_first_incident_earns_no_rule():
    draft = drafted("A rule in the instructions.", "shop:W-001")
    assert draft.measures[0].strength == "note" and "second incident" in draft.notes[0]
