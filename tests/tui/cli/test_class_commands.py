import pytest

from lessonloop.core.classes.editing import edit_class
from support.hostile import FORMS
from support.site import FIXTURES, run, run_json

NEW = """## A new cause

**Statement.** Something.

**Manifestations.** None yet.

**Trigger-signature.** None.

**Question.** Is it so?

**Current measure.** None yet.

**Status.** OPEN
"""


def test_list(site):
    listed = run_json("class", "list")
    assert [each["status"] for each in listed] == ["OPEN", "COVERED-narrow", "OPEN"]
    assert listed[0]["incidents"] == ["shop:W-001", "billing:W-004"]
    assert [each["id"] for each in run_json("class", "list", "--project", "shop")] == ["C-001", "C-002"]


@pytest.mark.parametrize("form", FORMS)
def test_show_then_replace_changes_only_the_edit_and_ignores_old_defects(site, form):
    data = FORMS[form]((FIXTURES / "catalog.ru.md").read_bytes())
    site.catalog_path.write_bytes(data)
    shown = run("class", "show", "c-2").stdout
    assert run_json("class", "replace", "C-002", stdin=FORMS[form](shown.encode()))["commit"] is None
    assert run_json("class", "replace", "C-002", stdin=shown.replace("в строку", "руками"))["commit"]
    assert site.catalog_path.read_bytes() == data.replace("в строку".encode(), "руками".encode())


def test_new_takes_the_next_id_and_never_an_undone_one(site):
    assert run_json("class", "new", stdin=NEW.replace("## ", "## C-001 — "))["id"] == "C-004"
    run_json("undo")
    assert run_json("class", "new", stdin=NEW)["id"] == "C-005"
    assert site.subjects()[0] == "Found C-005: A new cause"


def test_a_missing_home_is_created_on_the_first_write(home):
    assert run_json("class", "list") == [] and not home.exists()
    assert run_json("class", "new", stdin=NEW)["id"] == "C-001"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NEW.replace("so?", "so."), "question mark"),
        (NEW.replace("OPEN", "DONE"), "status"),
        (NEW + "\n## Another\n", "next heading"),
        ("", "heading"),
        (NEW.encode("utf-16"), "UTF-8"),
    ],
    ids=range(5),
)
def test_a_defect_changes_nothing(site, text, cause):
    before = site.files()
    for command in (["new"], ["replace", "C-001"]):
        result = run("class", *command, stdin=text)
        assert result.exit_code == 1 and cause in result.stderr
    assert site.files() == before


def test_if_match_refuses_a_stale_copy(site):
    copy = run_json("class", "show", "1")
    replace = ("class", "replace", "1", "--if-match", copy["hash"])
    run_json(*replace, stdin=copy["markdown"].replace("None yet.", "First."))
    assert "has changed" in run(*replace, stdin=copy["markdown"].replace("None yet.", "Second.")).stderr


def test_join_carries_the_date_to_a_second_class_once(site):
    assert run_json("class", "join", "3", "shop:W-001")["commit"]
    assert run_json("class", "join", "3", "SHOP:w-1")["commit"] is None
    assert ", shop:W-001 (2026-02-03)\n" in run("class", "show", "3").stdout


def test_an_editors_save_keeps_outside_edits(site):
    opened = site.workspace.catalog().get("1")
    outside = site.catalog_path.read_text("utf-8").replace("without complaint", "quietly")
    outside = outside.replace("## Summary", NEW.replace("## ", "## C-004 — ") + "\n## Summary")
    site.catalog_path.write_text(outside, "utf-8")
    edit_class(site.workspace, opened, opened.edited(question="Seen it?"))
    assert site.catalog_path.read_text("utf-8") == outside.replace(opened.question, "Seen it?")
