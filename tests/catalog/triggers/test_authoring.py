import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.protection import Protection, protection_of, triggers_of
from lessonloop.catalog.triggers import editing
from lessonloop.catalog.triggers.examples import missing_examples, try_examples
from lessonloop.catalog.triggers.relevance import classes_matching
from lessonloop.catalog.validation import check_save
from lessonloop.core.clients import known_tools
from support.triggers import before, class_with

BLOCK = """\
# About the class.

[[trigger]]
on = "before_tool"
pattern = 'a'  # Why a.
mode = "pause"

# About the measure.
[[measure]]
date = 2026-03-03"""


@pytest.mark.parametrize(
    ("trigger", "message"),
    [
        (before(patern="x"), "`patern` is not a known key. Did you mean `pattern`?"),
        (before("("), "`pattern` is not a valid regex"),
        (before(["x", 3]), "`pattern` must be a string"),
        (before("\bx"), "single quotes"),
        (before("((a{900}){900}){900}"), "repeats"),
        (before(unless_ran=""), "`unless_ran`"),
        (before(path="*.{py"), "`path` is not a valid glob"),
        (before(tools=["shel"]), "Did you mean `shell`?"),
        (before(count=True), "`count` must be a whole number"),
        (before(within="turns"), "`within`"),
        (before(mode="paus"), "Did you mean `pause`?"),
        (before(input={"a": [1]}), "`input`"),
        (before(fires=[{"text": "x", "earlier": [{"denid": True}]}]), "Did you mean `denied`?"),
        ({"on": "before_tool"}, "`mode` is required"),
        ({"on": "stop", "mode": "pause"}, "`mode` can only be ask"),
        ({"on": "stop", "tools": ["shell"]}, "`tools` never holds"),
        ({"on": ["stop"]}, "`on` must be one of"),
        ({"pattern": "x"}, "`on` is missing"),
    ],
)
def test_a_save_names_the_key_at_fault(trigger, message):
    with pytest.raises(Refusal) as refusal:
        check_save(None, class_with(trigger))
    assert message in str(refusal.value)
    assert protection_of(class_with(trigger)) is Protection.BROKEN


@pytest.mark.parametrize(
    ("machine", "message"),
    [("irreversable = true", "`irreversible`"), ("[trigger]\non = 'stop'", "double brackets")],
)
def test_top_level_keys(machine, message):
    with pytest.raises(Refusal, match=message):
        check_save(None, class_with(machine=machine))


@pytest.mark.parametrize(
    "strong",
    [
        class_with(before("x", "block")),
        class_with(before("x", check=["make"])),
        class_with(machine="[[measure]]\nstrength = 'rule'"),
    ],
)
def test_rule_6(strong):
    with pytest.raises(Refusal, match="second incident"):
        check_save(None, strong.edited(manifestations="shop:W-001"))
    check_save(None, strong.edited(manifestations="shop:W-001, shop:W-002"))
    check_save(None, editing.with_irreversible(strong, True))


def test_a_save_answers_only_for_what_it_adds():
    old = class_with(before("a"), before("b", "block"))
    check_save(old, editing.removing_trigger(old, 0))
    check_save(old, editing.adding_trigger(old, before("c", fires=["does not fire"], quiet=["c"])))
    with pytest.raises(Refusal, match="second incident"):
        check_save(old, editing.adding_trigger(old, before("c", "block")))


def test_edits_keep_comments_where_they_were():
    start = class_with(machine=BLOCK)
    edited = editing.replacing_trigger(start, 0, before("a", "ask", count=2))
    assert edited.value("machine") == BLOCK.replace('"pause"', '"ask"\ncount = 2')
    added = editing.adding_trigger(start, before(r"\bb"))
    assert "pattern = '\\bb'\nmode = \"pause\"\n\n# About the measure." in added.value("machine")
    assert editing.removing_trigger(added, 1) == start
    left = "# About the class.\n\n# About the measure.\n[[measure]]\ndate = 2026-03-03"
    assert editing.removing_trigger(start, 0).value("machine") == left


def test_removing_the_last_trigger_removes_the_block():
    assert editing.removing_trigger(class_with(before("a")), 0) == class_with()
    assert editing.with_irreversible(editing.with_irreversible(class_with(), True), False) == class_with()


def test_triggers_written_inline_can_be_edited():
    inline = class_with(machine='trigger = [{on = "stop"}]')
    edited = editing.removing_trigger(editing.adding_trigger(inline, {"on": "prompt"}), 0)
    assert triggers_of(edited) == [{"on": "prompt"}]


@pytest.mark.parametrize(
    "text", ["it's", "'a'", "a'''b", '"\\"', "a\n```\n[[trigger]]\n## C-009", "\x1b\x7f\t", "ё"]
)
def test_any_text_survives_being_written(text):
    trigger = before(text, fires=[text, {"text": text, "earlier": [text]}])
    assert triggers_of(class_with(trigger)) == [trigger]


def test_trials_say_which_example_fails():
    trigger = before("--force", fires=["a --force", "a --fast"], quiet=["a", "b --force"])
    assert [trial.example.label for trial in try_examples(trigger, known_tools()) if not trial.ok] == [
        "a --fast",
        "b --force",
    ]
    assert missing_examples(before("x", fires=["x"])) == ["quiet"]
    assert try_examples(before("(", fires=["x"]), known_tools()) == []


def test_an_example_takes_what_it_leaves_out_from_the_trigger():
    keys = {"path": "src/**/*.{py,sh}", "projects": ["shop"], "input": {"replace_all": True}}
    quiet = [{"text": "x", "project": "other"}, {"text": "x", "path": "a.md"}, {"text": "x", "input": {}}]
    assert [
        trial.fired for trial in try_examples(before("x", **keys, fires="x", quiet=quiet), known_tools())
    ] == [
        1,
        0,
        0,
        0,
    ]


def test_a_lesson_that_quotes_a_command_raises_its_class():
    classes = [class_with(before(p), number=n) for n, p in enumerate(["^git reset", "pkill", ".{9}", "("], 1)]
    assert classes_matching(classes, "expected a clean tree → `git reset --hard` ate my work") == ["C-001"]
