"""How did this call end? The one judge, for everything that reads past conversations.

It knows the shapes that error messages have in general, and no particular tool's messages.
"""

import re
from typing import Literal, NamedTuple

from lessonloop.core.base.colour import without_colour
from lessonloop.core.clients.past.commands import SEARCHERS, commands_of, only_views, program
from lessonloop.core.clients.records import ToolResult

_MOST_ERRORS = 40
_LONGEST_LINE = 400
_EDGE_OF_A_FAILURE = 4000
_EDGE_OF_A_SUCCESS = 1200
_FEW_LINES = 4
_SHORT_OUTPUT = 600
_LAST_WORDS = 60

TROUBLE = re.compile(
    r"\b(?:no such|no \w+(?: \w+)? (?:found|matched|named)|not (?:\w+ )?(?:found|exist|recognized|permitted|"
    r"allowed|supported|installed|defined|valid|available|a \w+)|can(?:not|'t)|could(?: not|n't)|"
    r"d(?:oes|id)(?: not|n't)|do(?: not|n't) know|"
    r"un(?:able|known|recogni[sz]ed|expected|defined|supported|authorized|bound|matched)|"
    r"invalid|illegal|missing|denied|refused|forbidden|timed out|already (?:exists|in use)|is a directory|"
    r"bad \w+|read-only|(?:syntax|parse) error|failed to|must|requires?|"
    r"не (?:найден\w*|удается|удалось|является|распознан\w*)|нет такого|отказано|невозможно)\b"
)
"""Words that say what is wrong, in a line in lower case."""
LAYOUT = re.compile(r"formatt|reformat|code style")
"""Words of a check of formatting, in a line in lower case."""
_FAILURE = re.compile(r"\b(?:errors?|fatal|fail(?:ed|ure)?|abort(?:ed)?|ошибка)\b")
SHELL_PREFIX = re.compile(
    r"(?:\S*/)?(?:(?:ba|z|da|k|fi)?sh|\(eval\))(?::(?: line)? ?\d+|: -c|: eval)*:(?: |(?=\w+:\d))"
)
"""How a shell begins a complaint of its own."""
LOCATION = re.compile(r"(?:^|\s)\S+\.\w{1,6}(?::\d+(?::\d+)?:?|\(\d+,\d+\):)\s|^\d+:\d+\s+[Ee]rror:?\s")
"""A place in a source file, as compilers and linters give it."""
_SPEAKER = re.compile(r"(?:/[\w./-]*/)?([\w.+-]+) ?: ")
LABEL = re.compile(r"(?:\[[^\]\n]{1,40}\]|[\w@/-]++:[a-z][a-z:-]*:|E(?=  )) +")
"""What a task runner or a test runner puts before each line that it passes on."""
_ANNOUNCED = re.compile(
    rf"\[ERROR\]|(?:{LABEL.pattern})?(?:"
    r"(?:[\w@/.:-]{1,40}+ (?:: )?|level=)?"
    r"(?:ERROR\b|ERR[_!]|error(?:\[\w+\])?:|error [A-Z]|FAIL(?:ED|URE)?\b(?!:? 0))|"
    r"(?:npm |level=)error |(?:fatal|panic|Error|usage):|\*\* \(|\S+: \*\*\* |"
    r"[\w.]++(?:(?<=Error)|(?<=Exception))(?: \[\w+\])?: |"
    r"[×✖✗❌] (?!0 |\d+ problems? \(0 )|[1-9]\d* fail|Found [1-9]\d* err|\(fail\) |\d+:\d+ +[Ee]rror:? |"
    r"[^\s:(]++(?<!\d)(?::\d+:\d+:? (?!warning|note)|(?::\d+:?|\(\d+,\d+\):) error))"
)
"""The start of a line that reports a failure, whatever the exit status."""
_OF_NOTE = re.compile(rf"\n[ \t]*+((?:[\w./+()-]++(?: ?: |:\w++:(?<=\d:) |:\w++:\d)|{_ANNOUNCED.pattern}).*)")
"""Any line that may be a complaint or may announce a failure. It spares a look at each line."""
_SENTENCE = re.compile(r"(?:[^\W\d_]|[\[@]|> [A-Z]).* ")
_JSON_MESSAGE = re.compile(r'"message": ?"([^"\\]{10,})')
_BAD_STATUS = re.compile(
    r"(?i)\bexit(?:ed with| with)?(?: (?:exit )?(?:code|status))?[:=]? ?[1-9]\d*\.?\s*\Z"
)
"""A task runner, or the agent's own `echo`, ends with the status that a pipe would hide."""
_DETAIL = re.compile(r"= note: `(?:-D |#\[(?:deny|warn))|[A-Z]{1,4}\d{3,4} \S")
"""A line of its own that names the rule behind an error."""
_HIDES_STATUS = re.compile(r"""(?:[^'"|;\n]++|'[^']*+'|"(?:[^"\\]|\\[\s\S])*+"|['"])*+[|;\n]""")


class Ending(NamedTuple):
    """
    hidden  it failed behind an exit status of 0
    by      who refused it: `person`, `permission` or `hook`
    reason  what they said. Not masked
    errors  the lines of the output that say what went wrong, the clearest first. Not masked
    """

    how: Literal["fine", "failed", "refused", "cancelled"]
    hidden: bool = False
    by: str = ""
    reason: str = ""
    errors: tuple[str, ...] = ()

    @property
    def went_wrong(self) -> bool:
        return self.how in ("failed", "refused")


_FINE = Ending("fine")


def judge(result: ToolResult) -> Ending:
    if result.outcome == "cancelled":
        return Ending("cancelled")
    if result.outcome == "denied":
        return Ending("refused", by=result.refused_by or "permission", reason=without_colour(result.reason))
    event = result.call.event
    if result.outcome == "failed" or result.status:
        return _judge_failure(result.output, event.text if event.kind == "shell" else "", result.status)
    if event.kind != "shell" or not (errors := _hidden_errors(result)):
        return _FINE
    return Ending("failed", hidden=True, errors=tuple(errors))


def _hidden_errors(result: ToolResult) -> list[str]:
    output, line = result.output, result.call.event.text
    if not may_hide_failure(result):
        # A command that says it went well is believed, unless a complaint is all that it printed.
        text = without_colour(output).strip() if len(output) < _LONGEST_LINE else ""
        return [text] if "\n" not in text and _is_complaint(text, line) else []
    commands_failed = _BAD_STATUS.search(output[-_LAST_WORDS:]) and not all(
        map(only_views, commands_of(line))
    )
    if not (commands_failed or _reported(_edges(output, _EDGE_OF_A_SUCCESS), line)):
        return []
    text = _edges(output, _EDGE_OF_A_FAILURE)
    return _errors_in(text, line, _reported(text, line))


def doubtful_line(result: ToolResult) -> str:
    """Of a call that was judged fine though its status may be hidden: a line that speaks of trouble.

    On its own it proves nothing. What the agent did next, time after time, can.
    """
    output, line = result.output, result.call.event.text
    if len(output) > _SHORT_OUTPUT or not (TROUBLE.search(lower := output.lower()) or LAYOUT.search(lower)):
        return ""
    if all(map(only_views, commands_of(line))):
        return ""
    for each in filter(_is_sentence, lines_of(output)):
        lower = each.lower()
        if (LAYOUT.search(lower) or (TROUBLE.search(lower) and "warn" not in lower)) and each not in line:
            return each
    return ""


def may_hide_failure(result: ToolResult) -> bool:
    """Whether a shell call's exit status is unknown, or is only that of the last of its commands."""
    return result.status is None or bool(_HIDES_STATUS.match(result.call.event.text.strip()))


def _edges(output: str, size: int) -> str:
    """The lines within `size` characters of either end, which is where errors stand."""
    if len(output) <= 2 * size:
        return output
    return output[:size].rpartition("\n")[0] + "\n" + output[-size:].partition("\n")[2]


def lines_of(text: str) -> list[str]:
    return [line for line in map(_trimmed, without_colour(text).splitlines()) if line]


def _trimmed(line: str) -> str:
    """A long line is cut between words, since half of a secret could not be masked."""
    line = line.strip()
    return line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE].rpartition(" ")[0].rstrip()


def _judge_failure(output: str, line: str, status: int | None) -> Ending:
    text, commands = _edges(output, _EDGE_OF_A_FAILURE), commands_of(line)
    reported = _reported(text, line)
    if not reported and commands:
        is_answer = status == 1 and program(commands[-1]) in SEARCHERS
        if _asks_for_help(line) or (is_answer and (not text.strip() or all(map(only_views, commands)))):
            return _FINE
    return Ending("failed", errors=tuple(_errors_in(text, line, reported)))


def _errors_in(text: str, line: str, reported: list[str]) -> list[str]:
    """Of a call that is known to have failed."""
    if reported and all(map(only_views, commands_of(line))):
        return list(dict.fromkeys(reported))[:_MOST_ERRORS]
    # A row of a table, such as a list of jobs and their states, is data.
    lines = [each for each in lines_of(text) if each.count("\t") < 2 or each in reported]
    said = [found[1] for each in lines if each[0] in '{"' and (found := _JSON_MESSAGE.search(each))]
    errors = [*reported, *said[:1], *filter(_DETAIL.match, lines), *filter(_says_trouble, lines)]
    errors.sort(key=lambda each: "usage:" in each[:20].lower())
    if len(lines) <= _FEW_LINES:
        errors += [each for each in lines if not each.endswith("...")]
    elif errors and errors[0] in lines:
        # If that line only sums up, the cause stands just before it.
        errors += [each for each in lines[: lines.index(errors[0])][-1:] if _is_sentence(each)]
    return list(dict.fromkeys(errors or [each for each in lines[:3] if _is_sentence(each)][:1] or lines[:1]))[
        :_MOST_ERRORS
    ]


def _is_sentence(line: str) -> bool:
    """As against a line of code, or a note on progress."""
    return bool(_SENTENCE.match(line)) and not line.endswith((";", "{", ",", "..."))


def _says_trouble(line: str) -> bool:
    lower = line.lower()
    return _is_sentence(line) and bool(TROUBLE.search(lower) or _FAILURE.search(lower))


def _reported(text: str, line: str) -> list[str]:
    """The lines in which the shell, or a program that the command `line` runs, itself reports a failure."""
    return [
        each
        for each in map(_trimmed, _OF_NOTE.findall("\n" + without_colour(text)))
        if _is_complaint(each, line) or (_ANNOUNCED.match(each) and _may_announce(line, each))
    ]


def _is_complaint(text: str, line: str) -> bool:
    """Whether `text` has the form `NAME: what is wrong`, with the name of the shell or of a program run."""
    if ": " not in text:
        return False
    if not SHELL_PREFIX.match(text):
        speaker = _SPEAKER.match(text)
        if not speaker or speaker[1] not in line:
            return False
        if all(program(command) != program((speaker[1],)) for command in commands_of(line)):
            return False
    return bool(TROUBLE.search(text.lower())) and "warning" not in text.lower()


def _may_announce(line: str, error: str) -> bool:
    """Else the command only shows its help, or a file or a log that holds the error."""
    if error.startswith("usage:") and _asks_for_help(line):
        return False
    return error.startswith("fatal: ") or not all(map(only_views, commands_of(line)))


def _asks_for_help(line: str) -> bool:
    return "help" in line and any({"--help", "help"} & set(each[1:]) for each in commands_of(line))
