import pytest

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients import client_named, known_tools
from support.triggers import Agent, before

PATCH = (
    "*** Begin Patch\r\n*** Add File: new.py\r\n+a\r\n++b\r\n"
    "*** Update File: old.py\r\n*** Move to: moved.py\r\n"
    "@@ def f():\r\n kept\r\n-gone\r\n+come\r\n*** Delete File: dead.py\r\n*** End Patch\r\n"
)


@pytest.mark.parametrize(
    ("client", "tool", "given"),
    [
        ("codex", "apply_patch", {"command": PATCH}),
        ("copilot", "Edit", PATCH),
        ("copilot", "apply_patch", {"input": PATCH}),
        ("opencode", "apply_patch", {"patchText": PATCH}),
    ],
)
def test_a_patch_is_a_change_of_each_of_its_files(client, tool, given):
    event = client_named(client).tool_event(tool, given)
    assert (event.kind, event.aliases, event.path) == ("write", ("Write", "Edit"), "new.py")
    assert event.files == (
        ("new.py", "a\n+b", "", True),
        ("old.py", "come", "gone", False),
        ("moved.py", "come", "gone", True),
        ("dead.py", "", "", False),
    )


@pytest.mark.parametrize(
    ("client", "tool", "given"),
    [
        ("claude", "Bash", {"run_in_background": True}),
        ("gemini", "run_shell_command", {"is_background": True}),
        ("copilot", "Bash", {"mode": "async"}),
    ],
)
def test_the_background_has_one_name(client, tool, given):
    assert client_named(client).tool_event(tool, given).input["run_in_background"] is True
    assert "run_in_background" not in client_named(client).tool_event(tool, {"mode": "sync"}).input


def test_on_windows_only_claude_codes_bash_is_a_bash():
    folders = ("C:\\shop", "/shop")
    found = [
        client_named(name).tool_event("Bash", {}, cwd).powershell
        for name in ("claude", "codex")
        for cwd in folders
    ]
    assert found == [False, False, True, False]


def test_a_clients_own_name_has_its_kind():
    assert known_tools().resolve("run_shell_command") == ("shell", "run_shell_command")
    assert known_tools().resolve("shell") == ("shell", "Bash")


@pytest.mark.parametrize(("path", "text"), [("a.py", ""), ("a.py", "its content"), ("", "a.py")])
def test_an_example_of_a_read_names_its_file(path, text):
    event = Event("before_tool", kind="read", tool="Read", path=path, text=text)
    assert client_named().payload_of(event)["tool_input"] == {"file_path": "a.py"}
    assert client_named("opencode").payload_of(event)["tool_input"] == {"filePath": "a.py"}


def is_paused(wanted, client, tool):
    return Agent(before(tools=[wanted])).send(client_named(client).tool_event(tool, {"sql": "x"})).deny


@pytest.mark.parametrize(
    ("client", "spelling"),
    [
        ("claude", "mcp__{}__{}"),
        ("codex", "mcp__{}__{}"),
        ("gemini", "mcp_{}_{}"),
        ("copilot", "{}-{}"),
        ("copilot", "mcp_{}_{}"),
        ("opencode", "{}_{}"),
    ],
)
@pytest.mark.parametrize(("server", "name"), [("db", "query"), ("my-shop_db", "run_one-query")])
def test_one_name_of_an_mcp_tool_serves_every_client(client, spelling, server, name):
    tool = spelling.format(server, name)
    fitting = [f"mcp__{server}__{name}", f"mcp__{server}__*", f"mcp__*__{name}", "mcp__*", tool]
    others = [f"mcp__mail__{name}", "mcp__mail__*", f"mcp__{server}__drop"]
    assert [each for each in fitting + others if is_paused(each, client, tool)] == fitting


def test_cursor_names_no_server_so_the_tools_own_name_decides():
    fitting = ["mcp__db__run_query", "mcp__db__run_*", "mcp__*__run_query", "mcp__*", "MCP:run_query"]
    others = ["mcp__db__*", "mcp__db__drop", "mcp__db"]
    assert [each for each in fitting + others if is_paused(each, "cursor", "MCP:run_query")] == fitting


@pytest.mark.parametrize(
    ("client", "tool"), [("opencode", "apply_patch"), ("opencode", "plan_exit"), ("gemini", "save_memory")]
)
def test_a_clients_own_tool_is_no_mcp_tool(client, tool):
    assert not is_paused("mcp__*", client, tool)
