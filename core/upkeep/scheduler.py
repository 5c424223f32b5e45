"""What cron and Task Scheduler have in common: a program that is asked, and may refuse."""

import os
import subprocess
from collections.abc import Sequence
from typing import Protocol

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.processes import on_path

MINUTES = 15
_PATIENCE = 60


class Scheduler(Protocol):
    title: str

    def install(self, name: str, command: Sequence[str]) -> bool:
        """Makes the entry of that name run `command`, and says whether that changed anything."""

    def uninstall(self, name: str) -> bool: ...


def ask(program: str, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    found = on_path(program)
    if found is None:
        raise Refusal(
            f"There is no `{program}` on PATH. Install it, or have another scheduler run `lessonloop tick`."
        )
    try:
        return subprocess.run(
            [found, *arguments],
            input=given,
            capture_output=True,
            timeout=_PATIENCE,
            env=os.environ | {"LC_ALL": "C"},
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(f"Cannot run `{program}`: {error}") from None


def require_success(done: subprocess.CompletedProcess[bytes]) -> None:
    if done.returncode:
        said = (done.stderr or done.stdout).decode("oem" if os.name == "nt" else "utf-8", "replace").strip()
        program = os.path.basename(done.args[0])
        raise Refusal(f"`{program}` refused, and nothing was changed: {said or f'exit {done.returncode}'}")
