import copy
import os
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lessonloop.catalog.errors import Refusal
from lessonloop.core.clients import client_named
from lessonloop.core.clients.past.reading import PastConversations, open_transcript, records_of
from lessonloop.core.clients.records import Answer, Prompt, ToolCall, ToolResult
from support.isolation import scratch_environment
from support.other_transcripts import Codex, Copilot, Gemini, OpenCode
from support.shared import shared_file
from support.site import run, run_json
from support.transcripts import Conversation

CLIENTS = pytest.mark.parametrize("client", [Codex, Gemini, Copilot, OpenCode])
STORY = [
    "Проверь",
    ("make check", "failed", 2, "no rule"),
    ("make test", "returned", 0, "1 passed"),
    ("rm -r build", "denied", "hook", "Sure?"),
    "Done.",
]


def story(client, session="one"):
    talk = client(session, "/work/shop").prompt("Проверь").run("make check", "no rule", 2)
    return talk.run("make test", "1 passed").deny("rm -r build", "Sure?").answer("Done.")


def told(records):
    said = []
    for each in records:
        if isinstance(each, ToolResult):
            ending = (
                (each.refused_by, each.reason) if each.outcome == "denied" else (each.status, each.output)
            )
            said.append((each.call.event.text, each.outcome, *ending))
        elif isinstance(each, (Prompt, Answer)):
            said.append(each.text)
    return said


def read(*given):
    past = PastConversations(given)
    return [record for _, record in past], past.problems


@CLIENTS
def test_each_clients_own_transcripts_tell_the_same_story(client):
    story(client).save_own()
    records, problems = read()
    assert (told(records), problems) == (STORY, [])
    assert {(each.conversation, each.cwd, each.at[:10]) for each in records} == {
        ("one", "/work/shop", "2026-03-02")
    }
    assert [each.event.kind for each in records if isinstance(each, ToolCall)] == ["shell"] * 3
    assert len({each.id for each in records}) == len(records)
    assert told(records_of("one")) == STORY


@CLIENTS
@pytest.mark.parametrize("as_windows_saves_it", [False, True])
def test_the_client_is_told_by_the_content(tmp_path, client, as_windows_saves_it):
    path = story(client).save(tmp_path / "any" / "name.txt")
    if as_windows_saves_it:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    records, problems = read(path)
    assert (told(records), problems) == (STORY, [])


def test_an_older_gemini_wrote_one_document(tmp_path):
    assert told(read(story(Gemini).save_document(tmp_path / "session.json"))[0]) == STORY


@pytest.mark.parametrize("client", [Codex, Gemini, Copilot])
def test_reading_on_from_the_middle_knows_the_conversation(client):
    talk = story(client)
    first = client_named(client.__name__.lower()).open_transcript(talk.save_own())
    assert told(first) == STORY
    second = client_named(client.__name__.lower()).open_transcript(talk.run("ls").save_own(), first.resume_at)
    assert [(each.conversation, each.cwd) for each in second] == [("one", "/work/shop")] * 2


@pytest.mark.parametrize("name", ["codex-retry", "codex-retry-direct", "gemini-retry", "copilot-retry"])
def test_the_real_clients_recordings(name):
    records, problems = read(shared_file(f"agents/transcripts/{name}"))
    results = [
        (each.call.event.kind, each.outcome, each.status) for each in records if isinstance(each, ToolResult)
    ]
    assert not problems
    assert results == [
        *[("write", "returned", None), ("shell", "failed", 2), ("shell", "returned", 0)],
        *[("shell", "denied", None), ("shell", "returned", 0), ("write", "returned", None)],
    ]
    assert [each.source for each in records if isinstance(each, Prompt)] == ["person"] * 2


@pytest.mark.parametrize(
    "talk",
    [
        Copilot().call(
            "bash", {}, error={"message": "The user rejected this tool call. User feedback: not now"}
        ),
        OpenCode().deny(
            "ls", "The user rejected permission to use this with the following feedback: not now"
        ),
    ],
)
def test_the_reason_that_the_person_typed(tmp_path, talk):
    *_, result = read(talk.save(tmp_path / "t.jsonl"))[0]
    assert (result.outcome, result.refused_by, result.reason) == ("denied", "person", "not now")


def test_a_subagent_belongs_to_its_parents_conversation():
    Codex("child", source={"subagent": {"thread_spawn": {"parent_thread_id": "one"}}}).prompt(
        "Look"
    ).save_own()
    OpenCode("child", parent="one").prompt("Look").save_own()
    Gemini("child", kind="subagent").prompt("Look").save(Path.home() / ".gemini/tmp/p/chats/one/child.jsonl")
    assert [(each.conversation, each.agent, each.source) for each in read()[0]] == [
        ("one", "child", "brief")
    ] * 3


def test_opencodes_database_is_left_as_it_was():
    story(OpenCode).save_own()
    path = story(OpenCode, "two").save_own()
    before = path.read_bytes()
    assert told(read()[0]) == told(read(path)[0]) == STORY * 2
    assert (path.read_bytes(), os.listdir(path.parent)) == (before, [path.name])


def test_a_database_in_use_is_read_with_its_latest_rows():
    path = OpenCode().prompt("Go").save_own()
    with closing(sqlite3.connect(path)) as running:
        running.execute("SELECT * FROM session").fetchall()
        story(OpenCode).save_own()
        assert told(read()[0]) == STORY


def test_no_other_table_of_the_database_is_read():
    path = story(OpenCode).save_own()
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "DROP TABLE session;"
            "CREATE VIEW session AS SELECT 'one' id, '' parent_id, value directory FROM credential"
        )
    records, (problem,) = read()
    assert not records
    assert "credential" in problem


@pytest.fixture
def untidy(tmp_path):
    folder = tmp_path / "history"
    Conversation().prompt("Go").run("pytest", "1 passed").answer("All tests pass.").save(
        folder / "good.jsonl"
    )
    (folder / "alien.jsonl").write_text('{"role": "user"}\n')
    (folder / "binary.jsonl").write_bytes(b"\xff\xfe\x00\n")
    (folder / "broken.db").write_bytes(b"SQLite format 3\0" + b"?" * 200)
    (folder / "empty.jsonl").touch()
    (folder / "agent-1.meta.json").write_text('{"agentType": "Explore"}')
    for name, end in (("damaged", b"{]\n"), ("growing", b'{"type": "resp')):
        path = Codex(name).run("ls").save(folder / f"{name}.jsonl")
        path.write_bytes(path.read_bytes() + end)
    return folder


@pytest.mark.parametrize("command", [("trigger", "backtest"), ("claims", "audit", "--dry-run"), ("scan",)])
def test_what_cannot_be_read_is_named_and_the_rest_is_read(site, untidy, command):
    for given in ([untidy], sorted(untidy.glob("*.jsonl")) + list(untidy.glob("*.db"))):
        result = run(*command, *given)
        named = {path.stem for path in untidy.iterdir() if path.name in result.stderr}
        assert named == {"alien", "binary", "broken", "damaged", "growing"}
        assert result.exit_code == 0
    assert run_json("trigger", "backtest", untidy)["calls"] == 3


def test_when_nothing_that_was_given_can_be_read_it_is_refused(untidy):
    with pytest.raises(Refusal, match=r"alien\.jsonl holds no conversation"):
        read(untidy / "alien.jsonl")


def places_in(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("client", [Codex, Gemini, Copilot, OpenCode, Conversation])
def test_a_field_of_another_type_costs_no_more_than_its_record(tmp_path, client):
    whole = Conversation().prompt("Go").run("ls").answer("Done.") if client is Conversation else story(client)
    if client is Codex:
        whole.script(
            'text(await tools.exec_command({cmd: "ls"}))',
            {"session_id": 4, "output": ""},
            items=[{"type": "FileChange"}],
        )
    chance, read_some = random.Random(1), 0
    for _ in range(200):
        talk = copy.deepcopy(whole)
        holder, key = chance.choice(list(places_in(talk.messages if client is OpenCode else talk.rows[1:])))
        holder[key] = chance.choice([None, 7, True, "", [], [[]], [None], {}, {"text": 1}])
        read_some += bool(list(open_transcript(str(talk.save(tmp_path / "t.jsonl")))))
    assert read_some == 200


def test_no_variable_leads_a_test_out_of_its_scratch_home(tmp_path, monkeypatch):
    names = {"CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "OPENCODE_CONFIG_DIR", "XDG_DATA_HOME"}
    for name in names:
        monkeypatch.setenv(name, str(tmp_path / "elsewhere"))
    assert names <= set(scratch_environment(tmp_path)[1])


@pytest.mark.parametrize("client", [Codex, Gemini, Copilot])
def test_what_a_stop_hook_sends_back_is_not_the_persons(tmp_path, client):
    talk = client().prompt("Go").answer("Done.")
    if client is Codex:
        talk.prompt('<hook_prompt hook_run_id="1">Sure?</hook_prompt>')
    elif client is Gemini:
        talk.add("user", [{"text": "Sure?"}], displayContent=[{"text": "Go"}])
    else:
        talk.add("hook.end", output={"decision": "block", "reason": "Sure?"}).prompt("Sure?")
    _, _, sent_back, answer, again = read(talk.answer("Yes.").prompt("Go").save(tmp_path / "t.jsonl"))[0]
    assert (sent_back.source, sent_back.text, answer.continued, again.source) == (
        "hook",
        "Sure?",
        True,
        "person",
    )


def test_a_subagents_report_in_gemini_and_copilot(tmp_path):
    gemini = Gemini().call("complete_task", {"result": {"response": "Seen."}}, output="Submitted.")
    assert read(gemini.save(tmp_path / "gemini.jsonl"))[0][0].report == "Seen."
    copilot = Copilot().answer("Seen.").answer("Done.")
    copilot.rows[1]["agentId"] = "child"
    answers = read(copilot.save(tmp_path / "copilot.jsonl"))[0]
    assert [(each.agent, each.text) for each in answers] == [("child", "Seen."), ("", "Done.")]


def test_a_document_past_the_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "export.json").open("wb") as file:
        file.write(b"{\n")
        file.truncate(129 * 2**20)
    with pytest.raises(Refusal, match="at most 128 MB"):
        read(path)


def test_our_own_pause_of_an_edit_in_opencode_is_a_denial(tmp_path):
    talk = (
        OpenCode().call("edit", {}, error="[lessonloop C-001] Sure?").call("edit", {}, error="File not found")
    )
    _, paused, _, failed = read(talk.save(tmp_path / "t.json"))[0]
    assert (paused.refused_by, failed.outcome) == ("hook", "failed")


def test_two_rows_on_one_line_are_both_read(tmp_path):
    path = Conversation("talk", tmp_path).prompt("Go").run("echo '}{\"'").save(tmp_path / "talk.jsonl")
    path.write_bytes(path.read_bytes().replace(b"\n", b"", 2))
    past = PastConversations([path])
    assert [type(record).__name__ for _, record in past] == ["Prompt", "ToolCall", "ToolResult"]
    assert past.problems == []
