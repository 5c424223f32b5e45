"""Calling the hook as each client does."""

from lessonloop.core.clients import client_named
from lessonloop.core.clients.codex.trust import hash_of, key_of
from lessonloop.core.clients.hook_settings import Settings, settings_file


def trust_in_codex():
    """Writes what Codex writes when the user trusts our hook."""
    codex = client_named("codex")
    file = codex.settings_file()
    entries = Settings.of(settings_file(file), codex).ours()
    tables = (f"[hooks.state.'{key_of(file, each)}']\ntrusted_hash = '{hash_of(each)}'\n" for each in entries)
    codex.path("config.toml").write_text("".join(tables), encoding="utf-8")
