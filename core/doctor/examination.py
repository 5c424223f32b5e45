"""All of `doctor`'s checks together."""

import pkgutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.faults import clear_faults
from lessonloop.core.doctor import subjects
from lessonloop.core.doctor.classes import catalog_findings
from lessonloop.core.doctor.finding import Finding
from lessonloop.core.doctor.hook import hook_findings
from lessonloop.core.guard.install.stage import probe
from lessonloop.core.guard.install.status import InstallStatus, install_status
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace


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
        *_checked(workspace),
        *catalog_findings(workspace),
    ]
    # Several checks may stumble over one file.
    distinct = {each.problem: each for each in findings}
    return Examination(status, status.installed and not death, list(distinct.values()))


def forget_faults(workspace: Workspace) -> None:
    """The hook's past failures and time-outs. One that happens again is reported again."""
    clear_faults(places_of(workspace))


def _checked(workspace: Workspace) -> Iterator[Finding]:
    for module in pkgutil.iter_modules(subjects.__path__):
        # A file that cannot be read stops many checks, and `files` or the catalog's own check names it.
        with suppress(Refusal):
            yield from import_module(f"{subjects.__name__}.{module.name}").findings(workspace)
