"""Our one line in the user's crontab. All other lines keep their bytes."""

import os
import re
import shlex
from collections.abc import Sequence

from lessonloop.catalog.errors import Refusal
from lessonloop.core.upkeep.scheduler import MINUTES, ask, require_success

LINE_LIMIT = 990
"""Cron cuts a longer command short, in some versions without a word."""


class Cron:
    title = "cron"

    def install(self, name: str, command: Sequence[str]) -> bool:
        words = " ".join(map(_quoted, command))
        line = os.fsencode(f"*/{MINUTES} * * * * {words} >/dev/null 2>&1 # {name}\n")
        if len(line) > LINE_LIMIT or line.count(b"\n") > 1:
            raise Refusal("cron cannot take the path of this Python or home: too long, or with a line break.")
        return _replace(name, [line])

    def uninstall(self, name: str) -> bool:
        return _replace(name, [])


def _quoted(word: str) -> str:
    """Cron ends a command at a bare `%`, and some versions read two backslashes as one."""
    pieces = re.split(r"(%|(?<=\\))", word)
    return "".join(r"\%" if piece == "%" else shlex.quote(piece) for piece in pieces if piece)


def _replace(name: str, wanted: list[bytes]) -> bool:
    lines = re.findall(rb"[^\n]+\n?|\n", _table())
    mark = f" # {name}".encode()
    if [line for line in lines if line.rstrip().endswith(mark)] == wanted:
        return False
    others = [line.removesuffix(b"\n") + b"\n" for line in lines if not line.rstrip().endswith(mark)]
    require_success(ask("crontab", "-", given=b"".join(others + wanted)))
    return True


def _table() -> bytes:
    done = ask("crontab", "-l")
    # To take any other failure for an empty table would wipe the user's entries.
    is_absent = re.search(rb"(?i)no crontab|no such file", done.stderr + done.stdout) or (
        done.returncode == 1 and not (done.stderr or done.stdout)
    )
    if done.returncode and is_absent:
        return b""
    require_success(done)
    return done.stdout
