"""Copilot CLI."""

from lessonloop.core.clients.client import Client


class Copilot(Client):
    name = "copilot"
    title = "Copilot CLI"
    folder_variable = "COPILOT_HOME"
    folder_name = ".copilot"


CLIENT = Copilot()
