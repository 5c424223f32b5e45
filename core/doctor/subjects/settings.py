"""Settings that do not exist, and values that the hook cannot use."""

from collections.abc import Iterator
from typing import Any

from lessonloop.catalog.errors import Refusal
from lessonloop.core.capture.claims.checks import named_checks
from lessonloop.core.capture.ledger.briefing import BRIEFING
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.session.job_settings import LESSONS_REQUEST, REMINDER
from lessonloop.core.session.rebuilding import QUESTIONS_PER_CALL
from lessonloop.core.store.config import Setting
from lessonloop.core.store.workspace import Workspace

_OF_THE_HOOK: tuple[Setting[Any], ...] = (LESSONS_REQUEST, QUESTIONS_PER_CALL, REMINDER, BRIEFING)


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    config = workspace.config()
    for setting in _OF_THE_HOOK:
        try:
            config.get(setting)
        except Refusal as refusal:
            yield Diagnosis(
                "workspace", str(refusal), "Mend that file. Until then the hook keeps its projects."
            )
    for project in workspace.projects():
        try:
            named_checks(config, project.name)
        except Refusal as refusal:
            yield Diagnosis("workspace", str(refusal), "Mend that file. Until then no check is named.")
    for problem in config.unknown_settings():
        yield Diagnosis("workspace", problem, "Correct its name, or remove it. Until then it has no effect.")
