"""The one table of actions, joined from the areas' parts."""

from lessonloop.tui.actions import (
    advice,
    arming,
    claims,
    doctrine,
    findings,
    general,
    importing,
    instructions,
    measures,
    sync,
    triage,
    upkeep,
)
from lessonloop.tui.actions.action import Scope

_AREAS = (
    findings,
    triage,
    general,
    measures,
    doctrine,
    instructions,
    claims,
    advice,
    arming,
    importing,
    upkeep,
    sync,
)
_PARTS = [part for area in _AREAS for part in area.SCOPES]

SCOPES = {
    scope.name: Scope(
        scope.name,
        scope.title,
        [action for part in _PARTS if part.name == scope.name for action in part.actions],
    )
    for scope in _PARTS
    if scope.title
}
ACTIONS = {action.id: action for scope in SCOPES.values() for action in scope.actions}
