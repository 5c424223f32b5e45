"""Inboxes and commits."""

from collections.abc import Iterator

from lessonloop.catalog.errors import Refusal
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.store.open_lessons import open_lessons
from lessonloop.core.store.workspace import Workspace


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        for problem in open_lessons(workspace).problems:
            yield Diagnosis("workspace", problem, "Mend it, or its lessons cannot be sorted.")
    except Refusal as refusal:
        yield Diagnosis("workspace", str(refusal), "Mend that file. Until then the hook keeps its projects.")
    else:
        if pending := len(workspace.log.uncommitted):
            yield Diagnosis(
                "workspace", f"Decisions not committed yet: {pending}.", "Run `lessonloop commit`."
            )
