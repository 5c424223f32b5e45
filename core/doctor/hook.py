"""Whether the hook is installed, alive and heard from. A silent hook looks like a working one."""

import errno
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from tempfile import TemporaryFile

from lessonloop.core.base.faults import recent_faults
from lessonloop.core.clients import has_guests
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.guard.install.installer import receipt_path
from lessonloop.core.guard.install.status import InstallStatus
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace

_UNHEARD_SECONDS = 3600


@dataclass(frozen=True)
class ProbedHook:
    status: InstallStatus
    failure: str
    """Why the installed command did not answer a trial call."""

    @property
    def summary(self) -> str:
        status = self.status
        state = f"installed, {'dead' if self.failure else 'alive'}" if status.installed else "not installed"
        if status.off:
            state += ", switched off"
        heard = (
            f"last heard from {status.last_heard:%Y-%m-%d %H:%M}" if status.last_heard else "never heard from"
        )
        return f"Hook in {status.client.title}: {state}, {heard}."

    @property
    def advice(self) -> str:
        """On an entry that is old, and does no harm on this machine."""
        status = self.status
        return f"{status.outdated} `{status.install_command}` updates it." if _is_harmless(status) else ""


def _is_harmless(status: InstallStatus) -> bool:
    return bool(status.outdated) and status.client.is_default and not has_guests()


def hook_diagnoses(workspace: Workspace, hooks: list[ProbedHook]) -> Iterator[Diagnosis]:
    problems = [problem for hook in hooks for problem in _of_client(workspace, hook.status, hook.failure)]
    for problem, fix in (*problems, *_of_all_clients(workspace)):
        yield Diagnosis("hook", problem, fix)


def _of_client(workspace: Workspace, status: InstallStatus, failure: str) -> Iterator[tuple[str, str]]:
    title, install = status.client.title, f"Run `{status.install_command}`"
    if status.unreadable:
        yield status.unreadable, f"Mend that file: {title} runs no hook from it."
    elif not status.installed:
        yield status.obstacle, f"{install}."
    elif status.missing_events:
        yield f"In {title} the hook misses these events: {', '.join(status.missing_events)}.", f"{install}."
    if status.outdated and not _is_harmless(status):
        yield status.outdated, f"{install} to update it."
    for obstacle in status.obstacles:
        yield obstacle.problem, obstacle.fix
    if status.off:
        yield "The hook is switched off.", "Run `lessonloop hooks on`."
    if failure:
        yield f"The hook is dead in {title}: {failure}.", f"{install} from a working environment."
    elif not status.obstacle and (used := _used_without_hook(workspace, status)):
        yield (
            f"{title} was at work on {_shown(used)}, but did not call the hook.",
            "Restart it, trust the folder when it asks, and run it without --bare, --safe-mode or --pure.",
        )


def _of_all_clients(workspace: Workspace) -> Iterator[tuple[str, str]]:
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
    client = status.client
    with suppress(OSError):
        heard = status.last_heard.timestamp() if status.last_heard else 0
        since = max(heard, receipt_path(workspace, client).stat().st_mtime)
        transcripts = client.reader().own_files(client.folder()) if client.has_transcripts else []
        used = max(map(os.path.getmtime, transcripts), default=0)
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
