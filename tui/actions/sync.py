"""Actions for sharing the references."""

from lessonloop.tui.actions.action import Scope

SCOPES: list[Scope] = []
