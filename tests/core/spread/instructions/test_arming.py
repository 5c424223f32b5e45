"""From a rule to its breaches, an armed class, and a pointer."""

import json
import os
import stat

import pytest
import time_machine

from support.advisor import scripted_advisor
from support.hook import Agent
from support.instructions import EDIT, days_ago
from support.site import git, run, run_json

RULES = (
    "# Shop\n\n- Always run `make lint` before committing. Keep commits small.\n- Never run `git stash`.\n"
)


def test_breaches_are_split_where_git_says_that_the_line_was_written(shop, tmp_path):
    shop.commit({"CLAUDE.md": RULES.rpartition("- Never")[0]}, days_ago(20))
    shop.commit({"CLAUDE.md": RULES}, days_ago(10))
    shop.converse(days_ago(25), EDIT, "git commit", "git stash", "git stash")
    shop.converse(days_ago(15), EDIT, "make lint", "git commit", "git stash")
    shop.converse(days_ago(5), "make lint", EDIT, "git commit", 'echo "do git stash"')
    shop.converse(
        days_ago(4), "git stash", output="The user doesn't want to proceed with this tool use.", is_error=True
    )
    shop.converse(days_ago(3), "git stash", cwd=tmp_path / "elsewhere")
    lint, stash = (rule["breaches"] for rule in shop.rules())
    assert lint == {
        "before": {"conversations": 1, "affected": 1},
        "after": {"conversations": 3, "affected": 1},
    }
    assert stash == {
        "before": {"conversations": 2, "affected": 2},
        "after": {"conversations": 2, "affected": 0},
    }
    assert "Since then: broken 1 of 2 times, in 1 of 3 conversations." in run("instructions").stdout


def test_counts_grow_with_new_work_and_outlive_the_transcripts(shop):
    shop.commit({"CLAUDE.md": RULES}, days_ago(10))
    first = shop.converse(days_ago(5), "git stash --token=ghp_" + "a1" * 18)
    assert shop.rules()[1]["broken"]["times"] == 1
    first.unlink()
    shop.converse(days_ago(2), "git stash")
    assert shop.rules()[1]["broken"] == {"conversations": 2, "affected": 2, "times": 2}
    [kept] = (shop.site.workspace.state / "scan").glob("breaches-*")
    assert "ghp_a1" not in kept.read_text()
    assert os.name == "nt" or stat.S_IMODE(kept.stat().st_mode) == 0o600


def test_a_history_given_by_hand_counts_whatever_folder_it_names(shop, tmp_path):
    shop.commit({"CLAUDE.md": RULES}, days_ago(10))
    given = shop.converse(days_ago(5), "git stash", cwd="C:\\work\\other").rename(tmp_path / "given.jsonl")
    assert shop.rules()[1]["breaches"] is None
    assert shop.rules("--history", given)[1]["breaches"]["after"]["affected"] == 1
    run("scan", given)
    assert shop.rules()[1]["breaches"]["after"]["affected"] == 1


def test_without_a_date_there_is_only_a_total(shop, tmp_path, monkeypatch):
    shop.commit({"CLAUDE.md": RULES}, days_ago(10))
    shop.commit({"a": ""})
    git(tmp_path, "clone", "--quiet", "--depth=1", shop.folder.as_uri(), "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    shop.converse(days_ago(5), "git stash", cwd=tmp_path / "shallow")
    rule = shop.rules()[1]
    assert (rule["written"], rule["breaches"], rule["broken"]["affected"]) == (None, None, 1)


def test_what_the_rule_asks_for_is_no_breach(shop):
    shop.commit({"CLAUDE.md": "Use `uv run pytest`, not `pytest`."}, days_ago(10))
    shop.converse(days_ago(5), "uv run pytest")
    shop.converse(days_ago(4), "pytest", output="uv run pytest")
    assert shop.rules()[0]["breaches"]["after"] == {"conversations": 2, "affected": 1}


def test_an_armed_rule_pauses_the_agent_in_its_project_alone_and_can_be_undone(shop):
    shop.write({"CLAUDE.md": RULES, "GEMINI.md": "Run `make lint` before each commit."})
    before = shop.site.files()
    assert "[[trigger]]" in run("instructions", "arm", "CLAUDE.md:3", "--dry-run").stdout
    assert shop.site.files() == before
    [class_id] = run_json("instructions", "arm", "CLAUDE.md:3")["classes"]
    denial = Agent(shop.folder).shell("git commit -m x").denial
    assert (
        f"{class_id}] Have you run `make lint` since your last edit?\nHint: CLAUDE.md says: Always run"
        in denial
    )
    assert Agent(shop.folder, "s2").shell("make lint && git commit -m x").silent
    assert Agent(shop.site.project("billing"), "s3").shell("git commit -m x").silent
    machine = shop.site.workspace.catalog().get(class_id).machine()
    assert ([each["strength"] for each in machine["measure"]], len(machine["symptom"])) == (["hook"], 1)
    assert [rule["class"] for rule in shop.rules()] == [class_id, None, class_id]
    assert "already armed" in run("instructions", "arm", "GEMINI.md:1").stderr
    run("undo")
    assert Agent(shop.folder, "s4").shell("git commit -m x").silent


def test_a_rule_of_the_users_own_acts_everywhere_and_a_new_project_is_registered(shop, tmp_path, monkeypatch):
    shop.folder = tmp_path / "fresh"
    shop.write({"~/.claude/CLAUDE.md": "Never run `git stash`.", "AGENTS.md": "Never run `make clean`."})
    monkeypatch.chdir(shop.folder)
    for place in ("~/.claude/CLAUDE.md:1", "AGENTS.md:1"):
        assert "No agent is asked yet" in run("instructions", "arm", place).stderr
    assert Agent(tmp_path).shell("git stash").denial
    assert Agent(shop.folder).shell("make clean").denial
    assert [each.name for each in shop.folder.iterdir()] == ["AGENTS.md"]


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("CLAUDE.md", "such as"),
        ("CLAUDE.md:1", "holds no rule"),
        ("x.md:1", "Loaded: CLAUDE.md"),
        ("CLAUDE.md:6", "no drafted"),
    ],
)
def test_a_wrong_place_is_refused(shop, place, said):
    shop.write({"CLAUDE.md": RULES + "\nBe kind.\n"})
    result = run("instructions", "arm", place)
    assert (result.exit_code, said in result.stderr) == (1, True)


def work_without_a_breach(shop):
    for day in range(1, 9):
        shop.converse(days_ago(-day), EDIT, "make lint", "git commit")
    run("scan")


def test_a_rule_shrinks_only_once_its_class_has_held_and_undo_brings_it_back(shop):
    saved = b"\xef\xbb\xbf" + RULES.replace("\n", "\r\n").encode()
    shop.commit({"CLAUDE.md": saved}, days_ago(30))
    for day in range(1, 5):
        shop.converse(days_ago(day), EDIT, "git commit")
    assert "Arm it first" in run("instructions", "shrink", "CLAUDE.md:3").stderr
    [class_id] = run_json("instructions", "arm", "CLAUDE.md:3")["classes"]
    run("scan")
    assert "too early" in run("instructions", "shrink", "CLAUDE.md:3").stderr
    work_without_a_breach(shop)
    with time_machine.travel(days_ago(-10)):
        assert "instructions shrink CLAUDE.md:3" in run("instructions").stdout
        pointer = f"- `git commit`: see lessonloop {class_id}. Keep commits small."
        assert f"+{pointer}" in run_json("instructions", "shrink", "CLAUDE.md:3", "--dry-run")["diff"]
        assert (shop.folder / "CLAUDE.md").read_bytes() == saved
        run("instructions", "shrink", "CLAUDE.md:3")
        assert f"\r\n{pointer}\r\n".encode() in (shop.folder / "CLAUDE.md").read_bytes()
        rule = shop.rules()[0]
        assert (rule["class"], rule["trigger"], rule["can_shrink"]) == (class_id, None, False)
        run("undo")
        assert (shop.folder / "CLAUDE.md").read_bytes() == saved
        shop.converse(days_ago(-9), EDIT, "git commit")
        run("scan")
        assert "broken again" in run("instructions", "shrink", "CLAUDE.md:3").stderr


def test_a_pointer_to_a_class_that_is_gone_is_a_problem(shop):
    shop.write({"CLAUDE.md": "- `git commit`: see lessonloop C-777."})
    assert shop.problems() == ["It points to C-777, which is retired or not in your catalog."]


def test_a_pointer_follows_its_class_through_two_merges(shop, site):
    shop.write({"CLAUDE.md": "- `git commit`: see lessonloop C-001."})
    run_json("class", "merge", "C-001", "C-002")
    run_json("class", "merge", "C-002", "C-003")
    assert (shop.problems(), shop.rules()[0]["class"]) == ([], "C-003")


def test_the_advisors_drafts_must_pass_their_examples_and_the_history(shop):
    rules = [
        "Never silence the linter.",
        "Do not be wasteful.",
        "Never guess.",
        "Always check.",
        "Never rush.",
    ]
    shop.commit(
        {"CLAUDE.md": "\n".join([*rules, "The shop sells tea.", "Never run `git stash`."])}, days_ago(9)
    )
    shop.converse(
        days_ago(3),
        *["ls src"] * 25,
        ("Edit", {"file_path": "a.py", "old_string": "x", "new_string": "x # noqa"}),
    )
    advisor = scripted_advisor(shop.site.workspace)
    [prompt] = run_json("instructions", "advise", "--dry-run")["prompts"]
    sent = [json.loads(line) for line in prompt.split("\n") if line.startswith('{"id"')]
    assert ([each["text"] for each in sent], advisor.prompts) == (rules, [])
    tables = [
        {"adds": "noqa", "fires": ["# noqa"], "quiet": ["x"], "question": "Can you mend the code instead?"},
        {"command": "ls", "fires": ["ls"], "quiet": ["pwd"]},
        {"command": "guess", "fires": ["think"], "quiet": ["pwd"]},
        {"check": ["sh", "x"], "fires": ["a"], "quiet": ["b"]},
    ]
    advisor.reply(
        json.dumps(
            {"triggers": [{"rule": row["id"], **table} for row, table in zip(sent, tables, strict=False)]}
        )
    )
    kept, *others = run_json("instructions", "advise")
    assert kept["breaches"]["after"] == {"conversations": 1, "affected": 1}
    for rule, why in zip(
        others, ["matches 25 of 25", "its own example", "`check`", "found nothing"], strict=True
    ):
        assert (rule["trigger"], why in rule["note"]) == (None, True)
    assert (run_json("instructions", "advise"), len(advisor.prompts)) == ([], 1)
    assert "matches 25 of 25" in run("instructions", "arm", "CLAUDE.md:2").stderr
    run("instructions", "arm", "CLAUDE.md:1")
    denial = Agent(shop.folder).use("Write", file_path="b.py", content="y  # noqa").denial
    assert "Can you mend the code instead?\nHint: CLAUDE.md says: Never silence the linter." in denial


def test_an_answer_that_is_no_list_is_refused_and_the_rule_can_be_sent_again(shop):
    shop.write({"CLAUDE.md": "Never guess."})
    advisor = scripted_advisor(shop.site.workspace, '{"triggers": "none"}')
    for _ in range(2):
        assert "no list of triggers" in run("instructions", "advise").stderr
    assert len(advisor.prompts) == 2


def test_a_rule_that_is_as_short_as_a_pointer_stays(shop):
    shop.commit({"CLAUDE.md": RULES}, days_ago(30))
    run_json("instructions", "arm", "CLAUDE.md:4")
    assert "no longer than a pointer" in run("instructions", "shrink", "CLAUDE.md:4").stderr
