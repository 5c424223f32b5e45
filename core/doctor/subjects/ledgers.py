"""What cannot be read of the ledgers."""

from collections.abc import Iterator

from lessonloop.core.capture.ledger import read_ledger
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.store.workspace import Workspace


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    for project in workspace.projects():
        for problem in read_ledger(project).remarks:
            yield Diagnosis("workspace", problem, "Mend that file. What can be read of it still counts.")
