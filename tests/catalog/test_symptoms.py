"""`[[symptom]]` tables: what is valid, and that editing and merging keep them."""

import pytest

from lessonloop.catalog.document import Catalog
from lessonloop.catalog.lifecycle import inheriting
from lessonloop.catalog.measures import Measure, measures_of, with_measure
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import triggers_of
from lessonloop.catalog.reconcile import merge_catalogs
from lessonloop.catalog.symptoms import symptom_id, symptoms_of, try_symptom, with_symptoms
from lessonloop.catalog.triggers.editing import adding_trigger, removing_trigger, replacing_trigger
from lessonloop.catalog.triggers.registry import compile_class
from lessonloop.catalog.validation import defects_of
from lessonloop.core.clients import known_tools

SYMPTOM = {"tools": ["shell"], "call_pattern": r"make\s+docs", "pattern": "No rule to make target"}
OTHER = {"on": "prompt", "pattern": "wrong target"}
TRIGGER = {"on": "before_tool", "tools": ["shell"], "pattern": "make docs", "mode": "pause"}
PLAIN = ErrorClass.draft("en", title="A task that is gone", statement="It is.", question="Is it there?")
ARMED = adding_trigger(PLAIN, TRIGGER).numbered("C-001")


def messages(error_class):
    return [defect.message for defect in defects_of(error_class)]


@pytest.mark.parametrize(
    "symptom",
    [
        SYMPTOM,
        OTHER,
        {"on": "refused", "call_pattern": "git push"},
        {"call_pattern": "git commit", "unless_ran": "make lint", "within": "turn"},
    ],
)
def test_a_symptom_takes_the_conditions_of_a_trigger(symptom):
    with_it = with_symptoms(ARMED, [symptom])
    assert symptoms_of(with_it) == [symptom]
    assert messages(with_it) == []


@pytest.mark.parametrize(
    ("symptom", "words"),
    [
        (SYMPTOM | {"mode": "pause"}, "`mode` is for triggers"),
        (SYMPTOM | {"check": ["true"]}, "`check` is for triggers"),
        (SYMPTOM | {"on": "before_tool"}, "`on` must be one of after_tool"),
        (SYMPTOM | {"on": ["prompt"]}, "`on` must be one of after_tool"),
        (SYMPTOM | {"pattern": "("}, "`pattern`"),
        (SYMPTOM | {"patern": "x"}, "Did you mean `pattern`?"),
        (OTHER | {"tools": ["shell"]}, "`tools` never holds on prompt"),
        ({"projects": ["shop"]}, "no condition"),
    ],
)
def test_a_faulty_symptom_is_named_and_stops_no_trigger(symptom, words):
    faulty = with_symptoms(ARMED, [symptom])
    [message] = messages(faulty)
    assert message.startswith("Symptom 1: ")
    assert words in message
    assert compile_class(faulty) == compile_class(ARMED)


def test_examples_go_through_the_evaluator():
    failed = {"text": "make docs", "output": "make: *** No rule to make target 'docs'."}
    quoted = failed | {"text": "echo 'make docs'"}
    trials = try_symptom(SYMPTOM | {"fires": [failed], "quiet": [quoted, failed]}, known_tools())
    assert [trial.ok for trial in trials] == [True, True, False]


def test_counts_survive_a_new_example_and_not_a_new_condition():
    assert symptom_id(SYMPTOM | {"fires": ["x"], "on": "after_tool", "tools": "shell"}) == symptom_id(SYMPTOM)
    assert symptom_id(SYMPTOM | {"pattern": "No rule"}) != symptom_id(SYMPTOM)


def test_editing_a_symptom_leaves_triggers_and_measures():
    full = with_measure(with_symptoms(ARMED, [SYMPTOM]), Measure("hook", "class"))
    full = adding_trigger(with_symptoms(full, [OTHER, SYMPTOM]), TRIGGER | {"pattern": "make site"})
    assert symptoms_of(full) == [SYMPTOM, OTHER]
    edited = removing_trigger(replacing_trigger(full, 1, OTHER | {"pattern": "no"}, "symptom"), 0, "symptom")
    assert symptoms_of(edited) == [OTHER | {"pattern": "no"}]
    assert (triggers_of(edited), measures_of(edited)) == (triggers_of(full), measures_of(full))


def test_an_heir_gets_each_symptom_once():
    source = with_symptoms(PLAIN, [SYMPTOM, OTHER])
    assert symptoms_of(inheriting(with_symptoms(ARMED, [OTHER]), source)) == [OTHER, SYMPTOM]


def test_two_people_can_add_a_symptom_each():
    base, ours, theirs = (
        Catalog(with_symptoms(ARMED, each).source + "\n") for each in ([], [SYMPTOM], [OTHER])
    )
    assert symptoms_of(Catalog(merge_catalogs(base, ours, theirs)).get("C-001")) == [OTHER, SYMPTOM]
