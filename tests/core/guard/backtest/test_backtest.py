import json

import pytest
from click.testing import CliRunner

from lessonloop.catalog.errors import Refusal
from lessonloop.core.classes.editing import create_class
from lessonloop.core.guard.backtest.run import backtest
from lessonloop.core.guard.backtest.wording import rate_sentence
from lessonloop.core.store.workspace import Workspace
from lessonloop.tui.cli.backtest import backtest as command
from support.transcripts import Conversation
from support.triggers import before, class_with


def commands(path, *rows):
    path.write_text(
        "".join(json.dumps({"command": text, "s": s}) + "\n" for s, text in rows), encoding="utf-8"
    )
    return path


def replay(*triggers, files=(), **options):
    classes = [class_with(trigger, number=number) for number, trigger in enumerate(triggers, 1)]
    return backtest(Workspace(), classes, files, **options)


def test_rates_of_the_users_own_transcripts(home):
    talk = (
        Conversation().prompt("Go").run("git push").run("git push").run("ls").call("Read", {"file_path": "a"})
    )
    talk.answer("All done").prompt("More").answer("No").save(home / "projects/p/one.jsonl")
    Conversation(agent="a").run("git push").save(home / "projects/p/one/subagents/agent-a.jsonl")
    Conversation("two").run("ls").run("ls").run("ls").save(home / "projects/q/two.jsonl")
    report = replay(before("push", tools=["shell"]), {"on": "stop", "pattern": "done"})
    push, stop = report.triggers
    assert (report.calls, report.fired, report.interrupted, report.sent_back) == (8, 3, 2, 1)
    assert (push.rate, push.tool_rate, push.noisy, push.samples) == (3 / 8, 3 / 7, True, ["git push"])
    assert (stop.rate, report.classes[1].rate) == (0.5, 0.5)
    assert (report.interruptions_per_conversation, report.most_interruptions) == (1, 2)


def test_history_is_kept_per_conversation_and_a_paused_call_then_runs(tmp_path):
    file = commands(tmp_path / "c.jsonl", (1, "pytest"), (2, "git push"), (1, "git push"))
    report = replay(before("push", unless_ran="pytest"), before("pytest"), files=[file])
    assert [result.fired for result in report.classes] == [1, 1]


def test_a_silent_repeat_still_counts_towards_the_rate(tmp_path):
    (result,) = replay(
        before("ls", "ask"), files=[commands(tmp_path / "c.jsonl", *[(1, "ls")] * 10)]
    ).triggers
    assert (result.fired, result.spoke, result.rate) == (10, 1, 1)


def test_a_call_and_its_result_count_as_one_call_and_a_forked_past_once(tmp_path):
    talk = Conversation().run("pytest", "FAILED")
    files = [talk.save(tmp_path / "a.jsonl"), talk.save(tmp_path / "fork.jsonl")]
    report = replay(before("pytest", "ask"), {"on": "after_tool", "pattern": "FAILED"}, files=files)
    assert (report.calls, report.fired, [result.fired for result in report.triggers]) == (1, 1, [1, 1])


def test_denials_compaction_and_new_files_are_replayed(tmp_path):
    talk = Conversation().run("tee a").run("x", "No", is_error=True, toolDenialKind="rule").run("tee b")
    talk.prompt("Summary", isCompactSummary=True).run("tee c")
    talk.call("Write", {"file_path": "new.py"}, "File created successfully").call(
        "Write", {"file_path": "old.py"}
    )
    files = [talk.save(tmp_path / "t.jsonl")]
    tee, new = replay(before("tee", "ask", after_block=True), before(new_file=True), files=files).triggers
    assert (tee.fired, tee.spoke, new.samples) == (2, 2, ["new.py"])


def test_projects(site, home):
    Conversation(cwd=site.shop / "src").run("deploy").save(home / "projects/a/one.jsonl")
    Conversation("two").run("deploy").save(home / "projects/b/two.jsonl")
    assert replay(before("deploy", projects=["shop"])).fired == 1
    assert replay(before("deploy"), project="shop").calls == 1


def test_samples_are_masked(tmp_path):
    file = commands(tmp_path / "c.jsonl", (1, "psql postgres://app:FAKEpw@db/x\n\x1b[2J"))
    assert replay(before("psql"), files=[file]).triggers[0].samples == ["psql postgres://app:***@db/x ␛[2J"]


def test_progress_and_cancelling(tmp_path):
    file, seen = commands(tmp_path / "c.jsonl", *[(1, "ls")] * 1000), []
    replay(before("x"), files=[file], progress=lambda done, total: seen.append(done / total))
    assert seen == sorted(seen) and (seen[0], seen[-1]) == (0, 1) and len(seen) > 50
    seen.clear()
    report = replay(files=[file], progress=lambda *now: seen.append(now), cancelled=lambda: len(seen) > 9)
    assert report.cancelled and 0 < report.calls < 1000


def test_a_regex_that_keeps_timing_out_is_named_and_dropped(tmp_path):
    file = commands(tmp_path / "c.jsonl", *[(1, "a" * 60 + "!")] * 200)
    report = replay(before(r"(\w|\w\w|a+)+$"), before("aaa", "ask"), files=[file])
    assert [(result.timed_out, result.fired) for result in report.triggers] == [(5, 0), (0, 200)]
    assert "C-001: trigger 1" in report.problems[0]


@pytest.mark.parametrize("content", [None, b"git push\n", '{"command": "ls"}\n'.encode("utf-16")])
def test_a_file_that_cannot_be_replayed_is_named(tmp_path, content):
    if content:
        (tmp_path / "wrong.jsonl").write_bytes(content)
    with pytest.raises(Refusal, match=r"wrong\.jsonl"):
        replay(files=[tmp_path / "wrong.jsonl"])


def test_the_command(tmp_path):
    create_class(Workspace(), class_with(before("push")))
    assert "nothing to replay" in CliRunner().invoke(command).stdout
    file = str(commands(tmp_path / "c.jsonl", (1, "git push"), (1, "ls")))
    data = json.loads(CliRunner().invoke(command, [file, "--json"]).stdout)
    assert (data["calls"], data["fired"], data["interrupted"]) == (2, 1, 1)
    assert data["classes"][0].items() >= {"id": "C-001", "fired": 1, "rate": 0.5}.items()
    text = CliRunner().invoke(command, [file]).stdout
    assert "fires on 1 of 2 calls (50.0%), interrupts 1 time. Over 20%: narrow it" in text


def test_it_says_how_the_matched_calls_ended(tmp_path):
    talk = Conversation().run("make docs", "Exit code 2\nmake: *** No rule to make target", is_error=True)
    talk.run("make docs 2>&1 | tail", "bash: make: command not found").run("make docs").run("ls")
    talk.run("make docs", "No", is_error=True, toolDenialKind="user-rejected")
    talk.run("make docs", "No", is_error=True, toolDenialKind="rule").run("make docs")
    talk.rows.pop()
    [result] = replay(before("make docs"), files=[talk.save(tmp_path / "t.jsonl")]).triggers
    assert result.ended == {"failed": 2, "refused": 1, "blocked": 1, "fine": 1, "unknown": 1}
    assert "Of those: 2 failed, 1 refused by you, 1 blocked" in rate_sentence(result)


def test_a_trigger_with_new_file_says_that_it_cannot_be_replayed(tmp_path):
    file = Conversation().call("Write", {"file_path": "new.py"}).save(tmp_path / "t.jsonl")
    [result] = replay(before(new_file=True), files=[file]).triggers
    assert "cannot be replayed" in rate_sentence(result)
    assert "fires on 0" not in rate_sentence(result)
