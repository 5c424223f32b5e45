"""A program written against a release keeps working: additions pass here, and removals fail."""

import json
from importlib.metadata import version

import pytest

from support import released
from support.site import run

each_release = pytest.mark.parametrize("stored", released.releases(), ids=lambda path: path.name)


def contract_of(stored):
    return json.loads((stored / "contract.json").read_bytes())


@each_release
def test_every_released_command_takes_what_it_took_and_demands_no_more(stored):
    commands = released.commands()
    for name, pinned in contract_of(stored)["commands"].items():
        assert name in commands
        assert set(pinned["takes"]) - set(released.grammar(commands[name])) == set(), name
        assert released.demands(commands[name]) <= pinned["demands"], name


@each_release
def test_every_released_json_key_is_still_there_with_its_type(stored, unpack):
    unpack(stored)
    for step in contract_of(stored)["tour"]:
        status, shape = released.answer(step["run"], step["stdin"])
        assert (status, set(step["json"].split()) - shape) == (step["exit"], set()), step["run"]


@each_release
def test_the_tour_visits_every_command_that_prints_json(stored):
    contract = contract_of(stored)
    leaves = {
        name
        for name in contract["commands"]
        if name and not any(each.startswith(f"{name} ") for each in contract["commands"])
    }
    visited = {" ".join(step["run"][:words]) for step in contract["tour"] for words in (1, 2)}
    assert leaves - visited == {"demo"}


def test_version_names_the_installed_release():
    result = run("--version")
    assert (result.exit_code, result.stdout) == (0, f"lessonloop, version {version('lessonloop')}\n")
