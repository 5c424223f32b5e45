"""Other people's programs: finding one, starting it with no shell, and ending it with all that it started."""

import errno
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

ENDINGS = os.environ.get("PATHEXT", ".EXE").upper().split(";") if sys.platform == "win32" else []
"""Windows starts only a file with one of these, and lets it be named without."""
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)

_CMD_SYNTAX = re.compile(r'["%^&|<>\r\n]')


def searched(search_path: str) -> list[str]:
    """A relative entry would find another program in each folder."""
    return [each for each in search_path.split(os.pathsep) if os.path.isabs(each)]


def find(word: str, folders: Iterable[str]) -> str | None:
    """Unlike `shutil.which`, it never adds the current folder on Windows."""
    is_path = bool(os.path.dirname(word))
    endings = [ending for ending in ENDINGS if ending]
    if is_path or not endings or word.upper().endswith(tuple(endings)):
        endings.append("")
    paths = (os.path.join(folder, word + ending) for folder in folders for ending in endings)
    # A path that may not be run is still the one meant, and starting it says what is wrong.
    return next((at for at in paths if os.path.isfile(at) and (is_path or os.access(at, os.X_OK))), None)


def on_path(name: str) -> str | None:
    return find(name, searched(os.environ.get("PATH", os.defpath)))


def start(argv: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """With no window, and in a group of its own for `end`. Raises OSError."""
    # Windows hands a batch file to cmd.exe, for which no quoting is safe.
    if argv[0].lower().endswith((".bat", ".cmd")) and (found := _CMD_SYNTAX.search(" ".join(argv))):
        raise OSError(errno.EINVAL, f"it is a batch file, and cmd.exe would act on the {found[0]!r}")
    return subprocess.Popen(argv, start_new_session=True, creationflags=NO_WINDOW, **options)


def end(process: "subprocess.Popen[bytes]") -> None:
    """Does nothing to one that has ended. It takes under two seconds, which the hook can spare."""
    if process.poll() is not None:
        return
    with suppress(OSError, subprocess.TimeoutExpired):
        if sys.platform == "win32":
            taskkill = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "taskkill.exe")
            start(
                [taskkill, "/F", "/T", "/PID", str(process.pid)],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            ).wait(1)
        else:
            import signal

            os.killpg(process.pid, signal.SIGKILL)
    with suppress(OSError, subprocess.TimeoutExpired):
        process.kill()
        process.wait(0.5)
