import random

import pytest

from lessonloop.catalog.model import ErrorClass
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from lessonloop.core.triage.undo import undo
from support.faults import less_retired_numbers
from support.hostile import FORMS, hostile_text
from support.site import FIXTURES, git, run, run_json

NEW = ErrorClass.draft("en", title="T", statement="S.", question="Q?")
SORTINGS = [
    Sorting("trash"),
    Sorting("local", not_platform=True),
    Sorting("class", ("1", "2")),
    Sorting("class", new_class=NEW),
    Sorting("doctrine", topic="old"),
    Sorting("doctrine", ("2",), topic="new", role="caught"),
]


def edit(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


@pytest.mark.parametrize(("seed", "form"), list(enumerate(FORMS)))
def test_any_sorting_is_undone_byte_for_byte_after_a_restart(site, seed, form):
    chance, saved = random.Random(seed), FORMS[form]
    site.catalog_path.write_bytes(saved((FIXTURES / f"catalog.{('ru', 'en')[seed % 2]}.md").read_bytes()))
    for path in (site.references / "old.md", site.shop / "audit/work-incidents.md"):
        path.write_bytes(saved(b"# Kept\n\nSome\nlines.\n"))
    for _ in range(14):
        run_json("add", "--project", "shop", "-", stdin=hostile_text(chance))
    states = []
    for sorting in chance.sample(SORTINGS, len(SORTINGS)):
        states.append((less_retired_numbers(site.files()), site.open()))
        sort(site.workspace, chance.sample(site.open(), chance.randint(1, 2)), sorting)
    for state in reversed(states):
        undo(Workspace())
        assert (less_retired_numbers(site.files()), site.open()) == state
    assert git(site.references, "status", "--porcelain") == ""
    assert "nothing to undo" in run("undo").stderr


def test_hand_edits_and_later_decisions_survive(site):
    for lesson in site.append("one", "two"):
        run_json("sort", lesson.id, "class", "--class", "1")
    edit(site.catalog_path, "without complaint", "quietly")
    run_json("undo", 1)
    shown = run_json("class", "show", "1")
    assert shown["incidents"][2:] == ["shop:W-004"] and "quietly" in shown["statement"]
    assert "### W-003" not in site.read("work-incidents.md") and "### W-004" in site.read("work-incidents.md")
    assert site.texts() == ["one"]
    assert "already undone" in run("undo", 1).stderr


@pytest.mark.parametrize(
    ("old", "new"),
    [(": one", ": one, reworded"), (": one\n", ": one\n- **Cost**: a day\n"), ("### W", "#### W")],
)
def test_text_edited_since_is_not_removed(site, old, new):
    run_json("sort", site.append("one")[0].id, "class", "--class", "1")
    edit(site.shop / "audit/work-incidents.md", old, new)
    before = site.files()
    assert "edited since" in run("undo").stderr
    assert site.files() == before


def test_a_lesson_cleared_out_of_the_inbox_comes_back(site):
    (lesson,) = site.append("one <!-- 2026-01-02 -->")
    run_json("sort", lesson.id, "local")
    site.inbox_path().write_bytes(b"")
    run_json("undo")
    assert site.open() == [lesson]


def test_an_empty_file_of_the_users_is_not_deleted(site):
    (site.shop / "audit/lessons.md").touch()
    run_json("sort", site.append("one")[0].id, "local")
    run_json("undo")
    assert site.read("lessons.md") == ""


@pytest.mark.parametrize(
    "later",
    [
        ("class", "join", "C-003", "shop:W-003"),
        ("class", "move", "shop:W-003", "C-003"),
        ("class", "merge", "C-001", "C-003"),
        ("class", "measure", "C-001", "--strength", "hook", "--scope", "class", "--after", "shop:W-003"),
        ("sort", "LESSON", "doctrine", "--topic", "git"),
    ],
)
def test_a_decision_that_a_later_one_rests_on_waits_for_that_ones_undo(site, later):
    first, second = site.append("one", "as in shop:W-003")
    run_json("sort", first.id, "class", "--class", "1")
    run_json(*(second.id if word == "LESSON" else word for word in later))
    before = site.files()
    assert "lessonloop undo 2" in run("undo", 1).stderr
    assert site.files() == before
    run_json("undo", 2)
    run_json("undo", 1)
    assert "### W-003" not in site.read("work-incidents.md")


def test_a_listing_is_held_only_by_what_rests_on_that_class(site):
    for identifier in ("C-002", "C-003"):
        run_json("class", "join", identifier, "shop:W-001")
    run_json("class", "measure", "C-003", "--strength", "hook", "--scope", "class", "--after", "shop:W-001")
    assert "lessonloop undo 3" in run("undo", 2).stderr
    run_json("undo", 1)
    assert run_json("class", "show", "2")["incidents"] == ["shop:W-002"]


def test_a_class_stays_open_while_another_recurrence_stands(site):
    run_json("class", "measure", "C-001", "--strength", "hook", "--scope", "class", "--date", "2026-03-01")
    for lesson in site.append("one <!-- 2026-03-05 -->", "two <!-- 2026-03-06 -->"):
        run_json("sort", lesson.id, "class", "--class", "1")
    run_json("undo", 2)
    assert run_json("class", "show", "1")["status"] == "OPEN"
