"""Codex."""

from lessonloop.core.clients.client import Client


class Codex(Client):
    name = "codex"
    title = "Codex"
    folder_variable = "CODEX_HOME"
    folder_name = ".codex"


CLIENT = Codex()
