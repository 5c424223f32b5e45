"""What two homes did unaware of each other, and what `sync` and `undo` make of it."""

import json
import re
from datetime import date, timedelta
from itertools import pairwise

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.keys import parse_key
from lessonloop.catalog.lifecycle import merged_away
from lessonloop.catalog.measures import Measure, measures_of
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.triggers.editing import adding_trigger
from lessonloop.core.classes.editing import create_class, edit_class
from lessonloop.core.classes.lifecycle import merge_classes, move_incident, retire_class
from lessonloop.core.classes.measures import Recording, record_measure
from lessonloop.core.dispatch.dispatcher import dispatch
from lessonloop.core.doctor.classes import catalog_diagnoses
from lessonloop.core.health.stats import read_stats
from lessonloop.core.spread.sync.run import sync
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.open_lessons import add_lesson, open_lessons
from lessonloop.core.store.projects import register
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from lessonloop.core.triage.undo import undo
from support.site import git, run, run_json
from support.team import decide, team

HOOK = Recording(Measure("hook", "class", date.today() - timedelta(5)))


def draft(title):
    return ErrorClass.draft("en", title=title, statement=f"{title}.", question=f"{title}?")


def keys(workspace, identifier):
    return [str(each.key) for each in workspace.catalog().get(identifier).manifestations]


def published(bare):
    return git(bare, "ls-tree", "-r", "--name-only", "main").split()


def sort_in_shop(workspace, text, identifier):
    lesson = add_lesson(workspace, workspace.project("shop"), text)
    return sort(workspace, [lesson], Sorting("class", (identifier,)))


def team_with_two_shops(site):
    ours, mate, _ = team(site)
    (site.root / "their-shop").mkdir()
    register(mate, site.root / "their-shop", "shop")
    return ours, mate


def test_untracked_files_are_named_and_left_out_until_they_are_added(site):
    _, _, bare = team(site)
    for name, text in {".gitignore": "private-*.md", "private-pay.md": "Pay", "draft.md": "Draft"}.items():
        (site.references / name).write_text(text, encoding="utf-8")
    said = run("sync", "--push-all").stdout
    assert published(bare) == ["error-classes.md"]
    assert "draft.md" in said and "git add" in said and "private" not in said
    git(site.references, "add", "draft.md")
    assert run_json("sync")["left_out"] == []
    assert published(bare) == ["draft.md", "error-classes.md"]


def test_an_ignored_topic_is_neither_added_by_a_decision_nor_overwritten_by_a_pull(site):
    ours, mate, bare = team(site)
    (site.references / ".gitignore").write_text("pay.md", encoding="utf-8")
    (site.references / "pay.md").write_text("# pay\n\nMine.\n", encoding="utf-8")
    decision = decide(ours, "ours", "doctrine", topic="pay", classes=("C-001",))
    assert "pay.md" in decision.commit_note and not decision.is_pending
    assert (sync(ours).pushed, published(bare)) == (1, ["error-classes.md"])
    decide(mate, "theirs", "doctrine", topic="pay")
    sync(mate)
    assert "pay.md" in run("sync").stderr
    assert "Mine." in (site.references / "pay.md").read_text(encoding="utf-8")


def test_decisions_follow_a_renumbered_class(site):
    ours, mate, _ = team(site)
    for workspace, title in ((mate, "A stale cache"), (ours, "A lost update")):
        create_class(workspace, draft(title))
        decide(workspace, title, "doctrine", topic="locks", classes=("C-004",))
        record_measure(workspace, "C-004", HOOK)
    sync(mate)
    sync(ours, renumber=True)
    history = run_json("history")
    assert [each["classes"] for each in history] == [["C-005"]] * 3
    assert history[0]["summary"] == "new class C-005"
    undo(ours)
    assert measures_of(ours.catalog().get("C-005")) == []
    for _ in range(2):
        undo(Workspace())
    assert ours.catalog().classes == mate.catalog().classes
    assert decide(ours, "later", classes=("C-004",)).classes == ["C-004"]


def test_firings_follow_a_renumbered_class(site):
    ours, mate, _ = team(site)
    create_class(mate, draft("A stale cache"))
    trigger = {"on": "before_tool", "pattern": "dropdb", "mode": "pause"}
    create_class(ours, adding_trigger(draft("A lost update"), trigger))
    call = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(site.shop), "tool_name": "Bash"}
    dispatch(places_of(ours), json.dumps(call | {"tool_input": {"command": "dropdb x"}}).encode())
    sync(mate)
    sync(ours, renumber=True)
    activity = read_stats(ours).activity
    assert (activity.fired("C-004"), activity.fired("C-005")) == (0, 1)


@pytest.mark.parametrize(
    "act", [lambda home: record_measure(home, "C-001", HOOK), lambda home: create_class(home, draft("Same"))]
)
def test_a_change_that_both_made_is_not_undone_by_either(site, act):
    ours, mate, _ = team(site)
    act(mate)
    git(ours.references, "commit", "--allow-empty", "-m", "Set the histories apart\n\nLessonloop: test")
    act(ours)
    for workspace in (mate, ours, mate):
        sync(workspace)
    for workspace in (ours, mate):
        with pytest.raises(Refusal, match="teammate"):
            undo(workspace, 1)


@pytest.mark.parametrize("their_class", ["C-001", "C-003"])
def test_a_key_that_both_gave_out_is_reported_and_undo_keeps_their_entry(site, their_class):
    ours, mate = team_with_two_shops(site)
    sort_in_shop(mate, "theirs", their_class)
    sort_in_shop(ours, "ours", "C-001")
    sync(mate)
    said = run("sync").stdout
    assert "shop:W-003" in said and "lessonloop undo 1" in said
    assert "shop:W-003" not in run("sync").stdout
    undo(ours)
    assert "### W-003" not in site.read("work-incidents.md")
    assert ours.catalog() == mate.catalog()
    sort(ours, open_lessons(ours).lessons, Sorting("class", ("C-001",)))
    sync(ours)
    sync(mate)
    assert "shop:W-003" in keys(mate, their_class) and keys(mate, "C-001")[-1] == "shop:W-004"


def test_the_side_that_published_first_hears_of_the_key_and_keeps_the_entry_too(site):
    ours, mate = team_with_two_shops(site)
    for workspace, text in ((mate, "theirs"), (ours, "ours")):
        sort_in_shop(workspace, text, "C-001")
    sync(mate)
    sync(ours)
    assert sync(mate).shared_keys == ["shop:W-003"]
    undo(mate)
    assert "shop:W-003" in keys(mate, "C-001")


@pytest.mark.parametrize("merger_is_first", [True, False])
def test_what_joined_a_class_that_the_other_side_merged_goes_to_the_heir(site, merger_is_first):
    ours, mate, _ = team(site)
    merge_classes(mate, "C-001", "C-003")
    move_incident(mate, parse_key("shop:W-001"), "C-002")
    opened = ours.catalog().get("C-001")
    edit_class(ours, opened, adding_trigger(opened, {"on": "stop", "pattern": "done"}))
    decide(ours, "ours", classes=("C-001",))
    first, second = (mate, ours) if merger_is_first else (ours, mate)
    sync(first)
    said = " ".join(sync(second).remarks)
    sync(first)
    assert "shop:W-003" in said and "C-003" in said
    assert keys(first, "C-003") == ["billing:W-002", "billing:W-004", "shop:W-003"]
    assert len(triggers_of(first.catalog().get("C-003"))) == 1
    assert not [each for each in catalog_diagnoses(first) if "merged" in each.problem]


def test_doctor_names_an_incident_that_only_a_merged_class_lists(site):
    merge_classes(site.workspace, "C-001", "C-003")
    text = site.catalog_path.read_text(encoding="utf-8")
    site.catalog_path.write_text(text.replace("shop:W-001", "shop:W-009, shop:W-001", 1), encoding="utf-8")
    (found,) = [each for each in catalog_diagnoses(site.workspace) if "merged" in each.problem]
    assert "shop:W-009" in found.problem and "class join C-003 shop:W-009" in found.fix


def follow(advice):
    commands = re.findall(r"`lessonloop (class [^`]+)`", advice)
    for command in commands:
        run_json(*command.split())
    return commands


def about_merges(workspace):
    return [each for each in catalog_diagnoses(workspace) if "merged" in each.problem]


def test_doctors_advice_counts_several_incidents_in_the_last_heir(site):
    merge_classes(site.workspace, "C-001", "C-003")
    merge_classes(site.workspace, "C-003", "C-002")
    text = site.catalog_path.read_text("utf-8").replace("shop:W-001", "shop:W-008, shop:W-009, shop:W-001", 1)
    site.catalog_path.write_text(text, "utf-8")
    assert follow(about_merges(site.workspace)[0].fix) == ["class join C-002 shop:W-008 shop:W-009"]
    assert about_merges(site.workspace) == []


@pytest.mark.parametrize("way_out", ["reopen", "undo"])
@pytest.mark.parametrize("circle", [("C-001", "C-003"), ("C-001", "C-002", "C-003")])
def test_merges_that_close_a_circle_stop_at_a_conflict_with_a_way_out(site, circle, way_out):
    ours, mate, _ = team(site)
    for pair in pairwise(circle):
        merge_classes(mate, *pair)
    key = decide(ours, "ours", classes=("C-003",)).keys[0]
    merge_classes(ours, "C-003", "C-001")
    sync(mate)
    before = site.catalog_path.read_bytes()
    with pytest.raises(Refusal, match=" into ".join(["C-003", *circle])) as refused:
        sync(ours)
    assert site.catalog_path.read_bytes() == before and sync(mate).pulled == 0
    assert follow(str(refused.value)) if way_out == "reopen" else run_json("undo")
    sync(ours), sync(mate)
    assert mate.catalog().text == ours.catalog().text and not mate.catalog().get("C-003").heir
    assert {key, "shop:W-001"} <= set(keys(mate, "C-003")) and about_merges(mate) == []


def test_a_circle_that_is_there_already_syncs_and_doctors_advice_mends_it(site):
    ours, mate, _ = team(site)
    catalog = ours.catalog()
    for source, heir in pairwise(["C-001", "C-003", "C-001"]):
        catalog = catalog.replacing(merged_away(catalog.get(source), date.today(), heir))
    site.catalog_path.write_text(catalog.text, "utf-8")
    decide(mate, "theirs", classes=("C-002",))
    sync(mate), sync(ours)
    (found,) = about_merges(ours)
    assert follow(found.fix) == ["class reopen C-001", "class reopen C-003"] and about_merges(ours) == []


def test_a_merge_into_a_class_that_a_teammate_retired_is_reported(site):
    ours, mate, _ = team(site)
    retire_class(mate, "C-003")
    merge_classes(ours, "C-001", "C-003")
    sync(mate)
    assert "class reopen C-001" in " ".join(sync(ours).remarks)


def test_an_undo_is_not_lost_when_a_later_one_takes_its_key_from_an_heir(site):
    ours, mate, _ = team(site)
    key = decide(ours, "ours", classes=("C-001",)).keys[0]
    sync(ours), sync(mate)
    merge_classes(mate, "C-001", "C-003")
    sync(mate), sync(ours)
    for command in (("class", "move", key, "C-002"), ("undo",), ("undo",)):
        run_json(*command)
    assert "no longer show" not in run("doctor").stdout


@pytest.mark.parametrize("measure_is_first", [True, False])
def test_an_incident_later_than_the_other_sides_measure_reopens_the_class(site, measure_is_first):
    ours, mate, _ = team(site)
    record_measure(mate, "C-001", HOOK)
    decide(ours, "ours", classes=("C-001",))
    first, second = (mate, ours) if measure_is_first else (ours, mate)
    sync(first)
    assert "C-001 is reopened" in " ".join(sync(second).remarks)
    sync(first)
    assert first.catalog().get("C-001").status == "OPEN"
    assert first.catalog().summary.figures("C-001") == (3, "OPEN")


def test_a_status_set_in_spite_of_a_recurrence_survives_a_merge(site):
    ours, mate, _ = team(site)
    record_measure(mate, "C-001", HOOK)
    decide(mate, "theirs", classes=("C-001",))
    opened = mate.catalog().get("C-001")
    edit_class(mate, opened, opened.edited(status="COVERED-class"))
    decide(ours, "ours", classes=("C-001",), role="note")
    sync(mate)
    assert (sync(ours).remarks, ours.catalog().get("C-001").status) == ([], "COVERED-class")
