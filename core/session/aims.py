"""Whether a later call is another try at what an earlier one was for. An aim holds digests, and no text."""

from lessonloop.catalog.triggers.event import Event
from lessonloop.catalog.triggers.text import digest, normal_path
from lessonloop.core.clients.past.commands import Command, commands_of, only_views, program

Part = tuple[str, str, frozenset[str]]
"""Of one command: its program, its subcommand if it has one, and all its words."""
Aim = list[Part]

_MOST_COMMANDS = 8
_MOST_WORDS = 24
_MOVES = ("cd", "pushd", "set-location")
_ALIKE_WITH_ONE_PROGRAM, _ALIKE = 0.3, 0.5
"""The share of their words that two commands must have in common."""


def aim_of(event: Event) -> Aim:
    if event.kind != "shell":
        # Any way of writing a file is a try at that file.
        what = digest(event.kind or event.tool, normal_path(event.path, event.cwd) if event.path else "")
        return [(what, "", frozenset([what]))]
    commands = [each for each in commands_of(event.call_text) if program(each) not in _MOVES]
    acting = [each for each in commands if not only_views(each)]
    return [_part(each) for each in (acting or commands[:1])[-_MOST_COMMANDS:]]


def _part(command: Command) -> Part:
    words = [program(command), *(word.strip("'\"") for word in command[1:_MOST_WORDS])]
    # In `npm run lint`, the task is what tells one command from another.
    naming = words[1:3] if words[1:2] == ["run"] else words[1:2]
    subcommand = digest(*naming) if naming and naming[0].isalpha() else ""
    return digest(words[0]), subcommand, frozenset(map(digest, words))


def is_same_aim(earlier: Aim, later: Aim) -> bool:
    return any(_are_alike(one, other) for one in earlier for other in later)


def _are_alike(earlier: Part, later: Part) -> bool:
    (old_program, old_subcommand, old_words), (new_program, new_subcommand, new_words) = earlier, later
    shared = len(old_words & new_words) / len(old_words | new_words)
    if old_program != new_program:
        # `uv run pytest` wraps `pytest`, and `pnpm add x` stands for `npm add x`.
        return old_words <= new_words or shared >= _ALIKE
    if old_subcommand and new_subcommand:
        return old_subcommand == new_subcommand
    return shared >= _ALIKE_WITH_ONE_PROGRAM
