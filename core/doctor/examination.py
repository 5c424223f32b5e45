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
from lessonloop.core.doctor.hook import ProbedHook, hook_diagnoses
from lessonloop.core.guard.install.stage import probe
from lessonloop.core.guard.install.status import InstallStatus, clients_found, clients_in_use
from lessonloop.core.store.firings import places_of
from lessonloop.core.store.workspace import Workspace


@dataclass(frozen=True)
class Examination:
    hooks: list[ProbedHook]
    diagnoses: list[Diagnosis]
    unconnected: list[InstallStatus]
    """Of the clients that were found, and do not have the hook. That is the user's choice, and no problem."""

    @property
    def summary(self) -> str:
        lines = [line for hook in self.hooks for line in (hook.summary, hook.advice) if line]
        lines += [
            f"{each.client.title} has no hook. To add it: `{each.install_command}`."
            for each in self.unconnected
        ]
        return "\n".join(lines)


def examine(workspace: Workspace) -> Examination:
    """Runs each client's hook once and compiles every trigger, so a screen calls it from a worker."""
    hooks = [
        ProbedHook(status, probe(workspace, list(status.command)) if status.installed else "")
        for status in clients_in_use(workspace)
    ]
    in_use = [hook.status.client for hook in hooks]
    unconnected = [each for each in clients_found(workspace)[1:] if each.client not in in_use]
    diagnoses = [
        *hook_diagnoses(workspace, hooks),
        *_of_subjects(workspace),
        *catalog_diagnoses(workspace),
    ]
    # Several subjects may report the same broken file.
    distinct = {each.problem: each for each in diagnoses}
    return Examination(hooks, list(distinct.values()), unconnected)


def forget_faults(workspace: Workspace) -> None:
    """The hook's past failures and time-outs. One that happens again is reported again."""
    clear_faults(places_of(workspace))


def _of_subjects(workspace: Workspace) -> Iterator[Diagnosis]:
    for module in pkgutil.iter_modules(subjects.__path__):
        # A file that cannot be read stops many subjects, and `files` or `classes` names it.
        with suppress(Refusal):
            yield from import_module(f"{subjects.__name__}.{module.name}").diagnoses(workspace)
