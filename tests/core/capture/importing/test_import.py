import json
import re
import shutil

import pytest

from lessonloop.core.capture.importing import batch, formats, search
from lessonloop.core.store.inbox.lesson import parts_of
from support.shared import shared_file
from support.site import FIXTURES, run, run_json

FILES = FIXTURES / "importing"
COUNTS = {".learnings": 2, "memory": 2, "learnings-queue.json": 2, "work-incidents.md": 3, "lessons.md": 3}


@pytest.fixture
def shop(site, monkeypatch):
    monkeypatch.chdir(site.shop)
    return site


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("pitfalls.ru.md", 20),
        ("lessons-bullets.md", 5),
        ("lessons-nested.de.md", 132),
        ("LEARNINGS.md", 2),
        ("project-incidents.ru.md", 5),
    ],
)
def test_real_files(shop, name, count):
    added = run_json("import", shared_file(f"samples/{name}"))
    assert len(added) == count
    assert shop.texts() == [each["text"] for each in added]
    assert run_json("import", shared_file(f"samples/{name}")) == []


@pytest.mark.parametrize("name", COUNTS)
def test_a_second_import_adds_nothing_whatever_happened_since(shop, tmp_path, name):
    added = run_json("import", FILES / name)
    assert len(added) == COUNTS[name]
    assert [(each["id"], each["text"], each["date"]) for each in added] == [
        (lesson.id, lesson.text, lesson.date and str(lesson.date)) for lesson in shop.open()
    ]
    copy = shutil.copytree(FILES, tmp_path / "copy")
    for path in filter(lambda path: path.is_file(), copy.rglob("*")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n"))
    assert run_json("import", FILES / name) == run_json("import", copy / name) == []
    run_json("sort", added[0]["id"], "class", "--class", "C-001")
    for each in added[1:]:
        run_json("sort", each["id"], "trash")
    assert run_json("import", copy / name) == []
    shop.inbox_path().write_text("")
    assert run_json("import", copy / name) == run_json("import", ".") == []


def test_a_log_keeps_bodies_and_dates_and_names_what_it_skips(shop):
    result = run("import", FILES / ".learnings")
    build, deploy = shop.open()
    assert build.text.startswith(
        "The site builder took a page's front matter for its body.\n\n[ERR-20260302-001]"
    )
    assert "```text\n---\n## x\n- [ ] not a lesson\n\n\ttabbed line\n```" in build.text
    assert build.text.endswith("Strip the byte order mark before parsing.")
    assert (str(build.date), str(deploy.date)) == ("2026-03-02", "2026-03-05")
    assert "postgres://app:***@db/x" in deploy.text
    assert "FAKEpw" not in shop.read("lessons-inbox.md")
    for said in ("a fenced example\n  ERRORS.md:5", "a template\n  ERRORS.md:13", "a feature request"):
        assert said in result.stderr


def test_edits_on_either_side_do_not_bring_a_lesson_back_and_new_ones_come(shop):
    log = written(shop.shop / "log.md", (FILES / ".learnings/ERRORS.md").read_text())
    run_json("import", log)
    written(shop.inbox_path(), shop.read("lessons-inbox.md").replace("deploy script", "release script"))
    written(
        log, log.read_text().replace("pending", "resolved") + "\n## [ERR-20260302-001] again\nA reused id."
    )
    assert [each["text"] for each in run_json("import", log)] == ["[ERR-20260302-001] again\n\nA reused id."]


def test_what_the_inbox_has_and_repeats_are_skipped_but_not_opposites(shop):
    shop.append("use --force")
    result = run(
        "import", written(shop.root / "a.md", "- use  --force\n- never use --force\n- never use --force")
    )
    assert shop.texts() == ["use --force", "never use --force"]
    assert "already in the inbox" in result.stderr
    assert "repeats an earlier one" in result.stderr


@pytest.mark.parametrize("path", ["memory", "memory/MEMORY.md"])
def test_auto_memory_gives_its_feedback(shop, path):
    result = run("import", FILES / path)
    database, answers = shop.open()
    assert database.text.startswith("Payment tests: use the real database, never a mock\n\nA mocked ledger")
    assert answers.text == "Do not end an answer with a summary\n\nThe operator reads the diff anyway."
    assert (database.date, str(answers.date)) == (None, "2026-04-09")
    assert "a memory of type user" in result.stderr


def test_lessons_typed_into_the_index(shop):
    index = written(
        shop.root / "m/MEMORY.md", "# Memory\n## Stack\n- Go\n- Redis\n## Lessons\n- pin it\n- warm it"
    )
    assert [each["text"] for each in run_json("import", index)] == ["pin it", "warm it"]


def test_a_queue_loses_its_praise_and_other_projects_items(shop):
    items = json.loads((FILES / "learnings-queue.json").read_text(encoding="utf-8"))
    items.append({"message": "round once", "project": str(shop.project("billing") / "src")})
    queue = written(shop.root / "learnings-queue.json", json.dumps(items))
    result = run("import", queue)
    assert shop.texts() == ["no, use pnpm here", "remember: миграции\nзапускать до тестов"]
    assert [str(lesson.date) for lesson in shop.open()] == ["2026-02-11", "2026-02-12"]
    assert "praise" in result.stderr
    assert "--project billing" in result.stderr


def test_journal_entries_keep_their_keys_and_dates(site):
    journal = shutil.copy(FILES / "work-incidents.md", site.project("lab") / "audit")
    added = run_json("import", journal, "--project", "lab")
    assert [each["date"] for each in added] == ["2026-03-02", "2026-03-05", "2026-03-09"]
    assert "приёмка" in added[1]["text"]
    before = site.read("work-incidents.md", "lab")
    assert run_json("sort", added[2]["id"], "class", "--class", "C-001")["key"] == "lab:W-003"
    assert site.read("work-incidents.md", "lab") == before


def test_journal_entries_that_the_catalog_lists_are_skipped(shop):
    result = run("import", shutil.copy(FILES / "work-incidents.md", shop.shop / "audit"))
    assert [text.split()[0] for text in shop.texts()] == ["shop:W-003"]
    assert "Skipped 2: already in a class" in result.stderr


def test_a_journal_from_elsewhere_does_not_take_this_projects_numbers(shop):
    written(shop.shop / "audit/work-incidents.md", "### W-001 — Something else\n- **Date**: 2026-01-01\n")
    journal = written(
        shop.root / "legacy/audit/w.md", (FILES / "work-incidents.md").read_text(encoding="utf-8")
    )
    first = run_json("import", journal)[0]
    assert run_json("sort", first["id"], "class", "--class", "C-001")["key"] == "legacy:W-001"


def test_a_dry_run_writes_nothing_and_needs_no_project(home, tmp_path):
    assert len(run_json("import", FILES / "lessons.md", "--dry-run")) == 3
    assert not home.exists()
    assert "lessonloop init" in run("import", FILES / "lessons.md").stderr


def test_the_project_can_be_named(site):
    site.project("billing")
    assert len(run_json("import", FILES / "lessons.md", "--project", "billing", "--dry-run")) == 3
    assert site.texts() == []
    run_json("import", FILES / "lessons.md", "--project", "billing")
    assert (len(site.texts("billing")), site.texts("shop")) == (3, [])


def test_a_folder_is_read_whole_and_a_bad_file_hides_no_other(shop):
    written(shop.root / "notes/2026-01-05.md", "- pin it")
    written(shop.root / "notes/README.md", "- about the notes")
    written(shop.root / "notes/deep/er.txt", "- warm it")
    (shop.root / "notes/old.md").write_bytes("- кодировка".encode("cp1251"))
    result = run("import", shop.root / "notes")
    assert [(each.text, str(each.date)) for each in shop.open()] == [
        ("pin it", "2026-01-05"),
        ("warm it", "None"),
    ]
    assert "old.md is not UTF-8" in result.stderr
    assert "README.md" in result.stderr


def test_init_names_what_a_project_and_its_memory_hold(site, home):
    web = site.root / "my web"
    for name in (
        "tasks/lessons.md",
        "memory/errors.md",
        "docs/errors.md",
        "README.md",
        "node_modules/lessons.md",
    ):
        written(web / name, f"- learned in {name}")
    memory = home / "projects" / re.sub(r"\W|_", "-", str(web)) / "memory"
    shutil.copytree(FILES / "memory", memory)
    items = [{"message": f"no, in {folder}", "project": str(folder)} for folder in (web, site.root)]
    queue = written(home / "learnings-queue.json", json.dumps(items))
    assert {each["path"]: each["lessons"] for each in run_json("init", web)["importable"]} == {
        str(web / "tasks/lessons.md"): 1,
        str(web / "memory/errors.md"): 1,
        str(memory): 2,
        str(queue): 1,
    }
    assert len(run_json("import", web, "--project", "my-web")) == 2
    assert "lessons.md" not in run("init", web).stdout


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("gone.md", None, "no file or folder"),
        ("a.md", "- x y".encode("utf-16"), "UTF-8"),
        ("q.json", b"[{},]", "not valid JSON"),
        ("q.json", b"{}", "must hold an array"),
        ("c.md", (FIXTURES / "catalog.en.md").read_bytes(), "is a catalog"),
    ],
    ids=range(5),
)
def test_bad_input_is_refused_with_its_cause(shop, name, data, cause):
    if data:
        (shop.root / name).write_bytes(data)
    result = run("import", shop.root / name)
    assert (result.exit_code, shop.texts()) == (1, [])
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("module", "limit"),
    [(formats, "FILE_LIMIT"), (formats, "LINES_LIMIT"), (batch, "LESSONS_LIMIT"), (search, "FILES_LIMIT")],
)
def test_input_past_a_limit_is_refused(shop, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    result = run("import", FILES if module is search else FILES / "lessons.md")
    assert (result.exit_code, shop.texts()) == (1, [])


def test_a_lesson_past_the_limit_is_named_and_the_rest_come(shop):
    result = run("import", written(shop.root / "a.md", f"- {'long ' * 21_000}\n- short one"))
    assert shop.texts() == ["short one"]
    assert "longer than the limit" in result.stderr


def test_arrows_in_a_long_lesson_do_not_make_it_expected_and_got(shop):
    log = written(
        shop.root / "a.md", "## Stale lock\n\n**Error → fix:** a lease.\n\n**Rule:** hang → look at locks."
    )
    assert parts_of(run_json("import", log)[0]["text"]) is None


def test_colour_codes_hide_no_lesson(shop):
    run_json("import", written(shop.root / "a.md", "\x1b[31m- pin it\x1b[0m\n- warm it"))
    assert shop.texts() == ["pin it", "warm it"]
