import pytest

from lessonloop.core.clients.claude.transcripts import ClaudeTranscript
from lessonloop.core.clients.past.reading import open_transcript
from lessonloop.core.clients.past.sources import sources_at
from lessonloop.core.clients.records import Answer, Prompt, TaskEnd, ToolCall, ToolResult
from support.shared import shared_file
from support.transcripts import Conversation


def told(records):
    words = {
        Prompt: lambda record: record.source,
        TaskEnd: lambda record: record.source,
        ToolCall: lambda record: record.event.tool,
        ToolResult: lambda record: record.outcome,
        Answer: lambda record: record.text + " (again)" * record.continued,
    }
    return [words.get(type(record), lambda _: "compaction")(record) for record in records]


def find_transcripts(place):
    return [source.address for source in sources_at([place], []) if source.address.endswith(".jsonl")]


def test_records_and_what_is_none(tmp_path):
    talk = Conversation().prompt("Go").answer("First a look.", "tool_use").run("ls")
    talk.run("false", "Exit code 1", is_error=True).run("rm", "No", is_error=True, toolDenialKind="rule")
    talk.add("api-request-blob", "a copy").answer("Done.").prompt("Stop hook feedback:\nSure?", isMeta=True)
    talk.answer("Yes.").prompt("<command-name>/compact</command-name>").prompt(
        "Summary", isCompactSummary=True
    )
    talk.prompt("<task-notification>").answer("Half a", None).prompt("[Request interrupted by user]")
    assert told(ClaudeTranscript(talk.save(tmp_path / "t.jsonl"))) == [
        *("person", "Bash", "returned", "Bash", "failed", "Bash", "denied"),
        *("Done.", "hook", "Yes. (again)", "compaction", "notification"),
    ]


def test_reading_on_while_the_file_is_written(tmp_path):
    path = Conversation().prompt("Привет").run("pytest", "1 failed").answer("Done").save(tmp_path / "t.jsonl")
    whole = path.read_bytes()
    path.write_bytes(whole[: whole.index(b"1 failed")])
    first = ClaudeTranscript(path)
    assert told(first) == ["person", "Bash"]
    path.write_bytes(whole)
    second = ClaudeTranscript(path, first.resume_at)
    _, result, _ = second
    assert (result.call.event.text, result.output) == ("pytest", "1 failed")
    assert second.resume_at == len(whole)
    assert told(ClaudeTranscript(path, second.resume_at)) == []


def test_bom_crlf_and_damaged_lines(tmp_path):
    path = Conversation().prompt("Go").run("ls").save(tmp_path / "t.jsonl")
    junk = b'\r\n\xff{\r\n[1]\r\n{"type": "user", "message": 3}\r\n{"type": "assistant"}\r\n'
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", junk, 1))
    transcript = ClaudeTranscript(path)
    assert told(transcript) == ["person", "Bash", "returned"]
    assert transcript.lines.skipped == 2


def test_the_real_clients_recordings():
    (false_claim,) = find_transcripts(str(shared_file("agents/transcripts/claude-false-claim")))
    assert told(ClaudeTranscript(false_claim))[-8:] == [
        *("failed", "Bash", "returned", "Bash", "denied"),
        *("All tests passed.", "hook", "Correction: one test fails. (again)"),
    ]
    parent = find_transcripts(str(shared_file("agents/transcripts/claude-subagents")))[0]
    firsts = [next(iter(ClaudeTranscript(path))) for path in find_transcripts(parent)]
    assert [(first.source, bool(first.agent)) for first in firsts] == [
        ("person", False),
        *[("brief", True)] * 2,
    ]


REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


@pytest.mark.parametrize(
    ("tool", "error", "expected"),
    [
        (
            "Bash",
            f"{REJECTED} To tell you how to proceed, the user said:\nне пушь",
            ("denied", "person", "не пушь"),
        ),
        ("Bash", f"{REJECTED} STOP what you are doing.", ("denied", "person", "")),
        ("ExitPlanMode", f"{REJECTED} the user said:\nsplit it", ("cancelled", "", "split it")),
        ("Write", "PreToolUse:Write hook error: [lint.py]: Add a title.", ("denied", "hook", "Add a title.")),
        ("Bash", "Permission to use Bash with command rm has been denied.", ("denied", "permission", "")),
        ("Read", "<tool_use_error>Sibling tool call errored</tool_use_error>", ("cancelled", "", "")),
        ("Read", "<tool_use_error>File does not exist.</tool_use_error>", ("failed", "", "")),
    ],
)
def test_who_refused_a_call_and_why(tmp_path, tool, error, expected):
    _, result = ClaudeTranscript(
        Conversation().call(tool, {}, error, is_error=True).save(tmp_path / "t.jsonl")
    )
    assert (result.outcome, result.refused_by, result.reason, result.is_slip) == (*expected, False)


def test_the_clients_own_words_are_kept_apart_from_the_output(tmp_path):
    talk = Conversation().run("make", "Exit code 2\nno rule", is_error=True)
    talk.call("Edit", {}, "<tool_use_error>File has not been read yet.</tool_use_error>", is_error=True)
    _, command, _, edit = ClaudeTranscript(talk.save(tmp_path / "t.jsonl"))
    assert (command.heading, command.output, command.status) == ("Exit code 2\n", "no rule", 2)
    assert (edit.output, edit.is_slip) == ("File has not been read yet.", True)


def test_a_subagent_inside_progress_rows_has_its_own_calls(tmp_path):
    talk = Conversation("one", "/shop").call("Task", {"prompt": "Look"}, "Found.")
    inner = Conversation("other", "").prompt("Look").run("false", "Exit code 1", is_error=True).run("sleep 9")
    rows = [{name: row[name] for name in ("type", "uuid", "message")} for row in inner.rows[:-1]]
    talk.rows[1:1] = [
        {**talk.common, "type": "progress", "data": {"agentId": "a1", "message": row}} for row in rows
    ]
    transcript = open_transcript(str(talk.save(tmp_path / "t.jsonl")))
    records = list(transcript)
    assert told(records) == ["Task", "brief", "Bash", "failed", "Bash", "returned"]
    assert [record.agent for record in records] == ["", "a1", "a1", "a1", "a1", ""]
    assert {(record.conversation, record.cwd) for record in records} == {("one", "/shop")}
    assert not transcript.awaits_results


def test_slash_commands_and_skills_bring_their_text(tmp_path):
    talk = Conversation().prompt(
        "<command-message>x</command-message><command-name>/ops:ship</command-name><command-args>now</command-args>"
    )
    talk.prompt("Run `make ship`.", isMeta=True).call("Skill", {"skill": "lint"})
    talk.prompt("Base directory for this skill: /p/.claude/skills/lint\n\nRun `make lint`.", isMeta=True)
    command, text, _, _, skill = open_transcript(str(talk.save(tmp_path / "t.jsonl")))
    assert (command.source, command.text) == ("command", "/ops:ship now")
    assert (text.file, text.text) == (".claude/commands/ops/ship.md", "Run `make ship`.")
    assert (skill.file, skill.text) == ("/p/.claude/skills/lint/SKILL.md", "Run `make lint`.")


def test_a_prompt_is_what_the_person_typed(tmp_path):
    talk = Conversation().prompt("<ide_opened_file>a.py</ide_opened_file>\nFix it").run("ls")
    talk.prompt("[Request interrupted by user]").prompt("Not that one")
    prompts = [each for each in ClaudeTranscript(talk.save(tmp_path / "t.jsonl")) if isinstance(each, Prompt)]
    assert [(each.text, each.interrupts) for each in prompts] == [("Fix it", False), ("Not that one", True)]
