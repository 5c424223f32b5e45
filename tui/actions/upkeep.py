"""Actions for upkeep."""

from lessonloop.tui.actions.action import Scope

SCOPES: list[Scope] = []
