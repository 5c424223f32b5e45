"""Actions for a model's second opinion."""

from lessonloop.tui.actions.action import Scope

SCOPES: list[Scope] = []
