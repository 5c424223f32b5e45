import random

import pytest

from lessonloop.core.store.inbox.lesson import as_item, parts_of, stamp, tidy
from lessonloop.core.store.inbox.parse import parse_inbox
from support.hostile import FORMS, hostile_text
from support.site import run, run_json


def texts(data):
    return [lesson.text for lesson in parse_inbox("shop", data).lessons.values()]


@pytest.mark.parametrize(
    "phantom", ["- [ ] none", "- [ ]", "- [ ] Нет.", "```\n- [ ] a\n```", "<!--\n- [ ] a\n-->", "- [x](url)"]
)
def test_phantoms_are_no_lessons(phantom):
    assert texts(f"{phantom}\n- [ ] real\n".encode()) == ["real"]


@pytest.mark.parametrize("form", FORMS)
def test_sorting_flips_one_byte_however_the_file_was_saved(site, form):
    data = FORMS[form]("* [ ] один\n  - [ ] вложенный\n\n1. [ ] two\n+ [ ] two\n".encode())
    site.inbox_path().write_bytes(data)
    assert site.texts() == ["один\n- [ ] вложенный", "two", "two"]
    run_json("sort", site.open()[2].id, "trash")
    assert site.inbox_path().read_bytes() == data.replace(b"+ [ ]", b"+ [x]")


@pytest.mark.parametrize("start", ["-\xa0[\xa0]\xa0", "\x1b[1;32m- [ ] ", "\ufeff- [ ] "])
def test_a_pasted_or_coloured_item_is_a_lesson(site, start):
    site.inbox_path().write_bytes(f"- [x] done\n{start}one\n".encode())
    assert site.texts() == ["one"]
    run_json("sort", site.open()[0].id, "trash")
    assert site.texts() == []


def test_words_typed_after_the_stamp_leave_it_a_stamp():
    (lesson,) = parse_inbox("shop", b"- [ ] a <!-- 2026-01-02 source=x --> b").lessons.values()
    assert (lesson.text, str(lesson.date)) == ("a b", "2026-01-02")


def test_add_does_not_glue_onto_an_unended_line(site):
    site.inbox_path().write_bytes(b"- [ ] first")
    (added,) = run_json("add", "second", "--project", "shop")
    assert site.texts() == ["first", "second"]
    assert added["id"] == site.open()[1].id


def test_glued_appends_are_reported_and_each_can_be_ticked():
    data = "- [ ] раз- [ ] два- [ ] три\n  ещё- [ ] four\nтекст- [ ] five\n".encode()
    contents = parse_inbox("shop", data)
    assert texts(data) == ["раз", "два", "три\nещё", "four", "five"]
    assert [line for line, _ in contents.problems] == [1, 2, 3]
    boxes = [at + 1 for at in range(len(data)) if data.startswith(b"[ ]", at)]
    assert [lesson.box for lesson in contents.lessons.values()] == boxes


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "utf-16-le"])
def test_one_bad_append_hides_nothing_else(site, encoding):
    site.inbox_path().write_bytes(
        b"- [ ] before\n" + "- [ ] кодировка\r\n".encode(encoding) + b"- [ ] after\n"
    )
    assert "line 2 is not UTF-8" in run("inbox").stderr
    assert site.texts() == ["before", "after"]
    run_json("sort", site.open()[1].id, "trash")
    assert site.texts() == ["before"]


def test_an_unclosed_fence_is_not_closed_by_a_later_lessons_code():
    data = b"```\n- [ ] one\n- [ ] two\n  ```\n  code\n  ```\n"
    assert texts(data) == ["one", "two\n```\ncode\n```"]
    assert "never closed" in parse_inbox("shop", data).problems[0][1]


@pytest.mark.parametrize("text", ["", "none", "none\n-"])
def test_add_refuses_what_would_not_be_read_back(site, text):
    assert "no lesson" in run("add", text, "--project", "shop").stderr
    assert site.inbox_path().read_bytes() == b""


@pytest.mark.parametrize("seed", range(3))
def test_hostile_lessons_are_read_back_as_added(seed):
    chance = random.Random(seed)
    added = [hostile_text(chance) for _ in range(500)]
    data = "".join(as_item(text, stamp("test")) + "\n" for text in added).encode()
    assert texts(data) == list(map(tidy, added))
    assert parse_inbox("shop", data).problems == []


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("expected `a -> b` → got c → workaround d", ("`a -> b`", "c", "d")),
        ("Ожидал: а -> получил: б -> обход: в", ("а", "б", "в")),
        ("expected a → got b", ("a", "b", "")),
        ("rename a → b", None),
    ],
)
def test_parts(text, parts):
    assert parts_of(text) == parts


@pytest.mark.parametrize("start", ["-[ ] ", "- [] ", "- [  ] ", "[ ] ", "– [ ] ", "    - [ ] "])
def test_a_line_that_is_almost_an_item_is_reported(start):
    contents = parse_inbox("shop", f"# Inbox\n{start}one\n- [ ] two\n- [](url)\n".encode())
    assert [lesson.text for lesson in contents.lessons.values()] == ["two"]
    assert [(line, "Start the line with `- [ ] `" in said) for line, said in contents.problems] == [(2, True)]


def test_a_comment_left_open_is_not_closed_by_an_arrow():
    assert texts(b"<!-- later\n- [ ] one\n- [ ] a --> b\n") == ["one", "a --> b"]


def test_an_import_that_an_open_comment_hides_says_so(site):
    site.inbox_path().write_text("<!-- later\n")
    (site.root / "notes.md").write_text("- The arrow points -->\n  at the next line.\n")
    assert "a comment left open" in run("import", "notes.md", "--project", "shop").stderr


def test_sorting_leaves_a_box_of_two_bytes_as_it_is(site):
    written = "- [\xa0] a no-break space in the box\n".encode()
    site.inbox_path().write_bytes(written)
    run_json("sort", site.open()[0].id, "trash")
    assert site.inbox_path().read_bytes() == written and site.texts() == []
