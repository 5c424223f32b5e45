from lessonloop.catalog.model import ErrorClass
from lessonloop.core.classes.editing import create_class, edit_class
from lessonloop.core.triage.undo import undo
from support.site import git

SECRET = "hunter2hunter2"


def drafted(**fields):
    usual = {"title": "A cause", "statement": "It happens.", "question": "Is it so?"}
    return ErrorClass.draft("en", **usual | fields)


def test_a_secret_in_a_classs_prose_reaches_no_file_log_or_commit(site):
    workspace, said = site.workspace, f"Used password={SECRET} again"
    founded = create_class(workspace, drafted(title=said, statement=said))
    saved = workspace.catalog().get(founded.classes[0])
    edited = edit_class(workspace, saved, saved.edited(measure=said))
    assert founded.commit and edited.commit
    assert workspace.catalog().text.count("Used password=") >= 3
    assert SECRET not in git(site.references, "log", "--patch") + workspace.log.path.read_text("utf-8")


def test_a_number_that_only_the_log_remembers_is_not_given_out_again(site):
    catalog = site.catalog_path.read_bytes()
    first = create_class(site.workspace, drafted()).classes
    site.catalog_path.write_bytes(catalog)
    assert (first, create_class(site.workspace, drafted()).classes) == (["C-004"], ["C-005"])


def test_an_undo_keeps_what_was_typed_into_the_summary_row_since(site):
    known = site.workspace.catalog().get("C-001")
    edit_class(site.workspace, known, known.edited(status="RETIRED"))
    row = site.workspace.catalog().row("C-001")
    typed = row.replace("C-001 | ", "C-001 | Renamed: ")
    site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(row.encode(), typed.encode()))
    undo(site.workspace)
    assert site.workspace.catalog().row("C-001") == typed.replace("RETIRED", known.status)
