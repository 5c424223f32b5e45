import pytest

from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.starter.classes import starter_classes
from lessonloop.catalog.triggers.examples import missing_examples, try_examples
from lessonloop.catalog.validation import defects_of
from lessonloop.core.classes.editing import create_class, edit_class
from lessonloop.core.classes.starter import add_starter
from lessonloop.core.clients import known_tools
from lessonloop.core.guard.backtest.run import backtest
from lessonloop.core.store.workspace import Workspace
from support.shared import shared_file
from support.site import run, run_json


@pytest.mark.parametrize("name", starter_classes())
def test_each_class_is_sound_and_its_examples_pass(name):
    assert defects_of(starter_classes("en")[name]) == defects_of(starter_classes("ru")[name]) == []
    triggers = triggers_of(starter_classes()[name])
    assert triggers and not any(map(missing_examples, triggers))
    assert [
        trial.example.label
        for each in triggers
        for trial in try_examples(each, known_tools())
        if not trial.ok
    ] == []


def test_init_adds_them_after_the_others_as_one_decision(site):
    own = site.workspace.catalog().classes
    added = run_json("init", site.shop, "--starter")["starter"]
    assert [known.id for known in site.workspace.catalog().classes] == [known.id for known in own] + added
    assert len(added) == 12
    assert "already has" in run("init", site.shop, "--starter").stdout
    assert run("undo").exit_code == 0
    assert site.workspace.catalog().classes == own


def test_a_reworded_or_retired_one_gets_no_twin():
    workspace = Workspace()
    add_starter(workspace)
    first = workspace.catalog().classes[0]
    edit_class(workspace, first, first.edited(title="My words", status="RETIRED"))
    assert add_starter(workspace) is None


def test_a_russian_catalog_gets_them_in_russian():
    workspace = Workspace()
    create_class(workspace, starter_classes("ru")["kill-by-name"])
    assert len(add_starter(workspace).classes) == 11
    assert {known.language for known in workspace.catalog().classes} == {"ru"}


def test_they_seldom_speak_on_real_commands():
    files = [shared_file(f"samples/commands-{number}.jsonl") for number in (1, 2)]
    add_starter(Workspace())
    report = backtest(Workspace(), files=files)
    assert 0 < report.spoke < 0.2 * report.conversations
