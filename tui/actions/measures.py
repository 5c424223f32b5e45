"""Actions for measures, recurrence and Health."""

from lessonloop.tui.actions.action import Scope

SCOPES: list[Scope] = []
