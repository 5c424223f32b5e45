import pytest

from lessonloop.catalog.keys import Key
from lessonloop.catalog.merge import Conflict, merge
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
