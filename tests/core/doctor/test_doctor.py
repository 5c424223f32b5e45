import json
import os
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path

import pytest

from lessonloop.core.base import faults
from lessonloop.core.clients.command_line import command_in
from lessonloop.core.clients.hook_settings import settings_path
from lessonloop.core.store.firings import places_of
from lessonloop.core.workbench.overview import read_overview
from support.hook import Agent, armed_class, run_hook, through_shell, write_catalog
from support.shared import shared_file
from support.site import PROGRAM, run, run_json

GOOD = {"pattern": "dropdb", "fires": ["dropdb x"], "quiet": ["createdb x"]}


def problems():
    result = run("doctor", "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == bool(found) and all(each["fix"] for each in found)
    return "\n".join(each["problem"] for each in found)


@pytest.fixture
def installed(site):
    write_catalog(site.catalog_path)
    run_json("hooks", "install")


def test_from_nothing_to_healthy(site):
    write_catalog(site.catalog_path, armed_class(1, **GOOD))
    assert "not installed" in problems() and "C-001: unverified" in problems()
    run_json("hooks", "install")
    run_json("trigger", "verify")
    assert problems() == ""
    assert "installed, alive, never heard from" in run("doctor").stdout
    Agent(site.shop).shell("ls")
    assert "last heard from 2" in run("doctor").stdout


def test_whatever_silences_the_hook_is_named(installed, tmp_path, monkeypatch):
    run_json("hooks", "off")
    tables = json.loads(settings_path().read_text())
    del tables["hooks"]["Stop"]
    settings_path().write_text(json.dumps(tables | {"disableAllHooks": True}))
    found = problems()
    assert all(words in found for words in ("switched off", "disableAllHooks", "events: Stop"))
    monkeypatch.setenv("LESSONLOOP_HOME", str(tmp_path / "other"))
    assert "another home" in problems()
    settings_path().write_text("{,}")
    assert "not valid JSON" in problems()


def test_a_client_at_work_that_never_calls_is_noticed(site, installed, home):
    transcript = home / "projects" / "shop" / "s1.jsonl"
    transcript.parent.mkdir(parents=True)
    transcript.touch()
    assert problems() == ""
    os.utime(site.workspace.state / "install.json", (time.time() - 86400,) * 2)
    assert "did not call the hook" in problems()
    Agent(site.shop).shell("ls")
    assert problems() == ""


def test_a_fault_is_shown_until_it_is_cleared(site, installed):
    faults.record(places_of(site.workspace), "capture", OSError("disk trouble"))
    assert "disk trouble" in problems()
    assert run_json("doctor", "--clear") == []


def test_an_environment_with_spaces_works_until_it_is_emptied_or_moved(site, tmp_path):
    write_catalog(site.catalog_path, armed_class(1, **GOOD))
    environment = tmp_path / "my env"
    venv.create(environment, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": str(environment)})
    link = Path(paths["purelib"], "ours.pth")
    link.write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    python = Path(paths["scripts"], "python" + Path(sys.executable).suffix * (os.name == "nt"))
    subprocess.run([python, *PROGRAM[1:], "hooks", "install"], check=True, capture_output=True)
    entry = json.loads(settings_path().read_text())["hooks"]["PreToolUse"][0]["hooks"][0]
    command = through_shell(entry["command"])
    assert Path(command_in(entry["command"])[0]) == python
    assert run_hook(
        Agent(site.shop).shell_payload("dropdb x"), command, env={**os.environ, "PATH": ""}
    ).denial
    link.unlink()
    assert subprocess.run(command, input=b"{}", capture_output=True).returncode == 0
    assert "dead" in problems() and "No module named" in problems()
    environment.rename(tmp_path / "moved")
    assert "dead" in problems()
    run_json("hooks", "install")
    assert "dead" not in problems()


def test_catalog_defects(site, installed):
    armed = armed_class(3, **GOOD)
    write_catalog(
        site.catalog_path,
        armed_class(1, **GOOD).replace("shop:W-001", "W-001"),
        armed_class(2, **GOOD).replace("under control", "very " * 30),
        armed[: armed.index("```")] + armed[armed.index("**Question") :],
        *[armed_class(4, **GOOD)] * 2,
        armed_class(5, patern="x"),
    )
    found = problems()
    for words in ("C-001: W-001 names no", "C-002: The question has", "C-003: unarmed", "C-004: duplicate"):
        assert words in found
    assert found.count("patern") == 1


def test_a_real_catalog(site, installed):
    site.catalog_path.write_bytes(shared_file("samples/error-classes.ru.md").read_bytes())
    found = problems()
    assert found.count("The question has") == 2 and found.count("unarmed") >= 15


def test_an_unknown_setting_is_named_with_the_nearest(site, installed):
    with site.workspace.config_path.open("a", encoding="utf-8") as config:
        config.write('\n[settings]\nTheme = "light"\nremindr = false\nzzz = 1\n')
    start = f"In {site.workspace.config_path}, no setting is named"
    expected = [f"{start} `remindr`. Did you mean `reminder`?", f"{start} `zzz`."]
    assert problems().splitlines() == expected
    assert read_overview(site.workspace).problems == expected
