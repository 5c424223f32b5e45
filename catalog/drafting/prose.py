"""A field's prose, cut into statements and clauses. Quoted text is masked, so that no cue is found in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from lessonloop.catalog.drafting import cues
from lessonloop.catalog.drafting.atoms import LONE_PROGRAMS, PROGRAMS, Atom, kind_of
from lessonloop.catalog.markdown import printable
from lessonloop.catalog.triggers.tools import ToolNames

Span = tuple[int, int]
MASK = "\ue000"
PROSE_LIMIT = 10_000

_FLAG = r"--?[A-Za-z][\w-]*"
_SUBCOMMAND = r"(?!(?:commands?|and|or|is|with|without|calls?|in|on|to|that|when|if|has|runs?)\b)[a-z][a-z-]+"
_QUOTED = re.compile(
    r"```\w*\s(?P<fenced>.+?)\s```|(?P<ticks>`{1,2})(?P<code>[^`].*?)(?P=ticks)"
    r"|«(?P<words>[^«»]+)»|[\"“](?P<english>[^\"“”`]+)[\"”]"
    rf"|(?<![\w/.-])(?P<bare>(?:(?:{PROGRAMS}) {_SUBCOMMAND}|{LONE_PROGRAMS}|--[a-z][\w-]+)(?: {_FLAG})*"
    r"|[\w./*-]*\*\.[\w{},]*[\w}])(?![\w-])"
)
_PLAIN = re.compile(
    r"tool_input\.\w+|tool_response|file_path|new_string|command|\\|exit(?: code)?[ =]+2|\w+:(?:line|строка)"
)
_BULLET = re.compile(r"\n[ \t]*(?:[-*+]|\d+[.)]) +|\n[ \t]*\n\s*")
_STATEMENT_END = re.compile(r";|•|(?<!\be\.g)(?<!\bi\.e)(?<!\bт\.[ек])(?<!\bсм)(?<!\bнапр)[.!?](?=\s|$)")
_CONNECTOR = cues.words(
    r"if|when(?:ever)?|where|wh(?:ose|ich|ile)|that(?! turn)|unless|without|but|and|or|after|provided"
    rf"|{cues.EXCEPT}"
    r"|with(?= no\b)|(?:together|along) with|as well as|plus|not(?= \w+ing\b| preceded)"
    r"|если|когда|где|котор*|чей|без|но|а|и(?! (?:более|т\w+ же))"
    r"|или|либо|после|при|вместе со?|также|плюс"
).pattern
_JOINER = re.compile(rf"(?:(?:[,—–]|:(?=\s)|(?<=\s)-(?=\s)|{_CONNECTOR}(?<!\d or))\s*)+", re.IGNORECASE)
_RELATIVE = cues.words(r"if|when|where|that|which|если|когда|где|котор*")
_IN_A_LIST = re.compile(r",?\s*(?:or|nor|или|либо)?\s*", re.IGNORECASE)
_OPENS_WITH_CODE = re.compile(rf"\((?:e\.g\.|such as|like|например|напр\.)?[,:]?\s*{MASK}")


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    joiner: str = ""
    """The marks and words that tie it to the clause before. They are within its span."""
    aside: bool = False


class Prose:
    def __init__(self, markdown: str, tools: ToolNames) -> None:
        self.tools, self.tool_cue = tools, cues.tool_cue(tools)
        # A regex that was wrapped at a bar has no space there.
        unwrapped = re.sub(r"(?<=\S\|)\n|\n(?=\|\S)", "", printable(markdown))
        self.text = re.sub(r"\s*\n\s*|\xa0", " ", _BULLET.sub(" • ", f"\n{unwrapped}")).strip()
        self.atoms: list[Atom] = []
        self.masked = _QUOTED.sub(self._mask, self.text)
        self._parentheses = list(_outer_parentheses(self.masked))

    def _mask(self, found: re.Match[str]) -> str:
        quote = found["words"] or found["english"]
        code = quote or found["fenced"] or found["code"] or found["bare"]
        code = code.strip() if code.startswith(" ") else code
        names = [self.tool_cue, *cues.EVENTS.values(), _PLAIN]
        if not code or all(any(name.fullmatch(part) for name in names) for part in re.split("[|/]", code)):
            return found[0].replace("`", " ").replace("|", "/")
        kind = kind_of(code)
        self.atoms.append(Atom(*found.span(), code, "words" if quote and kind == "literal" else kind))
        return MASK * len(found[0])

    def find(self, cue: re.Pattern[str], place: Clause) -> list[re.Match[str]]:
        return list(cue.finditer(self.masked, place.start, place.end))

    def atoms_in(self, place: Clause) -> list[Atom]:
        return [atom for atom in self.atoms if place.start <= atom.start < place.end]

    def _is_nested(self, position: int) -> bool:
        return any(start < position < end for start, end in self._parentheses)

    def statements(self) -> Iterator[Clause]:
        ends = [
            mark.end() for mark in _STATEMENT_END.finditer(self.masked) if not self._is_nested(mark.start())
        ]
        for start, end in pairwise([0, *ends, len(self.masked)]):
            if self.masked[start:end].strip(" .;•"):
                yield Clause(end - len(self.masked[start:end].lstrip()), end)

    def clauses(self, statement: Clause) -> Iterator[Clause]:
        cuts = {statement.start: Clause(statement.start, 0)}
        for start, end in self._parentheses:
            if statement.start <= start < statement.end and not _OPENS_WITH_CODE.match(self.masked, start):
                cuts |= {start: Clause(start, 0, aside=True), end: Clause(end, 0)}
        for joiner in self.find(_JOINER, statement):
            if not self._is_nested(joiner.start()) and not self._binds(joiner):
                cuts[joiner.start()] = Clause(joiner.start(), 0, joiner[0])
        for start, end in pairwise([*sorted(cuts), statement.end]):
            yield from self._parted_at_negation(replace(cuts[start], end=end))

    def _binds(self, joiner: re.Match[str]) -> bool:
        """Whether it only leads to a quote or to what is denied, or stands between two items of a list."""
        before, after = self.masked[: joiner.start()].rstrip(), self.masked[joiner.end() :]
        if joiner[0].strip() in (":", "—", "–", "-"):
            return after.startswith(MASK)
        if _RELATIVE.search(joiner[0]) and cues.OPEN_DENIAL.search(before[-60:]):
            return True
        of_quotes = before.endswith(MASK) and after.startswith(MASK)
        of_tools = self.tool_cue.fullmatch(before.rpartition(" ")[2]) and self.tool_cue.match(after)
        return bool((of_quotes or of_tools) and _IN_A_LIST.fullmatch(joiner[0]))

    def _parted_at_negation(self, clause: Clause) -> Iterator[Clause]:
        """In "`a` has no `b`" only the second half is denied."""
        atoms = self.atoms_in(clause)
        negation = next(iter(self.find(cues.NEGATION, clause)), None)
        if negation and atoms and atoms[0].start < negation.start() < atoms[-1].start and not clause.aside:
            yield replace(clause, end=negation.start())
            yield Clause(negation.start(), clause.end)
        elif clause.start < clause.end:
            yield clause


def _outer_parentheses(text: str) -> Iterator[Span]:
    depth = start = 0
    for mark in re.finditer(r"[()]", text):
        if mark[0] == "(":
            start, depth = start if depth else mark.start(), depth + 1
        elif depth and not (depth := depth - 1):
            yield start, mark.end()
