"""All that `doctor` looks at, together."""

import pkgutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from lessonloop.catalog.errors import Refusal
from lessonloop.core.base.faults import clear_faults
from lessonloop.core.doctor import subjects
from lessonloop.core.doctor.classes import catalog_diagnoses
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.doctor.hook import hook_diagnoses
from lessonloop.core.guard.install.stage import probe
from lessonloop.core.guard.install.status import InstallStatus, install_status
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace


@dataclass(frozen=True)
class Examination:
    status: InstallStatus
    alive: bool
    """The installed command answered a trial call."""
    diagnoses: list[Diagnosis]

    @property
    def summary(self) -> str:
        status = self.status
        state = f"installed, {'alive' if self.alive else 'dead'}" if status.installed else "not installed"
        heard = (
            f"last heard from {status.last_heard:%Y-%m-%d %H:%M}" if status.last_heard else "never heard from"
        )
        return f"Hook: {state}{', switched off' if status.off else ''}, {heard}."


def examine(workspace: Workspace) -> Examination:
    """Runs the hook once and compiles every trigger, so a screen calls it from a worker."""
    status = install_status(workspace)
    failure = probe(workspace, list(status.command)) if status.installed else ""
    diagnoses = [
        *hook_diagnoses(workspace, status, failure),
        *_of_subjects(workspace),
        *catalog_diagnoses(workspace),
    ]
    # Several subjects may report the same broken file.
    distinct = {each.problem: each for each in diagnoses}
    return Examination(status, status.installed and not failure, list(distinct.values()))


def forget_faults(workspace: Workspace) -> None:
    """The hook's past failures and time-outs. One that happens again is reported again."""
    clear_faults(places_of(workspace))


def _of_subjects(workspace: Workspace) -> Iterator[Diagnosis]:
    for module in pkgutil.iter_modules(subjects.__path__):
        # A file that cannot be read stops many subjects, and `files` or `classes` names it.
        with suppress(Refusal):
            yield from import_module(f"{subjects.__name__}.{module.name}").diagnoses(workspace)
