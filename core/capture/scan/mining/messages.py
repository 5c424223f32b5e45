"""An error message, parted into the words that it always has and the things that it names."""

import re
from functools import lru_cache
from typing import NamedTuple

from lessonloop.catalog.triggers.text import word_set
from lessonloop.core.clients.past.judge import LABEL, LAYOUT, LOCATION, SHELL_PREFIX, TROUBLE

SLOT = "…"
"""Stands in a template for what differs from one time to the next."""

_LONGEST_TEMPLATE = 12
_PLACE = re.compile(r"[:,]\d")
_RULE_START = re.compile(r"[=×]|[A-Z]+\d")
_BARE_CAUSE = re.compile(r"[A-Za-z_-]+")
_USAGE = re.compile(r"(?i)\b(?:flag|option|arg(?:ument)?s?|usage)\b")
_BANNER = re.compile(r"([_=!*-])\1\1.*\1$|\S+ \S+!$")
_VARIABLE = re.compile(
    r"""(?<!\w)(?:'([^']*)'|"([^"]*)"|`([^`]*)`|‘([^’]*)’)(?!\w)"""  # quoted
    r"""|(?<![^\s(\[=])([^\s'"`(\[]*?(?:[/\\]|\w\.[A-Za-z]|::)[^\s'"`]*?|--?[A-Za-z][\w=-]*|\.\w+)"""
    r"""(?=[:,.;)\]]*(?:\s|$))"""  # a path or a flag
    r"""|(?<=: )(?!E[A-Z]+:|\w+Error:)([^\s:]+)(?=: |$)"""  # one word after a colon, but no kind of error
)
_NUMBER = re.compile(r"\b\w*\d[\w.]*")
_FIRST_SENTENCE = re.compile(r"(?:\S+ ){2,}?\S*\w(?=[.!?] )")
_WORD = re.compile(r"[^\W\d_]{2,}")
_EMPTY_WORDS = word_set(
    "an exception "
    "error errors err fatal fail failed failure failing task command script exit exited code status with "
    "the in of to for and test tests build setup run npm elifecycle make recipe on line found problem "
    "problems warning warnings issues some were see above more details summary information verbose "
    "traceback most recent call last"
)
"""A line made of these alone says that something failed, and not why."""
_MISSING = re.compile(
    r"no such file|can.t open|(?:file|path|directory|folder)\b.{0,200}(?:not exist|not found)"
    r"|cannot find (?:the )?(?:path|file)"
    r"|нет такого файла|не уда[её]тся найти",
    re.IGNORECASE,
)
_REPORT = re.compile(
    r"\bFAIL|\(fail\)|\d+ fail|^error\["
    r"|(?i:assert|\bexpect|\btests? fail|panicked|compil[ea]|conflict|could not apply)"
)
_RULES = [
    re.compile(pattern)
    for pattern in (
        r"\S+\.\w+:\d.*\s[(\[]([a-z][\w/:-]{2,})[)\]]$",  # file:12: message (rule)
        r"\d+:\d+\s+[Ee]rror:?\s.*\s\s([@\w/-]+)$",  # 12:5  error  message  rule
        r"\S+:\d+:? (?:error |[A-Z]: (?:\[\w+\] )?)?((?:[A-Za-z]+\d*/)+[\w-]+)(?::? |$)",  # group/rule
        r"(?:\S+:\d+: )?([A-Z]{1,4}\d{3,4}):? ",  # file:12: X123 message
        r"× ([\w-]+\([\w/-]+\)):",  # × group(rule): message
        r"= note: `(?:-D |#\[\w+\()([\w:-]+)",  # a note under the message
    )
]


class Message(NamedTuple):
    """
    template         the start of the line, with SLOT for each name, path and number
    names            what stood in the slots, numbers aside
    words            those of the template that tell of a cause
    rule             the linter's rule that it cites
    is_located       it points at a place in a source file
    is_from_shell    the shell said it, and not a program
    """

    line: str
    template: str
    names: tuple[str, ...]
    words: tuple[str, ...]
    rule: str
    is_located: bool
    is_from_shell: bool

    @property
    def is_missing(self) -> bool:
        """Whether it says that a file or a folder is not there."""
        return _says(_MISSING, self.line)

    @property
    def is_report(self) -> bool:
        """Whether it tells of a failing test, a failing build or a conflict, which are ordinary work."""
        is_bare = not (self.names or self.words or self.line[:1].isdigit())
        return self.is_located or (not is_bare and _says(_REPORT, self.line))

    @property
    def is_banner(self) -> bool:
        """A heading in the output, or a short cry such as `rake aborted!`. The cause comes after it."""
        return bool(_BANNER.match(self.line))

    @property
    def names_a_file(self) -> bool:
        """Some linters name the file once, above all its complaints."""
        return self.is_located and bool(re.search(r"\.\w+[:(]\d", self.line))

    @property
    def is_about_layout(self) -> bool:
        return _says(LAYOUT, self.line.lower())

    @property
    def is_about_usage(self) -> bool:
        return _says(_USAGE, self.line)

    @property
    def is_about_conflict(self) -> bool:
        return "conflict" in self.line.lower()

    @property
    def is_about_time(self) -> bool:
        return "timed out" in self.line

    @property
    def says_trouble(self) -> bool:
        return _says(TROUBLE, self.line.lower())


@lru_cache(maxsize=8192)
def _says(pattern: re.Pattern[str], line: str) -> bool:
    return bool(pattern.search(line))


@lru_cache(maxsize=8192)
def read_message(line: str) -> Message:
    label = LABEL.match(line)
    text = line[label.end() :] if label else line
    located = LOCATION.search(text) if _PLACE.search(text) else None
    may_cite_rule = located or _RULE_START.match(text)
    rule = next((found[1] for each in _RULES if (found := each.match(text))), "") if may_cite_rule else ""
    if shell := SHELL_PREFIX.match(text):
        text, located = ": " + text[shell.end() :], None
    if located:
        text = text[located.end() :].removesuffix(f" ({rule})").removesuffix(f" [{rule}]")
    names: list[str] = []

    def slot(found: re.Match[str]) -> str:
        name = found[found.lastindex or 0]
        if name.strip(SLOT) and not name.isdigit():
            names.append(name)
        return SLOT

    template = _NUMBER.sub(SLOT, _VARIABLE.sub(slot, text)).removeprefix(": ")
    # What follows the first sentence is advice, or a copy of the call.
    sentence = _FIRST_SENTENCE.match(template)
    template = " ".join((sentence[0] if sentence else template).split()[:_LONGEST_TEMPLATE])
    words = [word for word in _WORD.findall(template.lower()) if word not in _EMPTY_WORDS]
    if not words and names and _BARE_CAUSE.fullmatch(names[-1]) and template.lower() == f"error: {SLOT}":
        template, words, names = text, [names[-1]], []
    return Message(line, template, tuple(names), tuple(words), rule, bool(located), bool(shell))
