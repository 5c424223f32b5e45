from lessonloop.core.clients.claude.transcripts import ClaudeTranscript, find_transcripts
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
