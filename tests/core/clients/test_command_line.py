import json
import shutil
import subprocess
import sys

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.core.clients.client import MODULE
from lessonloop.core.clients.command_line import command_in, shell_line

SHELLS = [["sh", "-c"], ["bash", "-c"], ["pwsh", "-NoProfile", "-Command"]]


def command(python="/usr/bin/python", home="/home/op"):
    return [python, "-I", "-m", MODULE, "--home", home]


@pytest.mark.parametrize("home", ["/мой дом/$HOME; 'x' `y` \"z\"", "/a\nb", "/a || true"])
def test_a_line_gives_its_command_back(home):
    assert command_in(shell_line(command(home=home), windows=False)) == command(home=home)


@pytest.mark.parametrize("ending", ["", " | tee log || true", "; rm -r x || true", " 'open || true"])
def test_a_line_that_we_did_not_write_has_no_command(ending):
    assert command_in(" ".join(command()) + ending) == []


def test_the_line_for_windows():
    line = shell_line(command(r"C:\Program Files\Py\python.exe", r"C:\Users\Оля\.claude"), windows=True)
    assert line == f'C:"/Program Files/Py/python.exe" -I -m {MODULE} --home "C:/Users/Оля/.claude" ; exit 0'
    assert command_in(line) == command("C:/Program Files/Py/python.exe", "C:/Users/Оля/.claude")
    with pytest.raises(Refusal, match="'%'"):
        shell_line(command(home=r"C:\100%"), windows=True)


@pytest.mark.skipif(sys.platform == "win32", reason="the program is a script")
@pytest.mark.parametrize("shell", SHELLS, ids=lambda shell: shell[0])
def test_the_line_for_windows_means_the_same_in_every_shell_and_never_fails(tmp_path, shell):
    if not shutil.which(shell[0]):
        pytest.skip(f"needs {shell[0]}")
    (program := tmp_path / "my (x86) env's & python").write_text(
        f"#!{sys.executable}\nimport json, sys\nprint(json.dumps([*sys.argv, input()]))\nsys.exit(2)\n"
    )
    program.chmod(0o755)
    words = command(str(program), "/Оля's home; x")

    def run():
        return subprocess.run(
            [*shell, shell_line(words, windows=True)], input=b"payload\n", capture_output=True
        )

    done = run()
    assert (done.returncode, json.loads(done.stdout)) == (0, [*words, "payload"])
    program.unlink()
    assert (run().returncode, run().stdout) == (0, b"")
