"""What 0.1.0 stored opens whole. A later format needs a migration that passes these tests as they are."""

import json
import shlex
import subprocess

import pytest

from lessonloop.core.guard.verify.records import verifications
from lessonloop.core.store.firings import read_firings
from lessonloop.core.store.workspace import Workspace
from support import released
from support.hook import Agent, run_hook
from support.operator import workbench
from support.site import git, run, run_json

STORED = released.RELEASED / "0.1.0"
BOM = b"\xef\xbb\xbf"


@pytest.fixture
def root(unpack):
    return unpack(STORED)


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def files_under(root):
    paths = (path for path in root.rglob("*") if path.is_file())
    passing = ("lock", "index", "registry", "last-good")
    return {path: path.read_bytes() for path in paths if path.name not in passing}


def test_the_stored_bytes_survived_the_clone_and_name_no_machine():
    inbox = (STORED / "workspace/склад/audit/lessons-inbox.md").read_bytes()
    assert inbox.startswith(BOM) and inbox.count(b"\n") == inbox.count(b"\r\n") > 0
    for path, data in files_under(STORED).items():
        assert not any(mark in data for mark in (b"/tmp/", b"/var/", b"/.venv/")), path


def test_projects_lessons_and_advice(root):
    assert columns(run_json("projects"), "name", "missing") == [
        ("shop", False),
        ("склад", False),
        ("unregistered", False),
    ]
    lessons = run_json("inbox")
    assert [each["project"] for each in lessons] == ["shop"] * 6 + ["склад"] * 2 + ["unregistered"]
    assert lessons[1]["text"] == "expected one coupon → got two → workaround dedupe"
    assert columns(lessons[6:7], "id", "text") == [("fad792ea6dcc", "ярлыки печатаются парами")]
    assert lessons[7]["date"] == "2026-03-12"
    advised = run_json("advise", "--limit", "0")["lessons"]
    assert [each["advice"]["classes"] for each in advised] == [["C-002"]] + [[]] * 8
    assert run_json("advise", "status")["command"][:3] == ["ollama", "run", "tiny"]
    kafka = run_json("add", "--project", "shop", "kafka lost an offset")[0]["id"]
    assert "kafka" in run("sort", kafka, "local").stderr


def test_classes_measures_firings_and_verification(root):
    assert columns(run_json("class", "list"), "id", "incidents") == [
        ("C-001", ["shop:W-001", "shop:W-022"]),
        ("C-002", ["shop:W-002", "склад:P-001"]),
        ("C-003", ["shop:W-020", "shop:W-021"]),
        ("C-004", ["shop:W-004"]),
    ]
    stats = run_json("stats")
    assert (stats["measured"], stats["recurred"], stats["mtbr_days"], stats["hook"]["calls"]) == (1, 1, 36, 2)
    assert [(each.class_id, each.outcome) for each in read_firings(Workspace())] == [
        ("C-001", "asked"),
        ("C-001", "passed"),
    ]
    states = {name: each.state for name, each in verifications(Workspace()).items()}
    assert states == dict.fromkeys(("C-001", "C-002", "C-004"), "verified")
    assert columns(run_json("checks", "list"), "id", "state") == [("C-002", "trusted")]
    assert run_json("trigger", "accept") == [{"id": "C-004", "trigger": 1}]


def test_rules_notices_and_ledgers(root):
    rules = run_json("doctrine", "list")
    assert columns(rules, "topic", "rule", "layer") == [
        ("git", "stage by name", "L1"),
        ("locks", "Lock first.", "L2"),
        ("кодировки", "называть кодировку", "L2"),
    ]
    assert [columns(each["notices"], "project", "state") for each in rules] == [
        [("склад", "unread")],
        [],
        [("shop", "read")],
    ]
    assert columns(run_json("doctrine", "list", "--local"), "project", "layer") == [
        ("shop", "L1"),
        ("склад", "L2"),
    ]
    verdicts = sorted(each["verdict"] for each in run_json("claims", "ledger"))
    assert verdicts == ["confirmed"] + ["contradicted"] * 3


def test_nothing_that_was_done_is_done_again(root):
    inbox = root / "склад/audit/lessons-inbox.md"
    # With these gone, only the stored cursors know that they were written.
    inbox.write_bytes(inbox.read_bytes().partition("- [ ] склад:W-004".encode())[0])
    next((root / "склад/audit/notices").iterdir()).unlink()
    before = (
        (root / "shop/audit/lessons-inbox.md").read_bytes(),
        (root / "shop/audit/wins.jsonl").read_bytes(),
    )
    harvested = run_json("harvest")
    assert ([each["key"] for each in harvested["brought"]], harvested["notices"]) == (["склад:P-007"], [])
    assert run("claims", "audit").exit_code == 1 and run_json("claims", "condense")["added"] == 0
    assert ("digest", False) in columns(run_json("tick"), "task", "ran")
    assert (root / "shop/audit/lessons-inbox.md").read_bytes() == before[0]
    assert (root / "shop/audit/wins.jsonl").read_bytes() == before[1]


def test_doctor_finds_only_what_was_left_open(root):
    findings = json.loads(run("doctor", "--json").stdout)
    assert {each["class"] for each in findings} == {"C-003", "C-004"}, findings


def test_the_history_matches_git_and_an_undone_number_stays_taken(root):
    history = run_json("history")
    assert columns(history[1:], "action", "key", "undone") == [
        ("trash", None, False),
        ("local", None, False),
        ("class", "shop:W-022", False),
        ("class", "склад:P-001", False),
        ("local", None, False),
        ("doctrine", "shop:W-023", False),
        ("move rule", None, False),
        ("doctrine", "склад:W-005", False),
        ("class", "shop:W-024", True),
        ("undo", "shop:W-024", False),
    ]
    commits = {each["commit"] for each in history} - {None}
    assert len(commits) == 8 and commits < set(git("home/references", "rev-list", "HEAD").split())
    assert git("home/references", "status", "--porcelain") == ""
    assert run_json("sort", run_json("inbox")[0]["id"], "class", "--class", "C-002")["key"] == "shop:W-025"


def test_every_stored_decision_can_be_undone(root):
    assert [run_json("undo")["undoes"] for _ in range(9)] == list(range(9, 0, -1))
    assert "nothing to undo" in run("undo").stderr
    assert len(run_json("inbox")) == 9 + 7
    assert columns(run_json("class", "list")[:2], "incidents", "measures") == [
        (["shop:W-001"], []),
        (["shop:W-002"], []),
    ]
    assert [each["topic"] for each in run_json("doctrine", "list")] == ["locks"]
    assert (root / "склад/audit/lessons.md").read_bytes() == BOM + "# Уроки\r\n".encode()
    assert not list((root / "склад/audit/notices").iterdir())
    assert not (root / "client/rules/lessonloop.md").exists()
    assert git("home/references", "status", "--porcelain") == ""


def test_the_stored_hook_command_acts(root, monkeypatch):
    monkeypatch.delenv("LESSONLOOP_HOME")
    hooks = json.loads((root / "client/settings.json").read_bytes())["hooks"]

    def send(payload):
        [group] = hooks[payload["hook_event_name"]]
        [entry] = group["hooks"]
        return run_hook(payload, [entry["command"], *entry["args"]])

    shop = Agent(root / "shop", "later")
    assert "Is risk 1 under control?" in send(shop.shell_payload("reindex --force")).denial
    assert [bool(send(shop.shell_payload("wipe orders")).denial) for _ in range(2)] == [True, False]
    assert send(shop.shell_payload("migrate")).silent
    (root / "shop/backup").unlink()
    assert "Is risk 2 under control?" in send(shop.shell_payload("migrate")).denial
    assert "stage by name" in send(Agent(root / "склад").payload("UserPromptSubmit", prompt="Go on.")).note


def test_the_stored_cron_line_runs_upkeep(root):
    words = shlex.split((root / "crontab").read_text().splitlines()[1])
    subprocess.run(words[5 : words.index(">/dev/null")], check=True)
    assert "склад:P-007" in run_json("inbox", "--project", "склад")[-1]["text"]


def test_what_was_installed_is_recognised_and_taken_out(root):
    assert not run_json("schedule", "install")["changed"]
    assert run_json("schedule", "uninstall")["changed"]
    assert (root / "crontab").read_text() == "0 3 * * * backup\n"
    assert run_json("hooks", "uninstall")["restored"] == ["lessons_gate.py"]
    own = {"matcher": "Agent", "hooks": [{"type": "command", "command": "lessons_gate.py"}]}
    settings = json.loads((root / "client/settings.json").read_bytes())
    assert settings == {"model": "any", "hooks": {"PreToolUse": [own]}}


async def test_the_workbench_opens_it(root):
    async with workbench() as operator:
        assert len(operator.queue) == 9


@pytest.mark.parametrize(
    ("name", "ours", "newer"),
    [("config.toml", "format = 1", "format = 99"), ("decisions.jsonl", '"format": 1', '"format": 99')],
)
def test_a_newer_format_is_refused_and_nothing_changes(root, name, ours, newer):
    path = root / "home/lessonloop" / name
    path.write_bytes(newer.encode().join(path.read_bytes().rsplit(ours.encode(), 1)))
    before = files_under(root)
    # The ways out must work whatever is broken.
    always = (["hooks", "off"], ["hooks", "on"], ["hooks", "uninstall"], ["schedule", "uninstall"])
    for step in json.loads((STORED / "contract.json").read_bytes())["tour"]:
        if step["run"] not in always:
            result = run(*step["run"], stdin=step["stdin"])
            assert result.exit_code == 1, step["run"]
            assert f"{name} has format 99" in result.output and "Upgrade" in result.output, step["run"]
    assert files_under(root) == before
    assert run("doctor").stdout.count("has format 99") == 1
    assert [run(*words).exit_code for words in always] == [0] * 4
