"""Grouping remarks that share their words, and keeping the groups that are corrections.

A request that is repeated, such as "commit this", is no mistake. What tells a correction from it is what
happened around it: the person stopped the agent, the agent reworked its edits, or the remark insists.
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
from lessonloop.core.capture.scan.corrections.remarks import WIDTH, Remark

FEWEST_CONVERSATIONS = 3
_MOST_TERMS = 12
"""A longer remark is a new task, or something pasted."""
_SIMILAR = 0.4
_VERY_SIMILAR = 0.6
_FEW_REMARKS = 100
_MOST_COMPARED = 60
_MANY_SIGNS = 8
_LINK = re.compile(r"\w+://\S+")
_INSISTING = ("again", "always", "опять", "снова", "всегда")
"""With the negations, the words with which a person insists."""
_FILLER_LIST = """
please pls let let's lets ok okay yes yeah now hmm think need want maybe still one thing like make go right
sure see look there's that's what's we're you're get said say told tell use using here first just
actually really пожалуйста давай сколько раз говорил говорила сказал просил просила надо нужно ок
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
    short = [each for each in map(_read, remarks) if 2 <= len(each.terms) <= _MOST_TERMS]
    with_term: dict[str, set[int]] = defaultdict(set)
    for number, each in enumerate(short):
        for term in each.terms:
            with_term[term].add(number)
    pairs = Counter(pair for each in short if each.corrects for pair in combinations(sorted(each.terms), 2))
    taken: set[int] = set()
    # The more remarks there are, the more of them are alike by chance.
    how_alike = _VERY_SIMILAR if len(short) > _FEW_REMARKS else 0
    for pair, signs in sorted(pairs.items(), key=lambda item: (-item[1], item[0])):
        if signs < FEWEST_CONVERSATIONS:
            return
        numbers = sorted((with_term[pair[0]] & with_term[pair[1]]) - taken)
        members = _alike([short[number] for number in numbers])
        if _is_a_correction(members, how_alike):
            ids = {each.remark.id for each in members}
            taken.update(number for number in numbers if short[number].remark.id in ids)
            yield Group([each.remark for each in members], _pattern(pair, members))


def _read(remark: Remark) -> _Read:
    terms, insists = {}, False
    for word in written_words(_LINK.sub("", remark.text)):
        term, start = _term_of(word)
        insists |= term is None
        if term:
            terms[term] = start
    return _Read(
        remark, terms, (insists and "?" not in remark.text) or remark.stops_the_agent or remark.causes_rework
    )


@lru_cache(maxsize=2**14)
def _term_of(written: str) -> tuple[str | None, str]:
    """One for a word's forms and synonyms in both languages. None if it insists, empty for a filler."""
    word = plain(written)
    if is_negation(word) or word in _INSISTING:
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


def _is_a_correction(members: Sequence[_Read], how_alike: float) -> bool:
    """A sign also stands by chance beside one remark in three, so a few signs need alike remarks."""
    signed = [each for each in members if each.corrects]
    if _conversations(signed) >= _MANY_SIGNS:
        return _conversations(signed) >= _conversations(members) / 3
    close = [each for each in signed if _similarity(signed[0], each) >= how_alike]
    return (
        _conversations(close) >= FEWEST_CONVERSATIONS
        and _conversations(signed) >= _conversations(members) / 2
    )


def _pattern(pair: tuple[str, str], members: Sequence[_Read]) -> str:
    """Any two words stand somewhere in a long prompt, so it must be short, and they must be close."""
    starts = (sorted({re.escape(each.terms[term]) for each in members}) for term in pair)
    one, other = (rf"\b(?:{'|'.join(words)})" for words in starts)
    return rf"(?is)\A(?=.{{0,{WIDTH}}}\Z).*?(?:{one}.{{0,80}}{other}|{other}.{{0,80}}{one})"
