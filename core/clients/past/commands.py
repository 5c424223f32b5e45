"""A quick cut of a past command line into its commands.

The triggers' reader of shell syntax is exact, and too slow for the thousands of commands in a history.
"""

import re
from functools import lru_cache

from lessonloop.catalog.triggers.shell import program_of
from lessonloop.catalog.triggers.text import word_set

_LONGEST_LINE = 20_000
_HEREDOC = re.compile(r"""(<<-?[ ]?['"]?([A-Za-z_]\w*)[^\n]*)\n(?:[^\n]*\n)*?[ \t]*\2\b""")
_WORD = re.compile(r"""#.*|(?:[^\s;&|()'"]+|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|(?<=[<>])&)+|[;&|()\n]""")
_BEFORE_A_PROGRAM = re.compile(
    r"\w+=|(?:if|then|else|elif|do|while|until|time|sudo|env|exec|nohup|xargs|[!{])$"
)
_REDIRECT = re.compile(r"\d?[<>]")


SEARCHERS = word_set(
    "grep egrep rg ag ack findstr select-string find fd which where whereis command type get-command "
    "pgrep lsof diff cmp test [ [["
)
"""For these, exit status 1 is an answer: nothing was found, or the files differ."""
VIEWERS = SEARCHERS | word_set(
    "cat bat head tail less nl sed awk cut sort uniq wc tr tee jq yq ls dir tree stat file echo printf "
    "pwd cd pushd popd sleep true set export for done fi } get-content get-childitem set-location "
    "select-object write-host write-output"
)
"""They show text or move about. An error message in what they print is, as a rule, only quoted."""
_VIEWING_WORDS = word_set("diff log logs show status blame grep view list --log --log-failed")

Command = tuple[str, ...]
"""The words of one command as typed, from the program on, without redirections."""


def without_heredocs(line: str) -> str:
    return _HEREDOC.sub(r"\1", line[:_LONGEST_LINE]) if "<<" in line else line[:_LONGEST_LINE]


@lru_cache(maxsize=4096)
def commands_of(line: str) -> tuple[Command, ...]:
    commands: list[Command] = []
    words: list[str] = []
    is_target = False
    for word in [*_WORD.findall(without_heredocs(line).replace("\\\n", " ")), ";"]:
        if word in ";&|()\n":
            if words:
                commands.append(tuple(words))
            words, is_target = [], False
        elif word[0] == "#":
            continue
        elif is_target or ((">" in word or "<" in word) and _REDIRECT.match(word)):
            is_target = word.endswith((">", "<"))
        elif words or not _BEFORE_A_PROGRAM.match(word):
            words.append(word)
    return tuple(commands)


def program(command: Command) -> str:
    return _program_of(command[0])


@lru_cache(maxsize=1024)
def _program_of(word: str) -> str:
    return program_of(word.strip("'\""))


def is_operator(command: Command) -> bool:
    """Such as `&&`. It stands in a command's place when a shell rejects it."""
    return len(command) == 1 and not command[0].strip("&|;")


def only_views(command: Command) -> bool:
    return program(command) in VIEWERS or not _VIEWING_WORDS.isdisjoint(command[1:4])
