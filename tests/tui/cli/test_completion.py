import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from lessonloop.tui.cli.main import lessonloop


def offered(line):
    *words, typed = line.split(" ")
    return ShellComplete(lessonloop, {}, "lessonloop", "").get_completions(words, typed)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("s", "scan schedule sort starters stats suggest sync"),
        ("class re", "recurrence reopen replace retire"),
        ("sort x --n", "--new --new-key --not-platform"),
        ("sort x ", "trash local class doctrine fix"),
        ("class show c-", "C-001 C-002 C-003"),
        ("class move shop:W-001 C-001 --from C-002", "C-002"),
        ("sort x class --class C-00", "C-001 C-002 C-003"),
        ("trigger verify C-001 C-003", "C-003"),
        ("inbox --project ", "shop склад"),
        ("sort x doctrine --to С", "склад"),
    ],
)
def test_commands_options_classes_and_projects(site, line, expected):
    site.project("склад")
    assert [each.value for each in offered(line)] == expected.split()


def test_open_lessons_come_with_their_text_made_safe(site):
    [lesson] = site.append("a bell\a rang")
    assert [(each.value, each.help) for each in offered("sort ")] == [(lesson.id, "a bell␇ rang")]


def test_a_missing_or_broken_home_offers_nothing_and_stays_as_it_is(home):
    assert offered("sort ") == offered("class show ") == [] and not home.exists()
    (home / "lessonloop").mkdir(parents=True)
    (home / "lessonloop/config.toml").write_text("[")
    assert offered("inbox --project ") == []


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(("line", "expected"), [("do", "doctor doctrine"), ("class show C-002", "C-002")])
def test_in_bash(site, line, expected):
    script = f"""
        ((BASH_VERSINFO[0] >= 5)) || exit 77
        PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH
        eval "$(_LESSONLOOP_COMPLETE=bash_source lessonloop)"
        COMP_WORDS=(lessonloop {line}); COMP_CWORD={len(line.split())}
        _lessonloop_completion lessonloop; echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash", "-c", script], capture_output=True, encoding="utf-8")
    if done.returncode == 77:
        pytest.skip("needs a newer bash")
    assert (done.stdout.strip(), done.stderr) == (expected, "")
