import pytest

from lessonloop.core.clients.codex.scripts import calls_in
from lessonloop.core.clients.past.reading import open_transcript
from lessonloop.core.clients.records import Answer, Instructions, Prompt, TaskEnd, ToolResult
from support.other_transcripts import Codex, framed, script_output

PATCH = "*** Begin Patch\n*** Add File: a.py\n+one\n*** Update File: b.py\n@@\n-two\n+three\n*** End Patch"


def records(talk):
    return list(open_transcript(str(talk.save_own())))


def results(talk):
    found = (each for each in records(talk) if isinstance(each, ToolResult))
    return [(each.call.event.text, each.outcome, each.status, each.output) for each in found]


def run(command):
    return f'text(await tools.exec_command({{cmd: "{command}"}}));'


POLL = 'text(await tools.write_stdin({session_id: 7, chars: ""}))'


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        (
            'const r = await tools.exec_command({cmd:"echo \\"a\\"", yield_time_ms: f(1, 2)}); text(r)',
            ['echo "a"'],
        ),
        (
            "const dir = 'src'; tools.exec_command({workdir: x[0], cmd: `ls ${dir} ${a.b}`})",
            ["ls src ${a.b}"],
        ),
        ('const cmd = "ls " + "-l"; await tools.exec_command({cmd})', ["ls -l"]),
        ('const all = ["a", "b"]; await Promise.all(all.map(cmd => tools.exec_command({cmd})))', ["a", "b"]),
        ('// tools.exec_command({cmd: "a"})\ntext("tools.exec_command({cmd: 1})")', []),
        ("tools.exec_command({cmd: build()})", [None]),
        ("tools.exec_command({cmd: " + "[" * 5000, None),
    ],
)
def test_the_commands_in_a_script(script, commands):
    found = [argument["cmd"] for _, argument in calls_in(script)]
    assert found == commands if commands is not None else len(found) == 1


def test_a_polled_command_is_one_call_with_the_id_that_began_it():
    talk = Codex().call(
        "exec_command", {"cmd": "make", "workdir": "lib"}, framed("a\n", "running with session ID 7"), "first"
    )
    talk.run("ls").call("write_stdin", {"session_id": 7}, framed("b\n", "running with session ID 7"))
    talk.call("write_stdin", {"session_id": 7}, framed("c\n", "exited with code 2"))
    assert results(talk) == [("ls", "returned", 0, "ok"), ("make", "failed", 2, "a\nb\nc\n")]
    event = records(talk)[-1].call.event
    assert (event.call_id, event.cwd) == ("first", "/p/lib")


def test_a_script_that_is_waited_for_and_then_polled():
    talk = Codex().custom(
        "exec", run("make"), "Script running with cell ID 3\nWall time 1 seconds\nOutput:\n", "first"
    )
    talk.call("wait", {"cell_id": "3"}, script_output("completed", {"session_id": 7, "output": "a\n"}))
    talk.script(POLL, {"exit_code": 1, "output": "b\n"})
    assert results(talk) == [("make", "failed", 1, "a\nb\n")]
    assert records(talk)[-1].call.event.call_id == "first"


def test_a_command_whose_end_is_never_printed_stands_at_its_last_poll():
    talk = (
        Codex()
        .script(run("make"), {"session_id": 7, "output": "a\n"})
        .script(POLL, "b\n")
        .run("ls")
        .answer("Done.")
    )
    _, made, _, _, answer = records(talk)
    assert (made.output, made.status, made.task, type(answer)) == ("a\nb\n", None, "", Answer)


def test_a_command_that_outlives_its_turn_is_background_work():
    talk = Codex().script(run("make"), {"session_id": 7, "output": ""}, call_id="first").answer("Started.")
    _, started, _, _, end = records(talk.prompt("And?").script(POLL, {"exit_code": 3, "output": ""}))
    assert (started.task, type(end), end.call_id, end.status) == ("7", TaskEnd, "first", 3)


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (
            [{"exit_code": 1, "output": "x"}, {"exit_code": 0, "output": "y"}],
            [("a", "failed", 1, "x"), ("b", "returned", 0, "y")],
        ),
        (["x", "y"], [("a", "returned", None, "x"), ("b", "returned", None, "y")]),
        (["x and y"], [("a\nb", "returned", None, "x and y")]),
        (
            [
                "Warning: truncated output (9)\nTotal output lines: 2\n\n"
                '{"chunk_id":"1","exit_code":4,"output":"x\\n…'
            ],
            [("a\nb", "failed", 4, "x\n…")],
        ),
    ],
)
def test_each_command_of_a_script_gets_its_own_output_if_that_can_be_told(printed, expected):
    assert results(Codex().script(run("a") + run("b"), *printed)) == expected


def test_a_status_that_the_script_prints_in_its_own_words():
    script = 'const r = await tools.exec_command({cmd: "a"}); text(r.output); text(`EXIT:${r.exit_code}`)'
    assert results(Codex().script(script, "x", "EXIT:127")) == [("a", "failed", 127, "x")]


def test_a_denial_ends_the_script():
    item = {
        "type": "CommandExecution",
        "id": "exec-1",
        "command": ["sh", "-lc", "a"],
        "cwd": "file:///p/a%20b",
    }
    error = "Script error:\nCommand blocked by PreToolUse hook: Sure?"
    talk = Codex().script(
        run("a") + run("b") + run("c"), error, state="failed", items=[item | {"exit_code": 0}]
    )
    _, ran, _, denied = records(talk)
    assert (ran.call.event.call_id, ran.call.event.cwd, ran.status) == ("exec-1", "/p/a b", 0)
    assert (denied.call.event.text, denied.refused_by, denied.reason) == ("b", "hook", "Sure?")


def test_a_patch_of_several_files_in_both_styles():
    direct = Codex().custom(
        "apply_patch", PATCH, "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.\nA a.py"
    )
    scripted = Codex().script(f"const patch = `{PATCH}`; text(await tools.apply_patch(patch))", "{}")
    for talk in (direct, scripted):
        call, result = records(talk)
        assert [path.rpartition("/")[2] for path in call.event.paths] == ["a.py", "b.py"]
        assert (call.event.kind, result.outcome) == ("write", "returned")


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("exec command rejected by user", ("denied", "person")),
        ('exec_command failed: Rejected("`rm -f a` rejected: not permitted")', ("denied", "permission")),
        ("aborted by user after 3.1s", ("cancelled", "")),
        ('{"output": "no", "metadata": {"exit_code": 1}}', ("failed", "")),
    ],
)
def test_how_a_direct_call_ended(output, expected):
    _, result = records(Codex().call("shell", {"command": ["bash", "-lc", "rm -f a"]}, output))
    assert (result.call.event.text, result.outcome, result.refused_by) == ("rm -f a", *expected)


def test_the_clients_own_messages_are_no_prompts():
    agents = "# AGENTS.md instructions for /p\n\n"
    agents += "<INSTRUCTIONS>\nMine\n--- project-doc ---\nRun make.\n</INSTRUCTIONS>"
    talk = Codex().prompt(agents, "<environment_context>bash</environment_context>")
    loaded, typed = records(talk.prompt("# Files mentioned\n## My request for Codex:\nFix it"))
    assert (type(loaded), loaded.file, loaded.text) == (Instructions, "AGENTS.md", "Run make.")
    assert (type(typed), typed.text) == (Prompt, "Fix it")
