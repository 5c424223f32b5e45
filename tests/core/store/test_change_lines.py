"""Changing lines of a user's own file, as a decision."""

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.core.store.decision_log import Plan
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.steps import ChangeLines
from support.site import git, run, run_json

TEXT = "# Rules\n\n- one\n- two\n- one\n"


def change(site, first, last, new, project="shop", file="AGENTS.md"):
    def plan(draft):
        draft.add(ChangeLines.of(draft.text(project, file), first, last, new, project=project, file=file))
        return Plan("correct", "correct")

    return decide(site.workspace, plan)


@pytest.mark.parametrize(
    ("first", "last", "new", "result"),
    [
        (5, 5, ["- three"], "# Rules\n\n- one\n- two\n- three\n"),
        (3, 4, ["- both"], "# Rules\n\n- both\n- one\n"),
        (4, 4, ["- two", "- more"], "# Rules\n\n- one\n- two\n- more\n- one\n"),
        (3, 3, [], "# Rules\n\n- two\n- one\n"),
        (1, 1, [], "\n- one\n- two\n- one\n"),
        (1, 5, [], ""),
    ],
)
def test_a_step_knows_whether_it_was_applied_and_its_inverse_restores(first, last, new, result):
    step = ChangeLines.of(TEXT, first, last, new, file="f").fitted(TEXT)
    assert step.applied_to(TEXT) == result and step.inverse().applied_to(result) == TEXT
    assert step.is_applied(result) and not step.is_applied(TEXT)
    assert step.inverse().is_applied(TEXT) and not step.inverse().is_applied(result)


def test_the_file_keeps_its_form_is_not_committed_and_is_restored_after_lines_moved(site):
    path = site.shop / "AGENTS.md"
    path.write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    git(site.shop, "init", "-q")
    git(site.shop, "add", ".")
    git(site.shop, "commit", "-qm", "Start")
    change(site, 4, 4, [])
    assert path.read_bytes() == "# Rules\r\n\r\n- one\r\n- one\r\n".encode("utf-8-sig")
    assert git(site.shop, "log", "--format=%s") == "Start"
    path.write_bytes(path.read_bytes().replace(b"# Rules", b"# Rules\r\nNew"))
    run_json("undo")
    assert path.read_text("utf-8-sig") == TEXT.replace("Rules", "Rules\nNew")


def test_a_file_outside_the_projects_and_an_undo_after_a_hand_edit(site):
    path = site.root / "CLAUDE.md"
    path.write_text(TEXT)
    change(site, 4, 4, ["- 2"], project="", file=str(path))
    path.write_text(path.read_text().replace("- 2", "- 22"))
    assert "was edited since" in run("undo").stderr and "- 22" in path.read_text()


def test_a_line_with_a_secret_stays_out_of_the_log(site):
    (site.shop / "AGENTS.md").write_text("Run `x --token FAKE123`\n")
    with pytest.raises(Refusal, match="secret"):
        change(site, 1, 1, ["Run x"])
