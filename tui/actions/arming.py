"""Actions for arming classes and dating their measures."""

from lessonloop.tui.actions.action import Scope

SCOPES: list[Scope] = []
