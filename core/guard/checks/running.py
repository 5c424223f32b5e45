"""Running one check: no shell, a time limit, and output that is bounded and masked."""

import os
import re
import subprocess
import time
from contextlib import suppress
from threading import Thread
from typing import IO, Literal, NamedTuple

from lessonloop.catalog.markdown import one_line
from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.text import cut
from lessonloop.core.base import processes
from lessonloop.core.base.colour import without_colour
from lessonloop.core.base.home import REHEARSAL
from lessonloop.core.base.secrets import mask
from lessonloop.core.guard.checks.programs import Program

EVENT_VARIABLE = "LESSONLOOP_EVENT"
LONGEST_OUTPUT = 600
_KEPT_BYTES = 8_000
_LAST_WORDS_SECONDS = 0.2
# Python, Node and Ruby exit with 1 when a script breaks, as a check does that finds a problem.
_UNCAUGHT = re.compile(
    r'^  File ".*", line \d+.*\n(?: .*\n)*+(?P<python>[\w.]+)(?::|$)'
    r"|^Node\.js v\d|^\S.*:\d+:in [`'].*\([\w:]+\)$|: No module named \S+$",
    re.MULTILINE,
)
_MEANT = re.compile(r"^(?:AssertionError\b|FAILED \()", re.MULTILINE)


class Outcome(NamedTuple):
    state: Literal["green", "red", "failed"]
    output: str = ""
    failure: str = ""
    """Why it gave no answer, in words that quote neither the event nor the output."""


def run_check(program: Program, event: Event, seconds: float) -> Outcome:
    """Never raises."""
    try:
        process = processes.start(
            program.argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=program.folder,
            env=_environment(program, event),
        )
    except (OSError, ValueError) as error:
        return Outcome("failed", failure=f"could not start ({getattr(error, 'strerror', error)})")
    said, complained = bytearray(), bytearray()
    readers = [
        Thread(target=_keep_ends, args=pair, daemon=True)
        for pair in ((process.stdout, said), (process.stderr, complained))
    ]
    for thread in (*readers, Thread(target=_feed, args=(process.stdin, event.text), daemon=True)):
        thread.start()
    try:
        code = process.wait(seconds)
    except subprocess.TimeoutExpired:
        code = None
    finally:
        processes.end(process)
    # A child that it left behind may hold the pipes open for ever.
    patience = time.monotonic() + _LAST_WORDS_SECONDS
    for reader in readers:
        reader.join(max(0, patience - time.monotonic()))
    errors = complained.decode(errors="replace").replace("\r\n", "\n")
    whole = without_colour(f"{said.decode(errors='replace')}\n{errors}")
    output = cut(one_line(mask(whole)), LONGEST_OUTPUT)
    if code is None:
        return Outcome("failed", output, f"timed out after {seconds:g} s")
    if code == 1 and (uncaught := _UNCAUGHT.search(errors)) and not _MEANT.search(errors):
        return Outcome("failed", output, f"crashed with {uncaught['python'] or 'an uncaught error'}")
    if code in (0, 1):
        return Outcome("red" if code else "green", output)
    return Outcome("failed", output, f"crashed with exit code {code}")


def _environment(program: Program, event: Event) -> dict[str, str]:
    about = {
        EVENT_VARIABLE: event.on,
        "LESSONLOOP_TOOL": event.tool,
        "LESSONLOOP_FILE": event.path,
        "LESSONLOOP_PROJECT": event.project,
        "LESSONLOOP_FOLDER": event.cwd,
    }
    inherited = {name: value for name, value in os.environ.items() if name != REHEARSAL}
    ours = {
        name: value[:4096].replace("\0", "").encode(errors="replace").decode()
        for name, value in about.items()
    }
    return inherited | ours | {"PATH": program.search_path, "PYTHONIOENCODING": "utf-8"}


def _feed(pipe: IO[bytes], text: str) -> None:
    rest = memoryview(text.encode(errors="replace"))
    with suppress(OSError), pipe:
        while rest:
            rest = rest[pipe.write(rest) :]


def _keep_ends(pipe: IO[bytes], kept: bytearray) -> None:
    with suppress(OSError), pipe:
        while chunk := pipe.read(2**16):
            kept += chunk
            if len(kept) > 2 * _KEPT_BYTES:
                del kept[_KEPT_BYTES:-_KEPT_BYTES]
