"""A file saved in another way means the same, changes only where it must, and is restored by undo."""

import re
from difflib import SequenceMatcher

import pytest

from lessonloop.catalog.validation import defects_of
from lessonloop.core.spread.doctrine.rules import local_shelves, topic_shelves
from lessonloop.core.store.journals import read_entries
from support.saved import SAVED, workspace_texts
from support.shared import shared_file
from support.site import run, run_json

UNDONE_NUMBER = re.compile(r"<!-- [CW]-\d+ (?:was undone|отменён)[^>]*-->".encode())


def save(site, language, form=bytes):
    for name, text in workspace_texts(language).items():
        (site.root / name).write_bytes(form(text.encode()))


def meaning(site):
    catalog = site.workspace.catalog()
    journals = read_entries(site.workspace.project("shop"))
    shelves = [*topic_shelves(site.workspace), *local_shelves(site.workspace)]
    return {
        "listed": [each | {"hash": ""} for each in run_json("class", "list")],
        "roles": [
            (each.keys, each.role, each.date) for one in catalog.classes for each in one.manifestations
        ],
        "defects": [[defect.field for defect in defects_of(each)] for each in catalog.classes],
        "machine": [each.machine() for each in catalog.classes],
        "summary": [catalog.summary.figures(each.id) for each in catalog.classes],
        "inbox": [(each["text"], each["date"]) for each in run_json("inbox")],
        "journal": [(each.key, each.title, each.date) for each in journals.entries] + journals.missed,
        "rules": [
            (rule.title, rule.text, rule.date, rule.layer, rule.keys, rule.classes)
            for shelf in shelves
            for rule in shelf.rules
        ],
        "import": [
            (each["text"].split()[-4:], each["date"])
            for each in run_json("import", site.root / "notes.md", "--dry-run", "--project", "shop")
        ],
    }


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("form", SAVED)
def test_it_reads_as_the_clean_files_do(site, language, form):
    save(site, language)
    clean = meaning(site)
    assert [len(clean[name]) for name in ("inbox", "journal", "rules", "import")] == [4, 2, 4, 3]
    save(site, language, SAVED[form])
    for name, read in meaning(site).items():
        assert read == clean[name], name


@pytest.mark.parametrize("form", SAVED)
def test_the_real_catalog_reads_as_it_does_clean(site, form):
    def read(data):
        site.catalog_path.write_bytes(data)
        catalog = site.workspace.catalog()
        return [
            (each.id, each.status, catalog.summary.figures(each.id), [one.keys for one in each.incidents])
            for each in catalog.classes
        ]

    data = shared_file("samples/error-classes.ru.md").read_bytes()
    assert read(SAVED[form](data)) == read(data)


@pytest.mark.parametrize(
    ("name", "count"),
    [("project-incidents.ru.md", 5), ("pitfalls.ru.md", 20), ("lessons-bullets.md", 5), ("LEARNINGS.md", 2)],
)
def test_real_imports_hold_as_many_lessons_however_saved(site, name, count):
    data, counts = shared_file(f"samples/{name}").read_text("utf-8-sig").encode(), {}
    for form, saved in SAVED.items():
        (site.root / name).write_bytes(saved(data))
        counts[form] = len(run_json("import", name, "--dry-run"))
    assert {form: found for form, found in counts.items() if found != count} == {}


def removed_bytes(before, after):
    """What `after` lacks of `before`, however much it adds."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    removed = b""
    for verb, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if verb != "equal":
            was, now = b"".join(old[start:end]), b"".join(new[first:last])
            changes = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
            removed += b"".join(was[at:to] for verb, at, to, *_ in changes if verb != "equal")
    return removed


@pytest.mark.parametrize(("form", "language"), zip(SAVED, ["en", "ru"] * len(SAVED), strict=False))
def test_sorting_changes_only_what_it_must_and_undo_restores_it(site, form, language):
    save(site, language, SAVED[form])
    before, meant = site.files(), meaning(site)
    buckets = [["trash"], ["local"], ["class", "--class", "C-001"], ["doctrine", "--topic", "Git"]]
    keys = [run_json("sort", each.id, *to)["key"] for each, to in zip(site.open(), buckets, strict=True)]
    assert keys == [None, None, "shop:W-041", "shop:W-042"]

    now = meaning(site)
    assert now["inbox"] == []
    assert now["listed"][0]["incidents"] == [*meant["listed"][0]["incidents"], "shop:W-041"]
    assert now["summary"][0][0] == meant["summary"][0][0] + 1
    assert now["journal"][:-2] == meant["journal"] and len(now["rules"]) == len(meant["rules"]) + 2
    after = site.files()
    removed = {name.rpartition("/")[2]: removed_bytes(data, after[name]) for name, data in before.items()}
    assert {name: lost for name, lost in removed.items() if lost} == {
        "lessons-inbox.md": b"    ",
        "error-classes.md": str(meant["summary"][0][0]).encode(),
    }

    for _ in buckets:
        run_json("undo")
    restored, journal = site.files(), "shop/audit/work-incidents.md"
    was, left = before.pop(journal), restored.pop(journal)
    assert restored == before
    assert left.startswith(was) and not UNDONE_NUMBER.sub(b"", left[len(was) :]).strip()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1251"])
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("shop/audit/lessons-inbox.md", "inbox"),
        ("shop/audit/work-incidents.md", "harvest"),
        ("shop/audit/work-incidents.md", "sort ID class --class C-001"),
        ("shop/audit/lessons.md", "sort ID local"),
        ("user/.claude/references/git.md", "sort ID doctrine --topic git"),
        ("user/.claude/references/git.md", "doctrine list"),
        ("user/.claude/references/error-classes.md", "class list"),
        ("notes.md", "import notes.md --project shop"),
    ],
)
def test_another_encoding_is_named_and_other_projects_carry_on(site, name, command, encoding):
    save(site, "ru")
    site.project("billing")
    (other,) = site.append("the invoice had no number", project="billing")
    arguments = command.replace("ID", site.open("shop")[0].id).split()
    path = site.root / name
    path.write_bytes(f"{path.read_text('utf-8')}\nИтог\n".encode(encoding, errors="replace"))
    before = site.files()
    result = run(*arguments)
    assert path.name in result.stderr and "Save it as UTF-8" in result.stderr
    assert site.files() == before
    run_json("sort", other.id, "local")
    assert site.texts("billing") == []
