"""Rules that cannot surface where they say, the L1 budget, and pending notices."""

from collections.abc import Iterator

from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.files import TextFile
from lessonloop.core.doctor.diagnosis import Diagnosis
from lessonloop.core.spread.doctrine.layers import L1_BUDGET, what_could_move
from lessonloop.core.spread.doctrine.pointers import pointer_file
from lessonloop.core.spread.doctrine.rules_files import rules_files, served_clients
from lessonloop.core.spread.doctrine.survey import Standing, Survey, take_survey
from lessonloop.core.store.workspace import Workspace

_HARVEST = "Run `lessonloop harvest`. If this stays, see that the folder is there and can be written."


def diagnoses(workspace: Workspace) -> Iterator[Diagnosis]:
    survey = take_survey(workspace)
    for problem in survey.problems:
        yield Diagnosis(
            "workspace", problem, "Mend it. Until then its rules are left as they were last read."
        )
    for project in survey.budgets:
        yield from _of_rules_file(workspace, survey, project)
    for standing in survey.standings.values():
        yield from _of_rule(standing)
    notices = (notice for standing in survey.standings.values() for notice in standing.notices)
    if owed := dict.fromkeys(notice.project for notice in notices if notice.state == "owed"):
        yield Diagnosis(
            "workspace", f"Doctrine notices have not been sent yet to {', '.join(owed)}.", _HARVEST
        )


def _of_rules_file(workspace: Workspace, survey: Survey, project: str) -> Iterator[Diagnosis]:
    path, budget = pointer_file(workspace, project), survey.budgets[project]
    if project and path == pointer_file(workspace):
        return
    if budget.used > budget.limit:
        fix = f"{what_could_move(workspace, project)} Or raise the setting `{L1_BUDGET.name}`."
        yield Diagnosis("workspace", f"L1 is over its budget: {path} takes {budget}.", fix)
    shelves = [each for each in survey.shelves if each.place.project == project]
    for file in rules_files(workspace, served_clients(workspace), project):
        text = TextFile.read(file.path).text
        if file.updated(workspace, text, shelves, project) != text:
            yield Diagnosis("workspace", f"{file.path} does not match the rules marked L1.", _HARVEST)


def _of_rule(standing: Standing) -> Iterator[Diagnosis]:
    rule = standing.rule
    named = f"The rule {rule.id} of {rule.place.name}, “{shorten(rule.title, 60)}”,"
    if rule.layer == "L0" and not standing.guards:
        yield Diagnosis(
            "workspace",
            f"{named} is at L0, but no trigger of {', '.join(rule.classes) or 'any class'} acts for it.",
            f"Give its class a trigger, or run `lessonloop doctrine move {rule.id} L2`.",
        )
    if standing.review == "nowhere":
        yield Diagnosis(
            "workspace",
            f"{named} would surface nowhere, says {standing.reviews[-1].who}.",
            "Reword it around a moment that the agent can recognise, then have it reviewed again.",
        )
