"""The names of the clients' tools. The catalog knows none itself: its callers pass them in."""

from collections.abc import Mapping
from typing import NamedTuple

from lessonloop.catalog.triggers.event import TOOL_KINDS


class ToolNames(NamedTuple):
    kinds: Mapping[str, str] = {}
    """The kind of each tool that has one. The first tool of a kind is its usual one."""
    editor: str = ""
    """The usual tool for replacing a text in a file."""
    powershell: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    """Tools of no kind that a signature may name."""
    prefixes: tuple[str, ...] = ()
    """How the names of plugged-in tools begin."""
    background: Mapping[str, object] = {}
    """The input that sends a call to the background."""
    own_names: Mapping[str, str] = {}
    """The kind, or nothing, of each name that one client alone uses. Prose is not searched for these."""

    def resolve(self, name: str) -> tuple[str, str]:
        """The kind and the tool that `name` stands for: a real call has both."""
        if name in TOOL_KINDS:
            return name, next((tool for tool, kind in self.kinds.items() if kind == name), "")
        named = (*self.kinds.items(), *self.own_names.items())
        known = ((kind, tool) for tool, kind in named if tool.lower() == name.lower())
        return next(known, ("", name))
