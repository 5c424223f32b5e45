from datetime import date

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.core.triage.choice import Sorting
from lessonloop.core.triage.sorting import sort
from lessonloop.core.triage.suggestions import Suggester
from support.site import git, run, run_json

TO_CLASS = ("class", "--class", "C-001")


def sort_new(site, text, *choice, project="shop"):
    return run_json("sort", site.append(text, project=project)[0].id, *choice)


def test_local_goes_into_the_project_alone(site):
    assert sort_new(site, "цены в копейках <!-- 2026-03-01 -->", "local")["commit"] is None
    assert site.read("lessons.md") == "# Уроки\n\n- 2026-03-01 — цены в копейках\n"
    assert not (site.references / ".git").exists()


@pytest.mark.parametrize(
    ("text", "term"), [("PowerShell eats it", "PowerShell"), ("в кодировке", "кодировке")]
)
def test_a_platform_fact_is_not_local_unless_the_word_is_incidental(site, text, term):
    (lesson,) = site.append(text)
    refused = run("sort", lesson.id, "local")
    assert refused.exit_code == 1 and term in refused.stderr and "doctrine" in refused.stderr
    run_json("sort", lesson.id, "local", "--not-platform")
    assert site.workspace.log.history()[-1].details == {"not_platform": [term]}


def test_platform_terms_are_whole_words_and_configurable(site):
    with site.workspace.config_path.open("a") as config:
        config.write('[settings]\nplatform_terms = ["kafk*"]\nnot_platform_terms = ["hook"]\n')
    sort_new(site, "the digit in a legit hook", "local")
    assert "Kafka" in run("sort", site.append("Kafka lags")[0].id, "local").stderr


def test_class_writes_journal_catalog_and_commit(site):
    done = sort_new(site, "expected a → got b → workaround c <!-- 2026-05-06 -->", *TO_CLASS, "--class", "3")
    assert (done["bucket"], done["key"]) == ("class", "shop:W-003")
    assert done["commit"] == git(site.references, "rev-parse", "HEAD")
    assert "### W-003 — Expected a, got b\n- **Date**: 2026-05-06\n- **Class**: C-001, C-003\n" in site.read(
        "work-incidents.md"
    )
    assert site.catalog_path.read_text("utf-8").count("shop:W-003 (2026-05-06)\n") == 2
    assert site.workspace.catalog().summary.figures("C-001") == (3, "OPEN")
    assert sort_new(site, "a defect", *TO_CLASS, "--kind", "P")["key"] == "shop:P-001"
    assert "### P-001" in site.read("project-incidents.md")


@pytest.mark.parametrize(("role", "listed"), [("caught", "caught"), ("note", "notes")])
def test_only_incidents_count(site, role, listed):
    key = sort_new(site, "it worked", *TO_CLASS, "--as", role)["key"]
    shown = run_json("class", "show", "C-001")
    assert shown[listed] == [key] and key not in shown["incidents"]
    assert site.workspace.catalog().summary.figures("C-001")[0] == 2


def test_a_cited_key_is_kept(site):
    assert sort_new(site, "see billing:W-030", *TO_CLASS)["key"] == "billing:W-030"
    assert sort_new(site, "see shop:W-020", *TO_CLASS)["key"] == "shop:W-020"
    assert sort_new(site, "W-020 again", "class", "--class", "2")["key"] == "shop:W-020"
    assert site.read("work-incidents.md").count("### ") == 1
    assert sort_new(site, "unlike shop:W-020", *TO_CLASS, "--new-key")["key"] == "shop:W-021"


def test_a_bare_number_with_a_cyrillic_letter_is_kept(site):
    (site.shop / "audit/project-incidents.md").write_text("### P-041 — the disk filled\n", "utf-8")
    assert sort_new(site, "снова Р-041", *TO_CLASS)["key"] == "shop:P-041"


def test_a_group_does_not_give_out_a_number_that_one_of_it_cites(site):
    decision = sort(site.workspace, site.append("new", "is shop:W-003"), Sorting("class", ("C-001",)))
    assert decision.keys == ["shop:W-004", "shop:W-003"]


@pytest.mark.parametrize(
    "line",
    ["## ⚠ W-015 (20.08): x", "## 2026-03-02 — W-015", "| W-015 | x |", "**w-15** x", "### shop:W-015"],
)
def test_the_next_number_is_past_any_style_of_journal(site, line):
    (site.shop / "audit/work-incidents.md").write_text(f"```\n### W-900\n```\n{line}", "utf-8")
    assert sort_new(site, "next", *TO_CLASS)["key"] == "shop:W-016"


@pytest.mark.parametrize("forgetful", ["log", "journal"])
def test_an_undone_number_is_not_given_out_again(site, forgetful):
    sort_new(site, "first", *TO_CLASS)
    run_json("undo")
    (site.workspace.log.path if forgetful == "log" else site.shop / "audit/work-incidents.md").unlink()
    assert run_json("sort", site.open()[0].id, *TO_CLASS)["key"] == "shop:W-004"


def test_doctrine_is_a_dated_section_and_a_commit_with_the_key(site):
    sort_new(site, "it broke", "doctrine", "--topic", "Line ends", "--rule", "Keep them.", "--class", "3")
    assert (site.references / "Line-ends.md").read_text("utf-8") == (
        f"# Line-ends\n\n## {date.today()} — Keep them.\n\n**Observation.** it broke\n\n"
        "**Rule.** Keep them.\n\n**Source.** shop:W-003\n\n**Class.** C-003\n"
    )
    assert "shop:W-003" in site.subjects()[0]
    assert git(site.references, "status", "--porcelain") == ""


@pytest.mark.parametrize("topic", ["../up", "NUL", "Error-Classes", ".git", "a:b"])
def test_an_unsafe_topic_changes_nothing(site, topic):
    (lesson,), before = site.append("text"), site.files()
    assert "cannot name a topic" in run("sort", lesson.id, "doctrine", "--topic", topic).stderr
    assert site.files() == before


def test_text_is_not_taken_for_syntax(site):
    text = "`rm`: list[int] [/] C:\\dir\\ \\| ## C-001 — x \x1b]0;t"
    (lesson,) = site.append(f"{text}\n  ## C-009 — y")
    assert "\x1b" not in run("inbox").stdout
    run_json("sort", lesson.id, "doctrine", "--topic", "t", "--class", "1")
    for written in (site.read("work-incidents.md"), (site.references / "t.md").read_text("utf-8")):
        assert text.replace("\x1b", "␛") in written and "\\## C-009" in written
    assert len(run_json("class", "list")) == 3


def test_projects_with_one_folder_name_stay_apart(site):
    keys = []
    for folder in ("a/api", "b/api", "Работа/мой проект"):
        (site.root / folder).mkdir(parents=True)
        name = run_json("init", site.root / folder)["name"]
        keys.append(sort_new(site, "the same words", *TO_CLASS, project=name)["key"])
    assert keys == ["api:W-001", "b-api:W-001", "мой-проект:W-001"]
    assert run_json("class", "show", "1")["incidents"][-3:] == keys


def test_a_lesson_that_was_sorted_or_edited_meanwhile_is_refused(site):
    first, second = site.append("one", "two")
    run_json("sort", first.id, "trash")
    site.inbox_path().write_bytes(b"- [ ] one\n- [ ] two, reworded\n")
    for lesson, cause in ((first, "already sorted"), (second, "edited")):
        with pytest.raises(Refusal, match=cause):
            sort(site.workspace, [lesson], Sorting("local"))
    assert site.texts() == ["two, reworded"]


def test_learning_the_catalog_gives_way_at_each_class_and_only_once(site):
    waits = []
    suggester = Suggester(site.workspace, lambda: waits.append(1))
    ranked = suggester.rank("exit code")
    learning = len(waits)
    suggester.rank("encoding")
    assert len(waits) == learning >= len(ranked) > 1
