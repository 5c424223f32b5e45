"""An event as triggers look at it: its texts without mentions, and the literal prefilter over them."""

from lessonloop.catalog.triggers.event import ANY_SERVER, MCP, TOOL_KINDS, Event
from lessonloop.catalog.triggers.shell import CommandLine
from lessonloop.catalog.triggers.text import case_blind, digest, normal_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from lessonloop.catalog.triggers.shell_commands import SimpleCommand

COMMAND_START = "\x01"
"""Marks where a simple command begins, so that the prefilter tells the program `rm` from `format`."""

_GLOB = "~"
_LONG_TEXT = 20_000
# Past this many characters scanned for literals, the regexes and their deadline take over.
_MOST_SCANNED = 400_000_000


def tool_name(written: str) -> str:
    """A name in a trigger, ready to compare. `Write` is one client's tool, and `write` is every edit tool."""
    if written in TOOL_KINDS:
        return written
    is_glob = "*" in written or "?" in written or "[" in written
    return (_GLOB if is_glob else "=") + written.casefold()


def fits_tools(wanted: "Collection[str]", used: "Collection[str]") -> bool:
    """Whether one of a trigger's names or globs, from `tool_name`, fits one of an event's `tool_names`."""
    for name in wanted:
        if name in used:
            return True
        if name[0] == _GLOB and any(each[0] == "=" and _fits_glob(name[1:], each[1:]) for each in used):
            return True
        # Where a client names no server, the tool's own name decides. `mcp__db__*` would fit every tool.
        tool = name[1 + len(MCP) :].partition("__")[2] if name.startswith(MCP, 1) else ""
        if tool.strip("*"):
            unnamed = [each[1 + len(ANY_SERVER) :] for each in used if each.startswith(ANY_SERVER, 1)]
            if any(_fits_glob(tool, each) for each in unnamed):
                return True
    return False


def _fits_glob(glob: str, name: str) -> bool:
    if "?" in glob or "[" in glob:
        # It loads `re`, which the usual globs need not pay for.
        from fnmatch import fnmatchcase

        return fnmatchcase(name, glob)
    if "*" not in glob:
        return glob == name
    first, *middle, last = glob.split("*")
    if not name.startswith(first):
        return False
    rest = name[len(first) :]
    for piece in middle:
        if piece not in rest:
            return False
        rest = rest[rest.index(piece) + len(piece) :]
    return rest.endswith(last)


def tool_names(event: Event) -> list[str]:
    names = [f"={name.casefold()}" for name in (event.tool, *event.aliases) if name]
    return list(dict.fromkeys([event.kind, *names] if event.kind else names))


class Subject:
    __slots__ = ("_haystack", "command", "commands", "event", "path", "tools")

    def __init__(self, event: Event, reads_commands: bool = False) -> None:
        self.event = event
        self.path = normal_path(event.path, event.cwd) if event.path else ""
        self.tools = tool_names(event)
        self.command = CommandLine(event.call_text, event.powershell) if event.kind == "shell" else None
        self.commands: list[SimpleCommand] = []
        if reads_commands and self.command:
            from lessonloop.catalog.triggers.shell_commands import simple_commands

            self.commands = simple_commands(event.call_text, event.powershell)
        self._haystack: str | None = None

    def call_texts(self, raw: bool = False) -> list[str]:
        return self.command.texts if self.command and not raw else [self.event.call_text]

    def texts(self, raw: bool = False) -> list[str]:
        return self.call_texts(raw) if self.event.on == "before_tool" else [self.event.text]

    def paths_written(self) -> list[str]:
        event = self.event
        return [normal_path(path, event.cwd) for path in event.paths] if event.kind == "write" else []

    def identity(self) -> str:
        """Equal for the same command, or the same path and content. A deletion's is what it deletes."""
        event = self.event
        return digest(event.kind or event.tool, self.path, event.call_text.strip() or event.old_text)

    def candidates(self, entries: "list[tuple[tuple[tuple[str, ...], ...], Any]]") -> "list[Any]":
        """Of (required literals, item) pairs, the items whose literals are all here."""
        haystack = self._folded() if entries else ""
        scans = _MOST_SCANNED // (len(haystack) + 1)
        items = []
        for clauses, item in entries:
            for clause in clauses:
                scans -= len(clause)
                if scans < 0:
                    continue
                for literal in clause:
                    if literal in haystack:
                        break
                else:
                    break
            else:
                items.append(item)
        return items

    def _folded(self) -> str:
        if self._haystack is None:
            event = self.event
            text = "\n".join({event.text, event.call_text, event.old_text, self.path, *self.call_texts()})
            text += "".join([f"\n{COMMAND_START}{each.text}" for each in self.commands])
            # No literal holds white space, so each word of a long text is needed only once.
            self._haystack = case_blind("\n".join(set(text.split())) if len(text) > _LONG_TEXT else text)
        return self._haystack
