"""Journals that cannot be read, entries that may have been missed, and numbers given twice."""

from collections.abc import Iterator

from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.store.journals import read_entries
from lessonloop.core.store.workspace import Workspace

_HEAD_IT = "If it is an entry, head it like `### W-007 — title`, outside code fences and with its date."


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    # `files` names a project whose folder is missing.
    for project in (each for each in workspace.projects() if each.folder.is_dir()):
        reading = read_entries(project)
        for problem in reading.problems:
            yield Diagnosis("workspace", problem, "Mend it, or its entries cannot be harvested or dated.")
        for missed in reading.missed:
            if missed.why != "mention":
                yield Diagnosis("workspace", str(missed), _HEAD_IT)
        for problem in reading.ambiguities().values():
            yield Diagnosis("workspace", problem, "Give all but one of them a new number.")
