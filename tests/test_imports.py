"""Heavy libraries load only where they are used."""

import subprocess
import sys

import pytest

HEAVY = {"textual", "git", "tomlkit", "rapidfuzz"}
EVERY_MODULE = """
import importlib, pkgutil
for layer in ("lessonloop.catalog", "lessonloop.core"):
    for module in pkgutil.walk_packages(importlib.import_module(layer).__path__, layer + "."):
        importlib.import_module(module.name)
"""
COMMAND = "from lessonloop.tui.cli.main import lessonloop; lessonloop(sys.argv[1:], standalone_mode=False)"


def loaded_by(code, *arguments):
    script = f"import sys\n{code}\nprint('\\n', *sys.modules)"
    command = [sys.executable, "-I", "-X", "utf8", "-c", script, *arguments]
    done = subprocess.run(command, capture_output=True, check=True)
    return HEAVY & set(done.stdout.splitlines()[-1].decode().split())


def test_the_rules_load_no_textual_and_no_git():
    assert not loaded_by(EVERY_MODULE) & {"textual", "git"}


@pytest.mark.parametrize(
    ("command", "needed"),
    [
        ("--help", set()),
        ("class list", set()),
        ("sort ID trash", set()),
        ("sort ID class --class 1", {"git"}),
        ("init", {"tomlkit"}),
    ],
)
def test_a_command_loads_only_what_it_uses(site, command, needed):
    assert loaded_by(COMMAND, *command.replace("ID", site.append("one")[0].id).split()) == needed


def test_a_prompt_does_not_load_the_scans_store():
    script = "import sys, lessonloop.core.dispatch.jobs.reminder; sys.exit('sqlite3' in sys.modules)"
    assert subprocess.run([sys.executable, "-I", "-c", script], check=False).returncode == 0
