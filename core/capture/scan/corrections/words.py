"""Grouping remarks that share their words, and keeping the groups that are corrections.

A request that is repeated, such as "commit this", is no mistake. What tells a correction from it is what
happened around it: the person stopped the agent, the agent reworked its edits, or the remark has a negation.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from lessonloop.catalog.matching.glossary import meanings_of
from lessonloop.catalog.matching.opposites import is_negation
from lessonloop.catalog.matching.terms import STOP_WORDS, plain, stem, written_words
from lessonloop.core.capture.scan.corrections.remarks import Remark

FEWEST_CONVERSATIONS = 3
_MOST_TERMS = 12
"""A longer remark is a new task, or something pasted."""
_SIMILAR = 0.45
_MOST_COMPARED = 60
_MANY_SIGNS = 8
_LINK = re.compile(r"\w+://\S+")
_FILLER_LIST = """
please pls let let's lets ok okay yes yeah now hmm think need want maybe still one thing like make go right
sure see look there's that's what's we're you're get said say told tell always use using here first just
пожалуйста давай опять снова сколько раз говорил говорила сказал просил просила надо нужно всегда ок
"""
_FILLERS = STOP_WORDS | frozenset(_FILLER_LIST.split())


class Group(NamedTuple):
    remarks: list[Remark]
    """The most typical first."""
    pattern: str
    """Finds the words that all of them share."""


class _Read(NamedTuple):
    remark: Remark
    terms: dict[str, str]
    """Each with the start of the word that stood for it."""
    corrects: bool


def group_by_words(remarks: Iterable[Remark]) -> Iterator[Group]:
    """A group is the remarks that share a pair of terms, and much else with the most typical of them."""
    with_pair: dict[tuple[str, str], list[_Read]] = defaultdict(list)
    short = [each for each in map(_read, remarks) if 2 <= len(each.terms) <= _MOST_TERMS]
    uses = Counter(term for each in short for term in each.terms)
    for each in short:
        for pair in combinations(
            sorted(term for term in each.terms if uses[term] >= FEWEST_CONVERSATIONS), 2
        ):
            with_pair[pair].append(each)
    frequent = [
        (pair, found) for pair, found in with_pair.items() if _conversations(found) >= FEWEST_CONVERSATIONS
    ]
    taken: set[str] = set()
    for pair, found in sorted(frequent, key=lambda item: (-_conversations(item[1]), item[0])):
        members = _alike([each for each in found if each.remark.id not in taken])
        if _conversations(members) >= FEWEST_CONVERSATIONS:
            taken.update(each.remark.id for each in members)
            if _is_a_correction(members):
                yield Group([each.remark for each in members], _pattern(pair, members))


def _read(remark: Remark) -> _Read:
    terms, denies = {}, False
    for word in written_words(_LINK.sub("", remark.text)):
        term, start = _term_of(word)
        denies |= term is None
        if term:
            terms[term] = start
    return _Read(remark, terms, denies or remark.stops_the_agent or remark.causes_rework)


@lru_cache(maxsize=2**14)
def _term_of(written: str) -> tuple[str | None, str]:
    """One for a word's forms and synonyms in both languages. None for a negation, empty for a filler."""
    word = plain(written)
    if is_negation(word):
        return None, ""
    if word in _FILLERS or word.isdigit() or len(word) < 2:
        return "", ""
    root = stem(word)
    return next(iter(meanings_of(root)), root), written.lower()[: len(root)]


def _conversations(found: Iterable[_Read]) -> int:
    return len({each.remark.conversation for each in found})


def _similarity(one: _Read, other: _Read) -> float:
    return float(len(one.terms.keys() & other.terms.keys()) / (len(one.terms) * len(other.terms)) ** 0.5)


def _alike(found: Sequence[_Read]) -> list[_Read]:
    if len(found) < FEWEST_CONVERSATIONS:
        return []
    latest = found[-_MOST_COMPARED:]
    typical = max(latest, key=lambda one: (sum(_similarity(one, other) for other in latest), one.corrects))
    members = [each for each in found if _similarity(typical, each) >= _SIMILAR]
    return sorted(
        members, key=lambda each: (not each.corrects, -_similarity(typical, each), len(each.remark.text))
    )


def _is_a_correction(members: Sequence[_Read]) -> bool:
    """Any sign also stands by chance beside one remark in four."""
    signs, conversations = _conversations(each for each in members if each.corrects), _conversations(members)
    return signs >= (
        conversations / 3 if signs >= _MANY_SIGNS else max(FEWEST_CONVERSATIONS, conversations / 2)
    )


def _pattern(pair: tuple[str, str], members: Sequence[_Read]) -> str:
    starts = (sorted({re.escape(each.terms[term]) for each in members}) for term in pair)
    return r"(?is)\A" + "".join(rf"(?=.*\b(?:{'|'.join(words)}))" for words in starts)
