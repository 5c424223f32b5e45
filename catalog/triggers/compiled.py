"""The types of compiled triggers. They are plain data for `marshal`, so the hook never loads this module."""

from typing import Any, NotRequired, TypedDict

Regex = tuple[str, str, tuple[Any, ...]]
"""The source, the build of the extension that compiled it, and the compiled form, which may be empty."""

Literals = tuple[tuple[str, ...], ...]
"""A text can match only if it holds at least one literal of each group."""


class CheckCommand(TypedDict):
    argv: list[str]
    seconds: float
    files: str
    """Those of its examples, as JSON. They are trusted with it: a file beside a script can be code."""


class TriggerId(TypedDict):
    class_id: str
    index: int
    """Its place in its class, from 0."""
    fingerprint: str
    mode: str


class Body(TriggerId, total=False):
    """What the evaluator needs once a trigger's literals were found. Most keys are the trigger's own."""

    question: str
    language: str
    """Of the question, and so of our words around it."""
    hint: str
    projects: list[str]
    unless_projects: list[str]
    path: Regex
    new_file: bool
    input: dict[str, object]
    raw: bool
    pattern: list[Regex]
    call_pattern: list[Regex]
    command: Regex
    unless_command: Regex
    unless_target: list[str]
    matched_commands: list[str]
    """Their digests, set during an evaluation."""
    adds: list[Regex]
    removes: list[Regex]
    unless_text: list[Regex]
    unless_read: list[Regex]
    unless_tool: list[str]
    unless_ran: list[str]
    """The names of watches, as in the next three."""
    unless_all_ran: list[str]
    after_ran: list[str]
    after_output: list[str]
    unless_prompt: list[str]
    after_block: bool
    count: int
    count_by: str
    after_wrote: Regex
    unless_wrote: Regex
    within: int | str
    edited: Regex
    in_same_line: dict[str, Regex]
    """With `within = "edit"`: the regexes over earlier commands, by the names of their watches."""
    last_edit: int
    """With `within = "edit"`: the number of that call, or 0 if there was none. Set during an evaluation."""
    check: CheckCommand
    check_output: str
    """Set during an evaluation."""


class Watch(TypedDict):
    """A regex of a condition that looks back. Every event is tried against it."""

    group: str
    """`command`, `output` or `prompt`."""
    literals: Literals
    body: bytes
    """Marshalled: its name, which text it searches, and its regex."""


class CompiledTrigger(TriggerId):
    on: str
    tools: tuple[str, ...]
    reads_commands: bool
    literals: Literals
    body: bytes
    """A marshalled `Body`: most are never needed."""
    watches: dict[str, Watch]


class CompiledClass(TypedDict):
    problems: list[str]
    """Empty unless the class is broken."""
    triggers: list[CompiledTrigger]
    """The valid ones."""
    hash: NotRequired[str]
    """Of the class's text, in the hook's cache."""


class Registry(TypedDict):
    on: dict[str, dict[tuple[str, ...], list[tuple[Literals, tuple[int, bytes]]]]]
    """By event and tools: each trigger's literals, its rank and its body."""
    watches: dict[str, list[tuple[Literals, tuple[TriggerId, bytes]]]]
    """By group."""
    reads_commands: set[str]
    """The events on which some trigger judges simple commands."""
