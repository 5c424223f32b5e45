"""Which words of a signature a draft left out. Whatever no key cites counts as dropped."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lessonloop.catalog.drafting import cues
from lessonloop.catalog.drafting.prose import MASK, Clause, Prose, Span

_WORD = re.compile(rf"{MASK}+|\w+(?:['’.-]\w+)*")
_LONGEST_GLOSS = 3


@dataclass(frozen=True)
class Dropped:
    text: str
    span: Span
    widens: bool
    """It qualified a drafted trigger, which may so fire where the prose would not. Else it stood apart."""


def dropped_from(prose: Prose, used: Iterable[Span]) -> list[Dropped]:
    taken = {at for start, end in used for at in range(start, end)}
    return [each for statement in prose.statements() for each in _dropped_in(prose, statement, taken)]


def _dropped_in(prose: Prose, statement: Clause, taken: set[int]) -> Iterator[Dropped]:
    words = prose.find(_WORD, statement)
    if not any(word.start() in taken for word in words):
        end = statement.start + len(prose.text[statement.start : statement.end].rstrip(" .;•"))
        yield Dropped(prose.text[statement.start : end], (statement.start, end), False)
        return
    regexes = {atom.start for atom in prose.atoms if atom.kind == "regex"} & taken
    run: list[re.Match[str]] = []
    for word in [*words, None]:
        if word and word.start() not in taken:
            run.append(word)
            continue
        if word and word.start() in regexes:
            run = _without_gloss(prose, run, word.start())
        if telling := [each for each in run if not cues.FILLER.fullmatch(each[0])]:
            start, end = telling[0].start(), run[-1].end() if word is None else telling[-1].end()
            cut = prose.masked[start:end]
            if cut.count("(") > cut.count(")") and prose.masked.startswith(")", end):
                end += 1
            yield Dropped(prose.text[start:end], (start, end), True)
        run = []


def _without_gloss(prose: Prose, run: list[re.Match[str]], regex_start: int) -> list[re.Match[str]]:
    """In "a network address `regex`" the words only name what the regex spells out."""
    kept = list(run)
    while kept and len(run) - len(kept) < _LONGEST_GLOSS and not cues.FILLER.fullmatch(kept[-1][0]):
        if MASK in kept[-1][0] or re.search(r"[,;)]", prose.masked[kept[-1].end() : regex_start]):
            break
        kept.pop()
    return kept
