import pytest

from lessonloop.core.base.secrets import find_secrets, mask
from support.shared import shared_file
from support.site import git, run_json


@pytest.mark.parametrize(
    "text",
    [
        *("postgres://app:FAKEpw@db/x", "DB_PASSWORD=FAKEpw", '{"api_key": "FAKE pw"}', "пароль: FAKEpw"),
        *("Bearer FAKE1234567", "curl -u me:FAKEpw x", "--token FAKE123", "ghp_" + "FAKE" * 6),
        "-----BEGIN PRIVATE KEY-----\nFAKE\n-----END PRIVATE KEY-----",
    ],
)
def test_masked(text):
    assert "FAKE" not in mask(text) and "***" in mask(text)
    assert find_secrets(mask(text)) == set()


@pytest.mark.parametrize(
    "text",
    [
        *("It asked for a password: the prompt hung.", "password: required", "Спросил пароль: не ввёл."),
        *("The token: a word.", "max_tokens=4096", "TOKEN=$TOKEN", "password = os.environ['X']"),
        *("http://localhost:8080/a@b", "git@host:a/b.git", "sk-learn-is-not-a-package-name", "token == 5"),
    ],
)
def test_prose_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("name", ["error-classes.ru.md", "pitfalls.ru.md", "project-incidents.ru.md"])
def test_no_false_alarm_in_the_real_samples(name):
    assert find_secrets(shared_file(f"samples/{name}").read_text("utf-8-sig")) == set()


@pytest.mark.parametrize("choice", ["trash", "local", "class --class 1", "doctrine --topic db --class 1"])
def test_masked_in_every_file_and_commit(site, choice):
    (lesson,) = site.append("postgres://app:FAKEpw@db/x refused us")
    run_json("sort", lesson.id, *choice.split())
    holders = [path for path in site.root.rglob("*") if path.is_file() and b"FAKEpw" in path.read_bytes()]
    assert holders == [site.inbox_path()]
    if "--class" in choice:
        history = git(site.references, "log", "-p")
        assert "app:***@db" in history and "FAKEpw" not in history


def test_a_title_cut_at_a_mask_does_not_hold_the_commit_back(site):
    (lesson,) = site.append("x" * 47 + " password=FAKEpw " + "y" * 80)
    assert run_json("sort", lesson.id, "doctrine", "--topic", "db")["commit"]
