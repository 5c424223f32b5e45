import pytest

from lessonloop.catalog.keys import Key
from lessonloop.catalog.merge import Conflict, merge, merge_tables
from lessonloop.catalog.model import ErrorClass

BASE = ErrorClass.draft("en", title="T", statement="S.", question="Q?")
ONE, TWO, THREE = (Key("shop", "W", number) for number in (71, 72, 73))


def test_edits_of_different_fields_both_survive():
    theirs = ErrorClass(BASE.edited(measure="Theirs.").source + "\n\n**Aside.** Kept.")
    assert merge(BASE, BASE.edited(statement="Ours."), theirs) == theirs.edited(statement="Ours.")


def test_edits_of_one_field_conflict():
    with pytest.raises(Conflict, match="Statement"):
        merge(BASE, BASE.edited(statement="Ours."), BASE.edited(statement="Theirs."))


@pytest.mark.parametrize(
    "field", ["None yet.", "a:W-001", "a:W-001 (x).", "- a:W-001\n- a:W-002", "Seen often", "a:W-001 (open"]
)
def test_entries_come_and_go_independently(field):
    base = BASE.with_value("manifestations", field)
    ours = base.joined_by_all([(ONE, None), (TWO, None)], "incident")
    both = merge(base, ours, base.joined_by_all([(THREE, None)]))
    assert all(map(both.lists, (ONE, TWO, THREE)))
    assert merge(ours, base, ours.joined_by_all([(THREE, None)])) == base.joined_by_all([(THREE, None)])


def test_an_entry_that_was_edited_is_not_taken_out():
    joined = BASE.joined_by_all([(ONE, None)])
    with pytest.raises(Conflict):
        merge(joined, BASE, joined.with_value("manifestations", f"{ONE} (a remark)"))


def test_machine_blocks_merge_table_by_table():
    one, two, three = (f"[[trigger]]\non = 'stop'\npattern = '{word}'" for word in ("one", "two", "three"))
    measure = "[[measure]]\nstrength = 'note'"
    assert merge_tables(one, f"{one}\n\n{two}", f"irreversible = true\n\n{three}\n\n{one}") == (
        f"irreversible = true\n\n{three}\n\n{one}\n\n{two}"
    )
    assert merge_tables(f"{one}\n\n{two}", one, f"{one}\n\n{two}\n\n{three}") == f"{one}\n\n{three}"
    assert merge_tables(one, two, three) is None
    ours, theirs = (f"{measure}\nbefore = '{key}'" for key in ("a:W-001", "b:W-001"))
    assert merge_tables(measure, ours, theirs) == theirs
    assert merge_tables(measure, ours, f"{measure}\n\n{one}") == f"{ours}\n\n{one}"


def test_a_line_of_a_long_string_does_not_start_a_table():
    one = "[[trigger]]\non = 'before_tool'\nfires = ['''\ncd shop\n[[ -d out ]] && rm -r out''']"
    two, three = (f"[[trigger]]\non = 'stop'\npattern = '{word}'" for word in ("two", "three"))
    assert merge_tables(one, f"{one}\n\n{two}", f"{one}\n\n{three}") == f"{one}\n\n{three}\n\n{two}"
