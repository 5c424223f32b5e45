"""Bringing the journal entries that no class lists into the inbox, each once."""
