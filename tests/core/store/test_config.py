import pytest
from make_reference import all_settings

from lessonloop.core.session.job_settings import LESSONS_REQUEST
from lessonloop.core.store import config
from lessonloop.core.store.config import SETTING_NAMES
from support.hostile import FORMS
from support.site import run, run_json


@pytest.mark.parametrize("form", ["bom", "crlf", "unended"])
def test_registering_keeps_the_file_as_it_was_saved(site, form):
    data = FORMS[form]("# моё\nformat = 1\n\n[projects]\nold = '/srv/old' # why\n".encode())
    site.workspace.config_path.write_bytes(data)
    site.project("new.api")
    saved = site.workspace.config_path.read_bytes()
    assert saved.startswith(data) and saved.count(b"\r") in (0, saved.count(b"\n"))
    assert [each["name"] for each in run_json("projects")] == ["old", "new.api"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2", "Upgrade"),
        ('[projects]\nshop = "D:\\work"', "single quotes"),
        ("[projects]\nshop = ''", "has no folder"),
        ("[projects]\nshop = 1", "must be a string"),
        ("projects = 1", "must be a table"),
        ("[settings]\nreminder = False", "in lower case"),
        ("format =\xa01", "no-break spaces"),
        ("[settings]\ntheme = “dark”", "straight quotes"),
        ("[settings]\n[Settings]", "appears twice"),
    ],
)
def test_a_bad_config_is_named(site, text, cause):
    site.workspace.config_path.write_text(text, "utf-8")
    said = run("inbox").stderr
    assert "config.toml" in said and cause in said


def test_a_name_that_cannot_be_in_a_key_is_refused_before_any_write(site):
    site.workspace.config_path.write_text(f"[projects]\n'my shop' = '{site.shop}'\n", "utf-8")
    (lesson,) = site.append("one", project="my shop")
    assert "cannot be a key" in run("sort", lesson.id, "doctrine", "--topic", "t").stderr
    assert site.open() == [lesson]


def test_names_and_choices_are_read_in_any_letter_case_and_stored_as_spelled(site):
    path = site.workspace.config_path
    path.write_text("[Projects]\nShop = 'a'\n[SETTINGS]\nLessons-Request = 'Deny ' # why\n")
    assert [each["name"] for each in run_json("projects")] == ["Shop"]
    assert site.workspace.config().get(LESSONS_REQUEST) == "deny"
    config.store(path, "settings", LESSONS_REQUEST.name, "off")
    assert path.read_text() == "[Projects]\nShop = 'a'\n[SETTINGS]\nLessons-Request = 'off' # why\n"


def test_a_setting_above_its_table_is_named(site):
    site.workspace.config_path.write_text("lessons_request = 'off'\n[settings]\n")
    assert "`lessons_request` must stand under [settings]" in run("doctor", "--json").stdout


def test_a_project_typed_with_an_unquoted_dot_can_be_forgotten(site):
    site.workspace.config_path.write_text("[projects]\nnew.api = 'a'\nnew.web = 'b'\n")
    assert run("projects", "--forget", "new.api").exit_code == 0
    assert [each["name"] for each in run_json("projects")] == ["new.web"]


def test_every_setting_is_known_by_name():
    assert sorted(SETTING_NAMES) == [setting.name for setting in all_settings()]
