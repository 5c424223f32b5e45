import pytest

from lessonloop.catalog.triggers.event import Event
from lessonloop.core.clients import client_named, known_tools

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
