"""Tool names in a trigger that nothing is known to have. Its own examples cannot show that."""

import difflib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from lessonloop.catalog.triggers.event import TOOL_KINDS
from lessonloop.catalog.triggers.schema import Trigger, tools_in
from lessonloop.catalog.triggers.subject import fits_tools, tool_name
from lessonloop.catalog.triggers.tools import ToolNames


class UnknownTool(NamedTuple):
    name: str
    meant: str
    """A real tool whose name is much like it; empty if there is none."""

    @property
    def message(self) -> str:
        unknown = f"No client is known to have a tool `{self.name}`, and your conversations never used one."
        return f"{unknown} Did you mean `{self.meant}`?" if self.meant else unknown


def unknown_tools(trigger: Trigger, tools: ToolNames, seen: Collection[str]) -> Iterator[UnknownTool]:
    """`seen` are the names in the user's past conversations."""
    real = [*sorted(seen), *tools.kinds, *tools.others, *tools.own_names]
    comparable = [f"={each.casefold()}" for each in real]
    for name in tools_in(trigger.get("tools")):
        if name not in TOOL_KINDS and not fits_tools([tool_name(name)], comparable):
            yield UnknownTool(name, _meant(name, real, tools))


def _meant(name: str, real: list[str], tools: ToolNames) -> str:
    # The tools of one server have much the same names, and a rare one may well be unused so far.
    if name.startswith(tools.prefixes) or "*" in name:
        return ""
    plugged_in = [each for each in real if each.casefold().endswith(f"__{name.casefold()}")]
    return next(iter(plugged_in or difflib.get_close_matches(name, real, n=1, cutoff=0.85)), "")
