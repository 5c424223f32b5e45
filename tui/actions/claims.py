"""Actions for the Ledger and checks."""

from lessonloop.tui.actions.action import Scope

SCOPES: list[Scope] = []
