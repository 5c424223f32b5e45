"""A trigger while it is being read, with the words that each of its keys came from."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from lessonloop.catalog.drafting.atoms import any_of
from lessonloop.catalog.drafting.prose import Span
from lessonloop.catalog.triggers.event import TOOL_EVENTS
from lessonloop.catalog.triggers.schema import KEYS, Trigger, trigger_problems

_EVERYDAY_TOOLS = ("", "shell", "read", "write", "Grep", "Glob")
_NARROWING = ("pattern", "call_pattern", "removes", "path", "input", "new_file", "count_by", "after_block")
_LOOKING_BACK = (
    "unless_read",
    "unless_ran",
    "unless_tool",
    "after_ran",
    "after_output",
    "after_block",
    "count",
)


@dataclass(eq=False)
class Sketch:
    on: str = ""
    tool: str = ""
    named: bool = False
    """The prose gives the event's or the tool's own name, so plain words do not change it."""
    is_evident: bool = False
    """It has a regex or a command, which tell of a call though nothing else does."""
    all_of: dict[str, list[list[str]]] = field(default_factory=dict)
    """By key: regexes that must all match, each made of alternatives."""
    commands: list[str] = field(default_factory=list)
    """Those of the regexes that name a command."""
    keys: dict[str, Any] = field(default_factory=dict)
    sources: list[tuple[str, Span]] = field(default_factory=list)
    assumed: list[tuple[str, str]] = field(default_factory=list)
    """By key, what was taken for granted."""

    @property
    def has_call(self) -> bool:
        return self.on in ("", *TOOL_EVENTS)

    @property
    def is_narrowed(self) -> bool:
        return any(key in self.all_of or key in self.keys for key in _NARROWING[:-1])

    def cite(self, span: Span, key: str = "on") -> None:
        """The words count as used if the trigger ends up with that key."""
        self.sources.append((key, span))

    def set(self, key: str, value: object, span: Span) -> None:
        if self.keys.setdefault(key, value) == value:
            self.cite(span, key)

    def extend(self, key: str, value: str, span: Span) -> None:
        self.keys[key] = list(dict.fromkeys([*self.keys.get(key, []), value]))
        self.cite(span, key)

    def require(self, key: str, regex: str, span: Span, *, is_alternative: bool) -> None:
        groups = self.all_of.setdefault(key, [])
        if not (is_alternative and groups):
            groups.append([])
        groups[-1].append(regex)
        self.cite(span, key)

    def with_patterns(self, groups: list[list[str]], note: str = "") -> "Sketch":
        """A copy that searches the text for these instead."""
        copy = deepcopy(self)
        del copy.all_of["pattern"]
        if groups:
            copy.all_of["pattern"] = groups
        if note:
            copy.assumed.append(("on", note))
        return copy

    def act_on(self, event: str) -> None:
        """After a call `pattern` searches its output, so the command that was named moves to its own key."""
        self.on = event
        named = [regex for group in self.all_of.get("pattern", []) for regex in group]
        if event in TOOL_EVENTS[1:] and named and all(regex in self.commands for regex in named):
            self.all_of["call_pattern"] = self.all_of.pop("pattern")
            self.sources = [("call_pattern" if key == "pattern" else key, span) for key, span in self.sources]

    def trigger(self, mode: str) -> Trigger | None:
        """None if the prose does not say when it acts, or leaves it to fire on every everyday call."""
        keys = {key: list(map(any_of, groups)) for key, groups in self.all_of.items()} | self.keys
        if not any(key in keys for key in _LOOKING_BACK):
            keys.pop("within", None)
        is_specific = self.tool not in _EVERYDAY_TOOLS or any(key in keys for key in _NARROWING)
        if not (is_specific and (self.on or self.tool or self.is_evident)):
            return None
        keys = {
            key: value[0] if isinstance(value, list) and not value[1:] else value
            for key, value in keys.items()
        }
        trigger: Trigger = {"on": self.on or "before_tool", **keys}
        if self.tool:
            trigger["tools"] = [self.tool]
        if trigger["on"] == "before_tool":
            trigger["mode"] = mode
        return None if trigger_problems(trigger) else {key: trigger[key] for key in KEYS if key in trigger}
