"""Codex runs a hook only after the user has trusted it. We read that trust, and never grant it."""

import hashlib
import json
import re
from pathlib import Path

from lessonloop.core.clients.client import Client, Obstacle
from lessonloop.core.clients.hook_settings import Entry, Settings, settings_file
from lessonloop.core.clients.obstacles import tables_in, value_at
from lessonloop.core.clients.tools import table

_FIX = "Start `codex` and trust the hook when it asks, or type /hooks in it."


def missing_trust(client: Client, last_heard: float) -> list[Obstacle]:
    path = client.settings_file()
    states = table(value_at(tables_in(client.path("config.toml")), "hooks.state"))
    entries = Settings.of(settings_file(path), client).ours()
    # A later Codex may compute its hash in another way. A call since the last change shows that it runs us.
    is_heard = last_heard > path.stat().st_mtime
    waiting = []
    for entry in entries:
        keys = (key_of(each, entry) for each in (path, path.resolve()))
        state = table(next(filter(None, map(states.get, keys)), None))
        is_trusted = state.get("trusted_hash") == hash_of(entry) or (is_heard and "trusted_hash" in state)
        if not is_trusted or state.get("enabled") is False:
            waiting.append(entry.event)
    if not waiting:
        return []
    if len(waiting) == len(entries):
        return [Obstacle("Nothing acts in Codex until you have trusted the hook there.", _FIX)]
    return [
        Obstacle(f"In Codex the hook is not trusted, or is switched off, for {', '.join(waiting)}.", _FIX)
    ]


def key_of(file: Path, entry: Entry) -> str:
    return f"{file}:{_event_of(entry)}:{entry.place[2]}:{entry.place[-1]}"


def hash_of(entry: Entry) -> str:
    definition = {"event_name": _event_of(entry), "hooks": [{"async": False, **entry.fields}]}
    text = json.dumps(definition, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def _event_of(entry: Entry) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", entry.event).lower()
