"""Running a hook command as the client would, with its state and logs in a scratch folder."""

import json
import locale
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import shorten
from lessonloop.catalog.triggers.event import Event
from lessonloop.core.base.faults import recent_faults
from lessonloop.core.base.files import explain_os_errors
from lessonloop.core.base.home import REHEARSAL, Places, option_in
from lessonloop.core.clients import NAMES, client_named
from lessonloop.core.clients.client import TIMEOUT_SECONDS, Client
from lessonloop.core.session.cache import current_snapshot
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace


class HookFailure(Refusal):
    """The hook command does not work, whatever the trigger."""


@dataclass(frozen=True)
class Stage:
    command: list[str]
    folder: Path

    @property
    def places(self) -> Places:
        return Places(str(self.folder), str(self.folder))

    @property
    def client(self) -> Client:
        return client_of(self.command)

    def send(self, payload: dict[str, object]) -> bytes:
        """The hook's answer. Raises HookFailure if it did not get to the end of its work."""
        try:
            done = subprocess.run(
                self.command,
                input=json.dumps({"session_id": "rehearsal", **payload}).encode(),
                capture_output=True,
                cwd=self.folder,
                env={**os.environ, REHEARSAL: str(self.folder)},
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise HookFailure(f"it gave no answer in {TIMEOUT_SECONDS} seconds") from None
        except (OSError, ValueError) as error:
            raise HookFailure(
                f"{self.command[0]} cannot be run ({getattr(error, 'strerror', error)})"
            ) from None
        errors = done.stderr.decode(locale.getpreferredencoding(False), "replace")
        said = shorten(errors.strip().rpartition("\n")[2], 300)
        if done.returncode:
            raise HookFailure(f"it exits with {done.returncode}: {said}")
        for fault in recent_faults(self.places):
            if fault.subject in ("dispatcher", "triggers"):
                raise HookFailure(f"it fails with {fault.problem}")
        if done.stdout[:1] not in (b"", b"{"):
            raise HookFailure(
                "something in its environment prints text first, so the client drops its answers"
            )
        if not os.path.isdir(self.places.conversations):
            raise HookFailure(f"it exits without looking at the call. {said}".strip(" ."))
        return done.stdout


def client_of(command: Sequence[str]) -> Client:
    name = option_in(list(command), "--client")
    return client_named(name if name in NAMES else "")


@contextmanager
def stage(command: list[str]) -> Iterator[Stage]:
    """A new conversation, in which only the trigger that a payload names acts."""
    with (
        explain_os_errors("use", Path("the temporary folder")),
        TemporaryDirectory(prefix="lessonloop-", ignore_cleanup_errors=True) as folder,
    ):
        yield Stage(command, Path(folder))


def probe(workspace: Workspace, command: list[str]) -> str:
    """Why the command does not work; empty if it does."""
    # The cache is built here first, where a large catalog has no time limit.
    current_snapshot(places_of(workspace))
    try:
        with stage(command) as scratch:
            event = Event("before_tool", kind="shell", tool="Bash", text="ls")
            scratch.send(scratch.client.payload_of(event) or {})
    except HookFailure as dead:
        return str(dead)
    return ""
