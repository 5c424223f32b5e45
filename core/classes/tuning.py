"""Making a trigger less of a nuisance: lowering its mode, or switching it off for one project."""

from collections.abc import Callable
from dataclasses import replace

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.model import ErrorClass
from lessonloop.catalog.protection import acts_in, triggers_of
from lessonloop.catalog.triggers.editing import removing_trigger, replacing_trigger
from lessonloop.catalog.triggers.registry import fingerprint
from lessonloop.catalog.triggers.schema import Trigger, as_list
from lessonloop.core.classes.editing import Unchanged, class_in_use, plan_edit
from lessonloop.core.store.decision_log import Decision, Plan
from lessonloop.core.store.decisions.draft import Draft
from lessonloop.core.store.decisions.engine import decide
from lessonloop.core.store.workspace import Workspace

_LOWER = {"block": "pause", "pause": "ask"}
_Change = Callable[[Trigger, str], tuple[Trigger | None, str]]
"""From a trigger and its name to the new table, if one is left, and the commit's subject."""


def place_of(error_class: ErrorClass, trigger: str) -> int:
    """Of the trigger with that fingerprint, from 0."""
    fingerprints = list(map(fingerprint, triggers_of(error_class)))
    if trigger not in fingerprints:
        raise Refusal(f"That trigger of {error_class.id} has been changed meanwhile. Look at it again.")
    return fingerprints.index(trigger)


def lower_trigger(workspace: Workspace, typed_id: str, trigger: str) -> Decision:
    """From `block` to `pause`, or from `pause` to `ask`. `trigger` is its fingerprint."""

    def change(table: Trigger, name: str) -> tuple[Trigger | None, str]:
        if not (mode := _LOWER.get(table.get("mode", ""))):
            raise Unchanged("That trigger only asks, which is the lowest mode.")
        return table | {"mode": mode}, f"Lower {name} to {mode}"

    return _tune(workspace, typed_id, trigger, change)


def switch_off(workspace: Workspace, typed_id: str, trigger: str, project: str) -> Decision:
    """A trigger that acted in no other project is removed."""
    if not project:
        raise Refusal("Those pauses were outside your projects. Register that folder, or narrow the trigger.")

    def change(table: Trigger, name: str) -> tuple[Trigger | None, str]:
        if not acts_in(table, project):
            raise Unchanged(f"That trigger does not act in {project}.")
        only_in, off_in = as_list(table.get("projects")), as_list(table.get("unless_projects"))
        others = [each for each in only_in if each.casefold() != project.casefold()]
        if only_in and not others:
            return None, f"Remove {name}, which acted only in {project}"
        changed = {"projects": others} if only_in else {"unless_projects": [*off_in, project]}
        return table | changed, f"Switch off {name} in {project}"

    return _tune(workspace, typed_id, trigger, change)


def _tune(workspace: Workspace, typed_id: str, trigger: str, change: _Change) -> Decision:

    def plan(draft: Draft) -> Plan:
        current = class_in_use(draft, typed_id)
        index = place_of(current, trigger)
        table, subject = change(triggers_of(current)[index], f"trigger {index + 1} of {current.id}")
        new = removing_trigger(current, index) if table is None else replacing_trigger(current, index, table)
        edit = plan_edit(draft, current, new)
        return replace(edit, summary=subject[0].lower() + subject[1:], message=subject)

    return decide(workspace, plan)
