"""The hook's command as one line for a shell. Most clients take nothing else, and drop an entry's `args`."""

import os
import re
import shlex

from lessonloop.catalog.errors import Refusal
from lessonloop.core.clients.client import MODULE

# Gemini CLI and Copilot CLI deny every call while a hook fails, as ours does once its Python is gone.
_ENDING = " || true"
_WINDOWS_ENDING = " ; exit 0"
_PLAIN_ON_WINDOWS = re.compile(r"[A-Za-z0-9_./:-]+")
_EXPANDED_ON_WINDOWS = re.compile('[$`%"“”„\n]')


def shell_line(command: list[str], *, windows: bool = os.name == "nt") -> str:
    """On Windows the shell may be Git Bash, PowerShell or cmd.exe, and the line suits all three."""
    if not windows:
        return shlex.join(command) + _ENDING
    for word in command:
        if found := _EXPANDED_ON_WINDOWS.search(word):
            raise Refusal(f"The hook cannot be started through a path that has {found[0]!r} in it: {word}")
    program, *words = (word.replace("\\", "/") for word in command)
    # To PowerShell, a line that begins with a quote is a text and no command.
    return " ".join([program[:2] + _quoted(program[2:]), *map(_quoted, words)]) + _WINDOWS_ENDING


def _quoted(word: str) -> str:
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"'


def command_in(line: str) -> list[str]:
    """The counterpart of `shell_line`. Empty for a line that we did not write, which we never run."""
    windows = line.endswith(_WINDOWS_ENDING)
    try:
        command = shlex.split(line.removesuffix(_WINDOWS_ENDING if windows else _ENDING))
        is_ours = command[1:4] == ["-I", "-m", MODULE] and shell_line(command, windows=windows) == line
    except (ValueError, Refusal):
        return []
    return command if is_ours else []
