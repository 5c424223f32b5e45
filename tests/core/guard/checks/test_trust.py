import os
import shutil
import sys

import pytest

from lessonloop.core.guard.checks.holding import held_blocks
from lessonloop.core.guard.checks.listing import checks_in, trust_checks
from lessonloop.core.guard.checks.programs import resolve
from lessonloop.core.guard.verify.records import verifications
from lessonloop.core.spread.sync.run import sync
from support.hook import Agent, armed_class, write_catalog
from support.ledgers import arm_check, runs
from support.site import git, run, run_json
from support.team import team

posix = pytest.mark.skipif(os.name == "nt", reason="needs #! scripts")


def is_denied(folder):
    return bool(Agent(folder).shell("deploy prod").denial)


def states():
    return {each["project"]: each["state"] for each in run_json("checks", "list")}


def executable(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def test_nothing_runs_until_trusted_nor_after_the_script_or_command_changes(site):
    script = arm_check(site, mode="block", fires=["deploy prod"], quiet=["ls"])
    assert not is_denied(site.shop)
    assert run("checks", "run").exit_code == run("trigger", "verify").exit_code == 1
    assert "C-001: its check is not trusted" in run("doctor").stdout and runs(site) == 0
    assert "guard.py  sha256:" in run("checks", "trust").stdout
    assert is_denied(site.shop)

    stamp = script.stat()
    script.write_bytes(script.read_bytes().replace(b"saw", b"SAW"))
    os.utime(script, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert not is_denied(site.shop) and states() == {"shop": "changed"}
    run_json("checks", "trust", "C-001")
    assert is_denied(site.shop)

    site.catalog_path.write_bytes(site.catalog_path.read_bytes().replace(b'"guard.py"', b'"guard.py", "-x"'))
    assert not is_denied(site.shop)
    run_json("checks", "trust")
    run_json("checks", "trust", "--revoke")
    assert not is_denied(site.shop) and runs(site) == 2


def test_trust_is_given_to_what_was_shown(site):
    script = arm_check(site)
    shown = checks_in(site.workspace)
    script.write_text("exit(1)")
    trust_checks(site.workspace, shown)
    assert not is_denied(site.shop)


def test_a_relative_script_is_trusted_by_its_contents_in_each_project(site):
    script, web, api = arm_check(site, mode="block"), site.project("web"), site.project("api")
    (web / "guard.py").write_text("exit(1)")
    shutil.copy(script, api)
    run_json("checks", "trust", "--project", "shop")
    assert states() == {"shop": "trusted", "web": "untrusted", "api": "trusted"}
    assert [is_denied(each) for each in (site.shop, web, api)] == [True, False, True]


def test_a_script_beside_the_catalog_acts_everywhere_but_never_in_a_strangers_folder(site):
    script = arm_check(site, "import os; print('in', os.getcwd()); exit(1)", mode="block")
    script.rename(site.references / "guard.py")
    run_json("checks", "trust")
    (stranger := site.root / "stranger").mkdir()
    (stranger / "guard.py").write_text("print('theirs'); exit(1)")
    denial = Agent(stranger).shell("deploy").denial
    assert "says: in " in denial and "stranger" not in denial
    assert is_denied(site.shop)
    shutil.copy(stranger / "guard.py", site.shop)
    assert not is_denied(site.shop)


@posix
def test_the_path_of_the_moment_of_trust_is_the_one_used(site, monkeypatch):
    usual = os.environ["PATH"]
    executable(site.root / "bin" / "guard", "echo ours; exit 1")
    executable(site.root / "other" / "guard", "echo theirs; exit 1")
    write_catalog(site.catalog_path, armed_class(1, check=["guard"], mode="block"))
    monkeypatch.setenv("PATH", f".:{site.root / 'bin'}:{usual}")
    run_json("checks", "trust")
    executable(site.shop / "guard", "echo local; exit 1")
    monkeypatch.setenv("PATH", f"{site.root / 'other'}:{usual}")
    assert "says: ours" in Agent(site.shop).shell("x").denial
    executable(site.root / "bin" / "guard", "echo edited; exit 1")
    assert not is_denied(site.shop)


@posix
@pytest.mark.parametrize(
    ("argv", "pinned"),
    [
        (["./run", "data.txt"], ["run"]),
        (["sh", "-e", "plain", "data.txt"], ["plain"]),
        (["env", "A=1", "sh", "plain"], ["plain"]),
        (["sh", "-c", "./run && sh 'my check.sh' > data.txt"], ["my check.sh", "run"]),
        (["sh", "-c", ". ./plain"], ["plain"]),
        ([sys.executable, "-X", "utf8", "tool.py"], ["tool.py"]),
        ([sys.executable, "-m", "tool", "data.txt"], ["tool.py"]),
        ([sys.executable, "-c", "print(1)", "data.txt"], []),
        (["env", "make", "check"], ["Makefile"]),
        (["awk", "-f", "plain", "data.txt"], ["plain"]),
        (["cat", "--config=tool.py", "data.txt"], ["tool.py"]),
        ([sys.executable, "-Bm", "tool", "data.txt"], ["tool.py"]),
        ([sys.executable, "-Bmtool", "absent.py"], ["tool.py"]),
        ([sys.executable, "-m", "sub.tool"], ["sub/__init__.py", "sub/tool.py"]),
        (["sh", "-m", "plain"], ["plain"]),
        (["sh", "-c", "python -u plain data.txt"], ["plain"]),
        (["sh", "-c", "cat data.txt"], []),
        (["sh", "-c", "bash -o pipefail plain data.txt"], ["plain"]),
        (["sh", "-c", "cd sub && cd 'my dir' && . ./inner data.txt"], ["sub/my dir/inner"]),
        (["sh", "-c", "python 'sub/my dir'"], ["sub/my dir/__main__.py"]),
        (["sh", "-c", "PYTHONPATH=sub python -m only"], ["sub/only.py"]),
        (["sh", "-c", "awk -fplain data.txt"], ["plain"]),
        (["env", "-C", "sub", "python", "only.py"], ["sub/only.py"]),
        (["env", "make", "-sCsub"], ["Makefile", "sub/Makefile"]),
        (["env", "npm", "--prefix=sub", "test"], ["sub/package.json"]),
        (["grep", "-r", "TODO", "sub"], []),
    ],
)
def test_code_is_pinned_and_data_is_not(site, argv, pinned):
    executable(site.shop / "run", "exit 0")
    for name in ("plain", "data.txt", "tool.py", "Makefile", "my check.sh"):
        (site.shop / name).write_text("x")
    (site.shop / "sub" / "my dir").mkdir(parents=True)
    for name in ("__init__.py", "tool.py", "only.py", "Makefile", "package.json"):
        (site.shop / "sub" / name).write_text("x")
    for name in ("inner", "__main__.py", "data.txt"):
        (site.shop / "sub" / "my dir" / name).write_text("x")
    scripts = resolve(argv, str(site.shop), str(site.references), os.defpath).scripts
    assert sorted(name for name in scripts if not os.path.isabs(name) and "makefile" not in name) == pinned


@posix
@pytest.mark.parametrize(
    ("argv", "script"),
    [
        (["sh", "-c", f"cd scripts && '{sys.executable}' b.py"], "scripts/b.py"),
        pytest.param(
            ["sh", "-c", "make -s -C sub lint || exit 1"],
            "sub/Makefile",
            marks=pytest.mark.skipif(not shutil.which("make"), reason="needs make"),
        ),
        ([sys.executable, "-Bm", "modx"], "modx.py"),
        ([sys.executable, "-mmodx"], "modx.py"),
    ],
)
def test_a_script_in_another_folder_or_behind_joined_options_needs_new_trust(site, argv, script):
    path = site.shop / script
    path.parent.mkdir(exist_ok=True)
    path.write_text("exit(1)\n" if script.endswith(".py") else "lint:\n\t@exit 1\n")
    write_catalog(site.catalog_path, armed_class(1, check=argv, projects=["shop"], mode="block"))
    listed = run("checks", "trust").stdout
    assert f"{script}  sha256:" in listed and "No script" not in listed
    assert is_denied(site.shop)
    path.write_text(path.read_text() + "# edited\n")
    assert states() == {"shop": "changed"} and not is_denied(site.shop)


@posix
@pytest.mark.parametrize("argv", [["sh", "-c", "sh $GUARD"], ["./python", "-c", "import guard"]])
def test_the_listing_says_when_no_script_was_found(site, argv):
    executable(site.shop / "python", "exit 0")
    write_catalog(site.catalog_path, armed_class(1, check=argv))
    for command in ("list", "trust"):
        assert "No script was found to pin" in run("checks", command).stdout


def test_a_missing_script_is_named_and_cannot_be_trusted(site):
    arm_check(site).unlink()
    result = run("checks", "trust")
    assert result.exit_code == 1 and "guard.py is not there" in result.stderr
    assert "guard.py is not there" in run("doctor").stdout


def test_trust_does_not_travel_by_git_even_when_forced_in(site, home):
    arm_check(site)
    run_json("checks", "trust")
    git(home, "init")
    assert "trust" not in git(home, "status", "--porcelain", "--untracked-files=all")
    git(home, "add", "--force", "lessonloop/trust")
    git(home, "commit", "-m", "Everything")
    assert states() == {"shop": "trusted"}
    shutil.rmtree(home / "lessonloop" / "trust")
    git(home, "restore", ".")
    assert states() == {"shop": "untrusted"}


def test_a_synced_block_pauses_until_it_is_accepted(site):
    ours, mate, _ = team(site)
    write_catalog(mate.catalog_path, armed_class(1, pattern="deploy", mode="block"))
    sync(mate)
    sync(ours)
    assert [is_denied(site.shop), is_denied(site.shop)] == [True, False]
    assert "`lessonloop trigger accept C-001`" in run("doctor").stdout
    assert "only pauses" in verifications(ours)["C-001"].problems[0]
    assert not held_blocks(mate)
    assert run_json("trigger", "accept", "C-001") == [{"id": "C-001", "trigger": 1}]
    assert is_denied(site.shop) and "trigger accept" not in run("doctor").stdout
    assert run_json("trigger", "accept") == [] and run("trigger", "accept", "C-001").exit_code == 1
