import pytest

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.base.secrets import mask
from lessonloop.core.clients.past.commands import commands_of
from lessonloop.core.clients.past.judge import judge
from lessonloop.core.clients.records import ToolCall, ToolResult


def ran(command, output, status=0):
    result = ToolResult(ToolCall(Event("before_tool", kind="shell", text=command)), output)
    result.exit_with(status)
    return result


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("bundle exec rspec | tail", "bash: line 1: bundle: command not found"),
        ("ls notes/*.txt 2>/dev/null || echo none", "zsh:1: no matches found: notes/*.txt"),
        ("cat Justfile | head", "cat: Justfile: No such file or directory"),
        ("cat Justfile | head", "cat: Justfile: Нет такого файла или каталога"),
        ("git log nope; echo done", "fatal: bad revision 'nope'"),
        ("python report.py | head", "ModuleNotFoundError: No module named 'yaml'"),
        ("swiftlint | tail", "Sources/Cart.swift:12:5: error: Force casts should be avoided (force_cast)"),
        ("dotnet build | tail", "Cart.cs(12,5): error CS0103: The name 'x' does not exist"),
        ("make all 2>&1 | tail", "make: *** No rule to make target 'all'.  Stop."),
        ("pytest | tail", "FAILED tests/test_cart.py::test_total"),
        ("find docs -name '*.md'", "find: docs: No such file or directory"),
    ],
)
def test_a_failure_shows_behind_status_zero(command, output):
    for text in (output, f"\x1b[31m{output}\x1b[0m\r\n"):
        ending = judge(ran(command, text))
        assert (ending.how, ending.hidden, ending.errors) == ("failed", True, (output,))


@pytest.mark.parametrize(
    ("command", "output", "status"),
    [
        ("cat build.log | tail", "error: linker not found", 0),
        ("git log -3 | cat", "error: say which file is missing", 0),
        ("grep -rn missing src | head", "src/cart.py:3: raise Error('missing: not found')", 0),
        ("pytest | tail", "12 passed, 0 failed", 0),
        ("gcc cart.c | tail", "cart.c:3:1: warning: unused variable", 0),
        ("pytest", "ERROR the server is down, as this test wants\n1 passed", 0),
        ("grep -rn total src", "", 1),
        ("make && grep -q total out.txt", "", 1),
        ("diff a.txt b.txt", "1c1\n< a\n---\n> b", 1),
        ("deploy --help", "usage: deploy [-h]", 2),
    ],
)
def test_what_only_looks_like_a_failure_is_fine(command, output, status):
    assert judge(ran(command, output, status)).how == "fine"


def test_asking_a_missing_program_for_help_fails():
    assert judge(ran("deploy --help", "sh: 1: deploy: not found", 127)).how == "failed"


def test_an_unknown_status_is_judged_by_the_output():
    assert judge(ran("make docs", "building\nerror: no theme named 'dark'", None)).hidden
    assert judge(ran("make docs", "building\ndone", None)).how == "fine"


def test_the_error_is_found_at_the_end_of_a_long_output_and_comes_first():
    noise = "step went well, nothing missing\n" + "compiling one more file\n" * 5000
    ending = judge(ran("make", noise + "error: the disk is full", 2))
    assert (ending.how, ending.hidden, ending.errors[0]) == ("failed", False, "error: the disk is full")


def test_a_short_failure_is_its_own_error():
    assert judge(ran("deploy", "come back later", 1)).errors == ("come back later",)


def test_a_refusal_has_its_maker_and_reason():
    result = ran("git push", "")
    result.refuse("person", "rebase first")
    ending = judge(result)
    assert (ending.how, ending.by, ending.reason, ending.went_wrong) == (
        "refused",
        "person",
        "rebase first",
        True,
    )


def test_a_cancelled_call_did_not_go_wrong():
    result = ran("make", "error: interrupted")
    result.outcome = "cancelled"
    assert (judge(result).how, judge(result).went_wrong) == ("cancelled", False)


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("A=1 time make -j2 2>&1 | tail -3", [("make", "-j2"), ("tail", "-3")]),
        ("echo 'a; b' > out && ls", [("echo", "'a; b'"), ("ls",)]),
        ("cat <<'END' | sh\nrm x\nEND\npwd", [("cat",), ("sh",), ("pwd",)]),
        ("# a note\nmake \\\n  all", [("make", "all")]),
    ],
)
def test_a_line_is_cut_into_its_commands(line, commands):
    assert list(commands_of(line)) == commands


def test_the_reason_for_a_refusal_has_no_colour_to_hide_a_token_from_the_mask():
    result = ran("git commit", "")
    result.refuse("hook", f"Found \x1b[31mghp_{'FAKE' * 5}\x1b[0m in a file")
    assert mask(judge(result).reason) == "Found *** in a file"
