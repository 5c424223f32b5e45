"""The one table of actions."""

from lessonloop.tui.actions import general, triage

SCOPES = {scope.name: scope for area in (triage, general) for scope in area.SCOPES}
ACTIONS = {action.id: action for scope in SCOPES.values() for action in scope.actions}
