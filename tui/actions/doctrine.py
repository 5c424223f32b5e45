"""Actions for doctrine, and where a rule surfaces."""

from lessonloop.tui.actions.action import Scope

SCOPES: list[Scope] = []
