"""Calling the hook as each client does."""

import json

from lessonloop.core.base.home import Places
from lessonloop.core.clients import client_named, home_folder
from lessonloop.core.clients.codex.trust import hash_of, key_of
from lessonloop.core.clients.hook_settings import Settings, settings_file
from lessonloop.core.dispatch.dispatcher import dispatch
from support.hook import PAYLOADS


def trust_in_codex():
    """Writes what Codex writes when the user trusts our hook."""
    codex = client_named("codex")
    file = codex.settings_file()
    entries = Settings.of(settings_file(file), codex).ours()
    tables = (f"[hooks.state.'{key_of(file, each)}']\ntrusted_hash = '{hash_of(each)}'\n" for each in entries)
    codex.path("config.toml").write_text("".join(tables), encoding="utf-8")


def recording(name, folder):
    """The payloads of one real conversation, as if it had taken place in `folder`."""
    text = (PAYLOADS / f"{name}.ndjson").read_text(encoding="utf-8")
    text = text.replace("/home/op/proj", json.dumps(str(folder))[1:-1])
    # No transcript was kept, and Copilot's hook would wait for its own.
    return [json.loads(line) for line in text.replace("events.jsonl", "gone.jsonl").splitlines()]


def send(client, payload):
    """The answer of that client's entry, parsed. It calls the dispatcher in this process."""
    entry = "" if client == "claude" else client
    return json.loads(dispatch(Places(home_folder()), json.dumps(payload).encode(), entry) or b"{}")


def line_of(client):
    """The line that the client's shell is given before a tool call."""
    known = client_named(client)
    entries = Settings.of(settings_file(known.settings_file()), known).ours()
    [entry] = [each for each in entries if known.hook_events[each.event] == "before_tool"]
    return entry.fields["command"]
