"""Running the advisor's command: no shell, bounded in time and output, and ended with all that it started."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.core.base import processes
from lessonloop.core.base.colour import without_colour
from lessonloop.core.base.files import decode, explain_os_errors
from lessonloop.core.base.secrets import mask

ANSWER_LIMIT = 2**20
# A command may draw a spinner there for as long as it works.
_NOISE_LIMIT = 16 * 2**20
_POLL_SECONDS = 0.02


class Cancelled(Refusal):
    def __init__(self) -> None:
        super().__init__("The advisor was stopped.")


def located(program: str) -> str:
    """A full path: without a shell, Windows finds `claude.cmd` under no shorter name."""
    word = os.path.expanduser(program)
    found = processes.find(word, [os.curdir]) if os.path.dirname(word) else processes.on_path(word)
    if found is None or not os.access(found, os.X_OK):
        raise Refusal(f"The advisor's program {program} was not found. Install it, or give its full path.")
    return os.path.abspath(found)


def run(argv: Sequence[str], prompt: str, seconds: int, cancelled: threading.Event) -> str:
    command = [located(argv[0]), *argv[1:]]
    if cancelled.is_set():
        raise Cancelled
    # Files, not pipes: neither a command that never reads nor a child that outlives it can hold us up.
    with (
        explain_os_errors("run", Path(command[0])),
        tempfile.TemporaryDirectory(prefix="lessonloop-", ignore_cleanup_errors=True) as empty,
        tempfile.TemporaryFile() as asked,
        tempfile.TemporaryFile() as answer,
        tempfile.TemporaryFile() as noise,
    ):
        asked.write(prompt.encode(errors="replace"))
        asked.seek(0)
        # An agent client reads instructions and settings from the folder that it starts in.
        process = processes.start(command, stdin=asked, stdout=answer, stderr=noise, cwd=empty)
        try:
            _watch(process, answer, noise, seconds, cancelled)
        finally:
            processes.end(process)
        if process.returncode:
            said = _last_error_line(noise) or _last_error_line(answer)
            raise Refusal(f"The advisor exited with {process.returncode}{': ' if said else ''}{said or '.'}")
        answer.seek(0)
        try:
            return decode(answer.read(ANSWER_LIMIT), "")
        except Refusal:
            raise Refusal("The advisor's answer is not UTF-8 text.") from None


def _watch(
    process: subprocess.Popen[bytes],
    answer: IO[bytes],
    noise: IO[bytes],
    seconds: int,
    cancelled: threading.Event,
) -> None:
    deadline = time.monotonic() + seconds
    while True:
        has_ended = process.poll() is not None
        if _size(answer) > ANSWER_LIMIT or _size(noise) > _NOISE_LIMIT:
            raise Refusal(f"The advisor wrote more than the limit of {ANSWER_LIMIT // 2**20} MB.")
        if has_ended:
            return
        if cancelled.wait(_POLL_SECONDS):
            raise Cancelled
        if time.monotonic() > deadline:
            raise Refusal(f"The advisor gave no answer in {seconds} s. `advisor_seconds` sets that limit.")


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _last_error_line(file: IO[bytes]) -> str:
    file.seek(max(0, _size(file) - 8000))
    lines = mask(without_colour(file.read(8000).decode(errors="replace"))).strip().splitlines()
    return shorten(" ".join(lines[-2:]), 200)
