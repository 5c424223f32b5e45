"""Gemini CLI."""

import os

from lessonloop.core.base.home import folder_from
from lessonloop.core.clients.client import Client


class Gemini(Client):
    name = "gemini"
    title = "Gemini CLI"
    folder_variable = "GEMINI_CLI_HOME"
    folder_name = ".gemini"

    def folder(self) -> str:
        return os.path.join(folder_from(self.folder_variable, "~"), self.folder_name)

    def environment(self) -> dict[str, str]:
        return {self.folder_variable: os.path.dirname(self.folder())}


CLIENT = Gemini()
