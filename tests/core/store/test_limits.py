import pytest

from support.site import run


@pytest.mark.parametrize(("file", "megabytes"), [("inbox", 64), ("catalog", 16), ("config", 1)])
def test_a_file_past_its_limit_is_refused_unread(site, file, megabytes):
    path = site.inbox_path() if file == "inbox" else getattr(site.workspace, f"{file}_path")
    with path.open("ab") as grown:
        grown.truncate(megabytes * 2**20 + 1)
    result = run(*(["class", "list"] if file == "catalog" else ["inbox"]))
    assert result.exit_code == 1 and f"{path} is larger than the limit of {megabytes} MB" in result.stderr


@pytest.mark.parametrize(("size", "cause"), [(100_001, "100,000"), (2**20 + 1, "1 MB")])
def test_a_lesson_past_the_limit_is_refused(site, size, cause):
    assert cause in run("add", "-", "--project", "shop", stdin="x" * size).stderr
    assert site.texts() == []


def test_a_class_number_past_six_digits_is_refused(site):
    draft = site.workspace.catalog().get("C-001").source
    site.catalog_path.write_text("## C-999999 — The last\n", "utf-8")
    assert "up to six digits" in run("class", "new", stdin=draft).stderr


@pytest.mark.parametrize(
    ("count", "cause"), [(100_001, "100,000 lines"), (20_001, "more than 20,000 lessons")]
)
def test_an_import_past_a_limit_is_refused(site, count, cause):
    (site.root / "notes.md").write_text("".join(f"- lesson {number}\n" for number in range(count)))
    assert cause in run("import", "notes.md", "--project", "shop").stderr
    assert site.texts() == []


def test_an_overlong_append_hides_no_other(site):
    site.append("x" * 100_001, "short")
    assert "line 1 starts a lesson longer" in run("inbox").stderr
    assert site.texts() == ["short"]
