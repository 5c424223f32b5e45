"""OpenCode."""

import os

from lessonloop.core.base.home import folder_from
from lessonloop.core.clients.client import Client


class OpenCode(Client):
    name = "opencode"
    title = "OpenCode"
    folder_variable = "OPENCODE_CONFIG_DIR"
    folder_name = ".opencode"

    def folder(self) -> str:
        return folder_from(
            self.folder_variable, os.path.join(folder_from("XDG_CONFIG_HOME", "~/.config"), "opencode")
        )

    def environment(self) -> dict[str, str]:
        return super().environment() | {"XDG_DATA_HOME": folder_from("XDG_DATA_HOME", "~/.local/share")}


CLIENT = OpenCode()
