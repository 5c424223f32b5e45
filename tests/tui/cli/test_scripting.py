"""What a script can count on, whichever command it runs."""

import json
import os
import subprocess

import pytest

from support import released
from support.site import PROGRAM, run, run_json

posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")


def test_help_lists_each_command_with_a_whole_sentence_and_explains_each_option():
    for name, command in released.commands().items():
        result = run(*name.split(), "--help")
        listed = result.stdout.partition("\nCommands:\n")[2].splitlines()
        assert result.exit_code == 0 and not [line for line in listed if line.endswith("...")]
        assert all(each.help for each in command.params if each.param_type_name == "option"), name


@pytest.mark.parametrize(
    "line",
    [
        "inbox",
        "projects",
        "history",
        "stats",
        "suggest x",
        "advise status",
        "arm",
        "class list",
        "checks list",
        "claims audit",
        "claims ledger",
        "claims condense",
        "doctrine list",
        "doctrine budget",
        "trigger backtest",
        "harvest",
    ],
)
def test_a_missing_home_reads_as_empty_and_is_not_created(home, line):
    assert isinstance(run_json(*line.split()), list | dict) and not home.exists()


def test_json_and_project_count_wherever_they_stand(site):
    words, options = ["class", "list"], ["--json", "--project", "shop"]
    for at in range(3):
        listed = json.loads(run(*words[:at], *options, *words[at:]).stdout)
        assert [each["id"] for each in listed] == ["C-001", "C-002"]


def test_a_command_about_the_whole_home_says_that_it_ignores_project(site):
    result = run("hooks", "off", "--project", "shop")
    assert result.exit_code == 0 and "covers all projects" in result.stderr


def test_json_keeps_users_text_whole_but_gives_a_terminal_nothing_to_obey(site):
    text = "ждал \x1b[2J \x9b2J \u202e и всё"
    site.append(text)
    printed = run("inbox", "--json").stdout
    assert json.loads(printed)[0]["text"] == text
    assert "ждал" in printed and printed.strip().isprintable()


def test_a_class_change_that_is_already_there_answers_in_the_same_shape(site):
    first, second = (run_json("class", "retire", "C-001") for _ in range(2))
    assert first.keys() == second.keys()
    assert (first["changed"], second["changed"], second["decision"]) == (True, False, None)


def test_forgetting_the_chosen_project_succeeds(site):
    assert run_json("projects", "--forget", "shop", "--project", "shop") == []


@pytest.mark.parametrize("line", ["import ~nobody9/x", "init ~nobody9/x", f"init {'x' * 300}"])
def test_a_path_that_cannot_be_gets_a_message(site, line):
    result = run(*line.split(), "--project", "shop")
    assert result.exit_code == 1 and result.stderr.startswith("Error: ")


@posix
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('"$@" class new <&-', "Standard input is closed."),
        ('mkdir gone; cd gone; rmdir ../gone; "$@" add x', "The current folder no longer exists."),
    ],
)
def test_trouble_around_the_process_is_named_without_a_traceback(site, script, cause):
    done = subprocess.run(["sh", "-c", script, "sh", *PROGRAM], capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and done.stderr.startswith(f"Error: {cause}")


@posix
def test_a_closed_pipe_ends_the_command_quietly(site):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "class", "list"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""
