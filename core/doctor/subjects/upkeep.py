"""Overdue and failed upkeep, and a scheduler entry that cannot work."""

from collections.abc import Iterator

from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.store.upkeep_record import read_outcomes, standing
from lessonloop.core.store.workspace import Workspace
from lessonloop.core.upkeep.schedule import obstacle, read_receipt


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    receipt, upkeep = read_receipt(workspace), standing(workspace)
    if receipt and (problem := obstacle(workspace, receipt)):
        yield Diagnosis("workspace", problem, "Run `lessonloop schedule install` again.")
    if upkeep.state == "overdue":
        fix = (
            f"see that {receipt.scheduler} is running and has the entry: `lessonloop schedule install`"
            if receipt
            else "`lessonloop schedule install` so that it runs by itself"
        )
        yield Diagnosis("workspace", f"{upkeep.words.capitalize()}.", f"Run `lessonloop tick`, and {fix}.")
    for name, outcome in read_outcomes(workspace).items():
        for problem in outcome.problems:
            said = f"Upkeep failed at `{name}` on {outcome.at:%Y-%m-%d %H:%M}: {problem}"
            yield Diagnosis("workspace", said, "Mend that, and run `lessonloop tick`.")
