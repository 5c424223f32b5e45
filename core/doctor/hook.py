"""Whether the hook is installed, alive and heard from. A silent hook looks like a working one."""

import errno
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from tempfile import TemporaryFile

from lessonloop.core.base.faults import recent_faults
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.guard.install.installer import receipt_path
from lessonloop.core.guard.install.status import InstallStatus
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace

_INSTALL = "Run `lessonloop hooks install`."
_UNHEARD_SECONDS = 3600


def hook_diagnoses(workspace: Workspace, status: InstallStatus, failure: str) -> Iterator[Diagnosis]:
    for problem, fix in _problems(workspace, status, failure):
        yield Diagnosis("hook", problem, fix)


def _problems(workspace: Workspace, status: InstallStatus, failure: str) -> Iterator[tuple[str, str]]:
    if status.unreadable:
        yield status.unreadable, "Mend that file: the client runs no hook from it."
    elif not status.installed:
        yield status.obstacle, _INSTALL
    elif status.missing_events:
        yield f"The hook misses these events: {', '.join(status.missing_events)}.", _INSTALL
    if status.disabled:
        yield f"{status.disabled} in {status.settings}.", "Remove that key."
    if status.off:
        yield "The hook is switched off.", "Run `lessonloop hooks on`."
    if failure:
        yield f"The hook is dead: {failure}.", "Run `lessonloop hooks install` from a working environment."
    elif not status.obstacle and (used := _used_without_hook(workspace, status)):
        yield (
            f"The client was at work on {_shown(used)}, but did not call the hook.",
            "Restart the client, trust the folder when it asks, and run it without --bare or --safe-mode.",
        )
    yield from _unwritable(workspace)
    for fault in recent_faults(places_of(workspace)):
        if not fault.trigger:
            yield (
                f"In the hook, {fault.subject} failed on {_shown(fault.time)}: {fault.problem}",
                "Remove the cause, then run `lessonloop doctor --clear`.",
            )


def _shown(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}"


def _used_without_hook(workspace: Workspace, status: InstallStatus) -> float | None:
    """When the client last wrote a transcript, if that was well after our install and our last call."""
    with suppress(OSError):
        heard = status.last_heard.timestamp() if status.last_heard else 0
        since = max(heard, receipt_path(workspace).stat().st_mtime)
        transcripts = status.settings.parent.glob("projects/*/*.jsonl")
        used = max((path.stat().st_mtime for path in transcripts), default=0)
        return used if used > since + _UNHEARD_SECONDS else None
    return None


def _unwritable(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """The one fault that the hook cannot leave word of."""
    try:
        if workspace.state.exists():
            with TemporaryFile(dir=workspace.state, buffering=0) as file:
                file.write(bytes(4096))
    except OSError as error:
        yield (
            f"The hook cannot write in {workspace.state}: {error.strerror}. "
            "A pause only asks, and nothing is logged.",
            "Free some space." if error.errno == errno.ENOSPC else "Make that folder writable.",
        )
