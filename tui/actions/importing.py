"""Actions for importing lessons."""

from lessonloop.tui.actions.action import Scope

SCOPES: list[Scope] = []
