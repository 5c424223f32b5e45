"""What only one of the real clients can show."""

import json
import shutil

import pytest

from lessonloop.core.clients import client_named
from lessonloop.core.store.firings import read_firings
from support.clients import trust_in_codex
from support.hook import armed_class, question_of, write_catalog
from support.real_client import converse, converse_in, needs, tool
from support.site import run, run_json

RISKY = tool("Bash", command="echo dropdb >> runs.txt; dropdb x")


@pytest.fixture(autouse=True)
def catalog(site):
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb"))


@needs("codex")
@pytest.mark.parametrize("model", ["gpt-5.5", ""])
def test_codex_runs_the_hook_exactly_when_doctor_says_that_it_is_trusted(site, model):
    run_json("hooks", "install", "--client", "codex")
    options = ["--untrusted", *(["--model", model] if model else [])]
    for is_trusted in (False, True):
        if is_trusted:
            trust_in_codex()
        assert ("until you have trusted" not in run("doctor").stdout) == is_trusted
        talk = converse_in("codex", site.shop, [RISKY, "Done."], options=options)
        assert (talk.first_heard(question_of(1)) == 1) == is_trusted


@needs("codex")
def test_codex_pauses_a_patch_for_its_second_file(site):
    write_catalog(site.catalog_path, armed_class(1, tools=["write"], path="*.env", pattern="KEY="))
    run_json("hooks", "install", "--client", "codex")
    patch = "*** Begin Patch\n*** Add File: a.py\n+x = 1\n*** Add File: a.env\n+KEY=1\n*** End Patch\n"
    turn = {"tools": [{"name": "exec", "input": f"text(await tools.apply_patch({json.dumps(patch)}));"}]}
    assert converse_in("codex", site.shop, [turn, "Done."]).first_heard(question_of(1)) == 1
    assert not (site.shop / "a.py").exists()


@needs("codex")
@needs("opencode")
def test_rules_reach_codex_without_hiding_claude_md_from_opencode(site):
    (site.shop / "CLAUDE.md").write_text("Always hum.\n")
    run_json("hooks", "install", "--client", "codex", "--client", "opencode")
    run_json("sort", site.append("Seed the shop first")[0].id, "local", "--layer", "L1")
    assert "Seed the shop first" in converse_in("codex", site.shop, ["Done."]).opening
    opening = converse_in("opencode", site.shop, ["Done."]).opening
    assert "Seed the shop first" in opening and "Always hum." in opening


@needs("copilot")
@pytest.mark.parametrize("clients", [["claude"], ["claude", "copilot"]])
def test_copilot_acts_once_when_it_runs_claude_codes_entry(site, clients):
    for client in clients:
        run_json("hooks", "install", "--client", client)
    (site.shop / ".claude").mkdir()
    shutil.copy(client_named().settings_file(), site.shop / ".claude/settings.json")
    talk = converse_in("copilot", site.shop, [RISKY, RISKY, "Done.\n\nLESSONS:\n- Copy first"])
    assert talk.first_heard(question_of(1)) == 1 and (site.shop / "runs.txt").read_text() == "dropdb\n"
    firings = [(each.client, each.outcome) for each in read_firings(site.workspace)]
    assert firings == [("copilot", "asked"), ("copilot", "passed")] and site.texts() == ["Copy first"]


@needs("claude")
def test_claude_code_guards_monitor_and_an_added_folder(site, tmp_path):
    write_catalog(site.catalog_path, armed_class(1, pattern="dropdb", mode="block", projects=["shop"]))
    run_json("hooks", "install")
    (added := tmp_path / "added").mkdir()
    monitor = tool("Monitor", command="dropdb x", description="Watch", timeout_ms=1000)
    turns = [
        tool("Bash", command=f"cd {added}"),
        monitor,
        tool("Bash", command="pwd"),
        "LESSONS:\n- Copy first",
    ]
    talk = converse(site.shop, turns, tools="Bash,Monitor", options=["--add-dir", added])
    assert talk.first_heard(question_of(1)) == 2 and talk.heard()[3].count(str(added)) > talk.heard()[
        2
    ].count(str(added))
    assert site.texts("shop") == ["Copy first"]


@needs("claude")
def test_claude_code_asks_a_workflows_subagents_for_lessons(site):
    run_json("hooks", "install")
    script = (
        'export const meta = { name: "look", description: "Look", phases: [] }\n'
        'await agent("FIRST look"); return await agent("SECOND look", { agentType: "general-purpose" })'
    )
    reports = {"FIRST": ["LESSONS:\n- Copy first"], "SECOND": ["Seen.\nLESSONS:\n- Lock first"]}
    turns = [tool("Workflow", script=script), "Waiting.", "Done."]
    talk = converse(site.shop, turns, subagents=reports, tools="Workflow")
    assert [talk.first_heard("End your report with", lane) for lane in reports] == [0, 0]
    assert site.texts() == ["Copy first", "Lock first"]


@needs("claude")
def test_claude_code_runs_no_hook_from_the_settings_that_doctor_says_it_rejects(site):
    run_json("hooks", "install")
    path = client_named().settings_file()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"cleanupPeriodDays": "30"}))
    assert "rejects all of" in run("doctor").stdout
    assert converse(site.shop, [RISKY, "Done."]).first_heard(question_of(1)) is None


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        pytest.param(*each, marks=needs(each[0]))
        for each in (
            ("claude", "shop/.claude/settings.json", '{"disableAllHooks": true}'),
            ("codex", "user/.codex/config.toml", "[features]\nhooks = false"),
            ("gemini", "shop/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
            ("copilot", "user/.copilot/hooks/lessonloop.json", '{"disableAllHooks": true}'),
            ("copilot", "shop/.github/copilot/settings.json", '{"disableAllHooks": true}'),
            ("copilot", "shop/.claude/settings.json", '{"disableAllHooks": true}'),
        )
    ],
)
def test_a_switch_that_doctor_names_does_silence_the_hook(site, client, name, text):
    run_json("hooks", "install", "--client", client)
    (path := site.root / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(json.loads(path.read_text()) | json.loads(text)) if path.exists() else text)
    assert converse_in(client, site.shop, [RISKY, "Done."]).first_heard(question_of(1)) is None
    assert "runs no hook" in run("doctor").stdout


@pytest.mark.parametrize(
    ("client", "name", "field"),
    [
        pytest.param(*each, marks=needs(each[0]))
        for each in (
            ("gemini", "read_file", "file_path"),
            ("copilot", "view", "path"),
            ("opencode", "read", "filePath"),
        )
    ],
)
def test_a_failed_read_sets_off_a_trigger(site, client, name, field):
    write_catalog(site.catalog_path, armed_class(1, on="tool_failed", tools=["Read"], path="gone.txt"))
    run_json("hooks", "install", "--client", client)
    turns = [tool(name, **{field: str(site.shop / "gone.txt")}), tool("Bash", command="ls"), "Done."]
    assert converse_in(client, site.shop, turns).first_heard(question_of(1)) == (
        1 if client == "copilot" else 2
    )
