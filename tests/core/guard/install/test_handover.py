import json
import random

import pytest

from lessonloop.core.clients.hook_settings import settings_path
from lessonloop.core.guard.install.user_hooks import jobs_of
from lessonloop.tui.cli.commands import hooks as hooks_command
from support.hook import run_hook
from support.site import run, run_json


def hook(command, **more):
    return {"type": "command", "command": command, **more}


GATE = hook(r'python "C:\Users\Оля\.claude\hooks\lessons_gate.py"', timeout=5)
COUNTER = hook("python3", args=["/opt/hooks/lessons_inbox_counter.py"])
OTHER = hook("notify-send done")
THEIRS = {
    "hooks": {
        "PreToolUse": [{"matcher": "Agent", "hooks": [GATE]}, {"hooks": [OTHER]}],
        "UserPromptSubmit": [{"hooks": [OTHER, COUNTER]}],
    },
    "env": {"API_KEY": "FAKEkey"},
}


@pytest.fixture
def settings(site):
    settings_path().write_bytes(b"\xef\xbb\xbf" + json.dumps(THEIRS, indent=3).replace("\n", "\r\n").encode())
    return settings_path()


def install(side):
    return run_json("hooks", "install", "--switch-off", side)


def problems():
    return " ".join(each["problem"] for each in json.loads(run("doctor", "--json").stdout))


@pytest.mark.parametrize(
    ("command", "is_it"),
    [
        ("lessons_gate.py", True),
        ("uv run ~/.claude/hooks/lessons_gate.py --strict", True),
        (r"py -3 %USERPROFILE%\.claude\hooks\Lessons_Gate.PY", True),
        ("bash -c 'python $CLAUDE_PROJECT_DIR/my hooks/lessons_gate.py'", True),
        ("python -m hooks.lessons_gate", True),
        ("python my_lessons_gate.py", False),
        ("python lessons_gate/other.py", False),
        ("python lessons_gate.py.bak", False),
    ],
)
def test_a_script_is_known_however_it_is_spelled(command, is_it):
    assert bool(jobs_of(hook(command))) == is_it


def test_without_a_terminal_it_says_what_is_doubled_and_changes_neither_side(settings):
    result = run("hooks", "install", "--json")
    assert [each["setting"] for each in json.loads(result.stdout)["doubled"]] == [
        "lessons_request",
        "reminder",
    ]
    assert "two reminders" in result.stderr
    assert "--switch-off" in result.stderr
    assert "lessons_gate.py" in problems()
    assert "lessons_inbox_counter.py" in problems()


def test_a_terminal_is_asked(settings, monkeypatch):
    monkeypatch.setattr(hooks_command, "_is_at_a_terminal", lambda: True)
    result = run("hooks", "install", stdin="theirs\n")
    assert "two reminders" in result.stderr
    assert b"lessons_gate" not in settings.read_bytes()


def test_theirs_go_and_come_back_to_the_byte(site, settings):
    before = settings.read_bytes()
    done = install("theirs")
    assert (done["doubled"], len(done["switched_off"]["theirs"])) == ([], 2)
    assert (settings.read_bytes().count(b"lessons_"), settings.read_bytes().count(b"notify-send")) == (0, 2)
    assert "doubled" not in problems()
    assert "FAKEkey" not in (site.workspace.state / "handover.json").read_text(encoding="utf-8")
    assert not install("theirs")["changed"]
    assert len(run_json("hooks", "uninstall")["restored"]) == 2
    assert settings.read_bytes() == before


def test_ours_fall_silent_and_come_back_as_they_were(site, settings):
    site.append("one lesson")
    config = site.workspace.config_path
    config.write_text(config.read_text(encoding="utf-8") + '\n[settings]\nlessons_request = "deny"\n')
    before = config.read_text(encoding="utf-8")
    prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(site.shop), "prompt": "hi"}
    assert install("ours")["switched_off"] == {"theirs": [], "ours": ["lessons_request", "reminder"]}
    assert run_hook(prompt).silent
    assert "doubled" not in problems()
    run_json("hooks", "uninstall")
    assert config.read_text(encoding="utf-8") == before
    assert not run_hook(prompt).silent


def test_each_choice_undoes_the_other(site, settings):
    before = settings.read_bytes()
    install("theirs")
    assert install("ours")["switched_off"]["theirs"] == []
    assert b"lessons_gate" in settings.read_bytes()
    assert install("theirs")["switched_off"]["ours"] == []
    assert len(install("neither")["doubled"]) == 2
    run_json("hooks", "uninstall")
    assert settings.read_bytes() == before


def test_any_layout_comes_back_to_the_byte(settings):
    chance = random.Random(8)
    for _ in range(20):
        hooks = {
            event: [
                {"hooks": chance.choices([GATE, COUNTER, OTHER], k=chance.randint(1, 3))}
                for _ in range(chance.randrange(4))
            ]
            for event in ("PreToolUse", "Notification", "UserPromptSubmit")
        }
        before = json.dumps({"hooks": hooks}, indent=chance.choice([None, 1, "\t"])).encode()
        settings.write_bytes(before)
        install("theirs")
        assert b"lessons_" not in settings.read_bytes()
        run_json("hooks", "uninstall")
        assert settings.read_bytes() == before


@pytest.mark.parametrize(
    "edited", [{}, {"hooks": {"PreToolUse": [], "UserPromptSubmit": [{"hooks": [COUNTER]}]}}]
)
def test_theirs_come_back_once_into_settings_that_were_rewritten(settings, edited):
    install("theirs")
    settings.write_text(json.dumps({**edited, "theme": "dark"}))
    assert "gave way to our hook" in problems()
    run_json("hooks", "uninstall")
    assert json.loads(settings.read_text(encoding="utf-8")) == {
        "theme": "dark",
        "hooks": {
            "PreToolUse": [{"matcher": "Agent", "hooks": [GATE]}],
            "UserPromptSubmit": [{"hooks": [COUNTER]}],
        },
    }


def test_a_projects_own_settings_count(site):
    local = site.shop / ".claude" / "settings.local.json"
    local.parent.mkdir()
    local.write_text(before := json.dumps(THEIRS))
    assert {each["file"] for each in run_json("hooks", "install")["doubled"]} == {str(local)}
    install("theirs")
    assert "lessons_" not in local.read_text(encoding="utf-8")
    run_json("hooks", "uninstall")
    assert local.read_text(encoding="utf-8") == before


def test_a_command_that_does_more_is_left_and_named(settings):
    commands = [
        hook("python audit.py && python lessons_gate.py"),
        hook("cd ~/h && python lessons_gate.py 2>&1 || true"),
    ]
    settings.write_text(json.dumps({"hooks": {"PreToolUse": [{"hooks": commands}]}}))
    assert len(install("theirs")["doubled"]) == 1
    assert ("audit.py" in settings.read_text(encoding="utf-8"), "cd ~/h" in settings.read_text()) == (
        True,
        False,
    )
    assert "only you can take it out" in problems()


def test_doctor_names_a_job_that_nobody_does_any_more(settings):
    install("ours")
    settings.write_bytes(settings.read_bytes().replace(b"lessons_gate", b"another"))
    assert "No hook asks subagents for lessons" in problems()
