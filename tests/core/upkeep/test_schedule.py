"""Only stand-ins are on PATH here, so no test can reach a real scheduler."""

import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from lessonloop.core.upkeep import __main__ as unattended
from lessonloop.core.upkeep import schedule
from lessonloop.core.upkeep.windows import TaskScheduler
from support.site import Site, run, run_json

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are scripts with a #! line")

CRONTAB = """
if (folder / "refuse").exists():
    sys.exit("crontab: you are not allowed to use this program")
if sys.argv[1] == "-":
    table.write_bytes(sys.stdin.buffer.read())
elif (folder / "unreadable").exists():
    sys.exit("crontab: Input/output error")
elif table.exists():
    sys.stdout.buffer.write(table.read_bytes())
else:
    sys.exit("no crontab for operator")
"""
SCHTASKS = """
task = folder / (sys.argv[3] + ".xml")
if sys.argv[1] == "/Create":
    task.write_bytes(Path(sys.argv[5]).read_bytes())
elif not task.exists():
    sys.exit("ERROR: The system cannot find the file specified.")
elif sys.argv[1] == "/Delete":
    task.unlink()
else:
    sys.stdout.buffer.write(task.read_bytes().decode("utf-16").encode("cp866", "replace"))
"""
FOREIGN = b"MAILTO=me\n\n# caf\xe9\r\n0 3 * * * backup --all # lessonloop\n"


@pytest.fixture(autouse=True)
def programs(tmp_path, home, monkeypatch):
    folder = tmp_path / "programs"
    folder.mkdir()
    start = "import sys\nfrom pathlib import Path\nfolder = Path(__file__).parent\ntable = folder / 'table'"
    for name, code in (("crontab", CRONTAB), ("schtasks", SCHTASKS)):
        (folder / name).write_text(f"#!{sys.executable} -IS\n{start}{code}")
        (folder / name).chmod(0o755)
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


def test_install_is_repeatable_and_uninstall_restores_every_byte(programs, tmp_path, monkeypatch):
    table = programs / "table"
    table.write_bytes(FOREIGN)
    assert [run_json("schedule", "install")["changed"] for _ in range(2)] == [True, False]
    with_one = table.read_bytes()
    assert with_one.startswith(FOREIGN) and with_one.count(b" tick ") == 1
    with monkeypatch.context() as other:
        other.setenv("LESSONLOOP_HOME", str(tmp_path / "other"))
        run_json("schedule", "install")
        assert table.read_bytes().count(b" tick ") == 2
        run_json("schedule", "uninstall")
    assert table.read_bytes() == with_one
    assert [run_json("schedule", "uninstall")["changed"] for _ in range(2)] == [True, False]
    assert table.read_bytes() == FOREIGN


def test_the_line_runs_as_cron_would_run_it(programs, tmp_path, monkeypatch):
    monkeypatch.setenv("LESSONLOOP_HOME", str(tmp_path / r"мой дом 100% 'a' $x \% \\ #"))
    site = Site(tmp_path, catalog=None)
    (site.shop / "audit/work-incidents.md").write_text("### W-001 — Сбой\n", encoding="utf-8")
    run_json("schedule", "install")
    command = (programs / "table").read_text(encoding="utf-8").split(" ", 5)[5]
    assert "%" not in re.sub(r"\\.", "", command)
    bare = {"HOME": str(tmp_path / "user"), "PATH": str(tmp_path / "nothing")}
    subprocess.run(["/bin/sh", "-c", re.sub(r"\\([%\\])", r"\1", command)], env=bare, check=True)
    assert site.texts() == ["shop:W-001 — Сбой"]


def test_a_table_that_cannot_be_read_is_not_replaced(programs):
    (programs / "table").write_bytes(FOREIGN)
    (programs / "refuse").touch()
    result = run("schedule", "install")
    assert result.exit_code == 1 and "not allowed" in result.stderr
    assert (programs / "table").read_bytes() == FOREIGN
    (programs / "crontab").unlink()
    assert "There is no `crontab` on PATH" in run("schedule", "install").stderr


def test_doctor_names_an_entry_whose_python_or_home_is_gone(programs, home, tmp_path, monkeypatch):
    with monkeypatch.context() as moved:
        moved.setattr(sys, "executable", str(tmp_path / "gone" / "python"))
        run_json("schedule", "install")
    assert "runs a Python that is gone" in run("doctor").stdout
    monkeypatch.setenv("LESSONLOOP_HOME", str(home.rename(tmp_path / "new place")))
    assert "is for another home" in run("doctor").stdout
    run_json("schedule", "install")
    assert "cron entry" not in run("doctor").stdout
    assert (programs / "table").read_bytes().count(b" tick ") == 1


def test_task_scheduler_gets_a_windowless_task(programs, tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "system_scheduler", TaskScheduler)
    monkeypatch.setattr(sys, "executable", str(programs / "python.exe"))
    monkeypatch.setenv("LESSONLOOP_HOME", str(tmp_path / "R&D дом %OS%x"))
    (programs / "pythonw.exe").touch()
    (programs / "Backup.xml").touch()
    first, second = (run_json("schedule", "install") for _ in range(2))
    assert (first["changed"], second["changed"], first["scheduler"]) == (True, False, "Task Scheduler")
    task = ElementTree.parse(programs / f"{first['name']}.xml")
    assert task.findtext(".//{*}Command") == f'"{programs / "pythonw.exe"}"'
    assert task.findtext(".//{*}Arguments").endswith(f'tick --home "{tmp_path}/R&D дом "%"OS"%"x"')
    assert [run_json("schedule", "uninstall")["changed"] for _ in range(2)] == [True, False]
    assert [each.name for each in programs.glob("*.xml")] == ["Backup.xml"]


def test_the_windowless_python_hands_over_to_one_with_a_hidden_console(programs, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(programs / "pythonw.exe"))
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)
    monkeypatch.setattr(subprocess, "call", lambda command, creationflags: (command[0], creationflags))
    assert unattended.main(["tick", "--home", "x"]) == (str(programs / "python.exe"), 0x08000000)


def test_the_scheduled_run_gets_the_installers_path_and_client_folder(programs, home, monkeypatch):
    run_json("schedule", "install")
    for name in ("PATH", "CLAUDE_CONFIG_DIR"):
        monkeypatch.setenv(name, str(programs / "nothing"))
    assert unattended.main(["tick", "--home", str(home)]) == 0
    assert (os.environ["PATH"], os.environ["CLAUDE_CONFIG_DIR"]) == (str(programs), str(home))
    assert len(json.loads((home / "lessonloop/upkeep.json").read_bytes())["tasks"]) == 6


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_crontab_that_cannot_be_read_is_not_taken_for_an_empty_one(programs, command):
    (programs / "table").write_bytes(FOREIGN)
    (programs / "unreadable").touch()
    result = run("schedule", command)
    assert result.exit_code == 1 and "Input/output error" in result.stderr
    assert (programs / "table").read_bytes() == FOREIGN
