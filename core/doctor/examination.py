"""All of `doctor`'s checks together."""

from collections.abc import Iterator
from dataclasses import dataclass

from lessonloop.catalog.errors import Refusal
from lessonloop.core.dispatch.faults import clear_faults
from lessonloop.core.dispatch.jobs.brief import LESSONS_REQUEST
from lessonloop.core.dispatch.rebuilding import QUESTIONS_PER_CALL
from lessonloop.core.doctor.classes import catalog_findings
from lessonloop.core.doctor.finding import Finding
from lessonloop.core.doctor.hook import hook_findings
from lessonloop.core.firings import places_of
from lessonloop.core.inbox.queue import open_lessons
from lessonloop.core.install.stage import probe
from lessonloop.core.install.status import InstallStatus, install_status
from lessonloop.core.workspace import Workspace


@dataclass(frozen=True)
class Examination:
    status: InstallStatus
    alive: bool
    """The installed command answered a trial call."""
    findings: list[Finding]

    @property
    def summary(self) -> str:
        status = self.status
        state = f"installed, {'alive' if self.alive else 'dead'}" if status.installed else "not installed"
        heard = (
            f"last heard from {status.last_heard:%Y-%m-%d %H:%M}" if status.last_heard else "never heard from"
        )
        return f"Hook: {state}{', switched off' * status.off}, {heard}."


def examine(workspace: Workspace) -> Examination:
    """Runs the hook once and compiles every trigger, so a screen calls it from a worker."""
    status = install_status(workspace)
    death = probe(workspace, list(status.command)) if status.installed else ""
    findings = [
        *hook_findings(workspace, status, death),
        *_workspace_findings(workspace),
        *catalog_findings(workspace),
    ]
    return Examination(status, status.installed and not death, list(dict.fromkeys(findings)))


def forget_faults(workspace: Workspace) -> None:
    """The hook's past failures and time-outs. One that happens again is reported again."""
    clear_faults(places_of(workspace))


def _workspace_findings(workspace: Workspace) -> Iterator[Finding]:
    try:
        for problem in open_lessons(workspace).problems:
            yield Finding("workspace", problem, "Mend it, or its lessons cannot be sorted.")
        workspace.config().get(LESSONS_REQUEST)
        workspace.config().get(QUESTIONS_PER_CALL)
    except Refusal as refusal:
        yield Finding("workspace", str(refusal), "Mend that file. Until then the hook keeps its projects.")
    else:
        if pending := len(workspace.log.uncommitted):
            yield Finding("workspace", f"Decisions not committed yet: {pending}.", "Run `lessonloop commit`.")
