"""`within = "edit"` through the hook, with each client's own tools and payloads."""

import json

import pytest

from lessonloop.core.clients import client_named
from support.clients import send
from support.hook import armed_class, write_catalog

PATCH = (
    "*** Begin Patch\n*** Add File: notes.md\n+a\n*** Update File: src/cart.go\n@@\n-b\n+c\n*** End Patch\n"
)
REPLACING = {"file_path": "src/cart.go", "old_string": "b", "new_string": "c"}


@pytest.mark.parametrize(
    ("name", "shell", "editor", "edit"),
    [
        ("claude", "Bash", "Edit", REPLACING),
        ("codex", "Bash", "apply_patch", {"command": PATCH}),
        ("gemini", "run_shell_command", "replace", REPLACING),
        ("copilot", "Bash", "Edit", PATCH),
        ("opencode", "bash", "apply_patch", {"patchText": PATCH}),
        ("cursor", "Shell", "Write", {"file_path": "src/cart.go", "content": "c"}),
    ],
)
def test_a_commit_is_paused_from_an_edit_until_the_check_runs(site, name, shell, editor, edit):
    keys = {"command": "git commit", "unless_ran": "make fmt", "within": "edit", "edited": "*.go"}
    write_catalog(site.catalog_path, armed_class(1, **keys))
    client, calls = client_named(name), []

    def is_paused(tool, given):
        event = client.tool_event(tool, given, str(site.shop))
        event.call_id = f"call-{len(calls)}"
        calls.append(client.payload_of(event) | {"session_id": "one", "tool_input": given})
        return client.effect_of(json.dumps(send(name, calls[-1])).encode())[0]

    assert not is_paused(shell, {"command": "git commit -m one"})
    assert not is_paused(editor, edit)
    assert is_paused(shell, {"command": "git commit -m two"})
    assert not is_paused(shell, {"command": "make fmt"})
    assert not is_paused(shell, {"command": "git commit -m three"})
