"""Grouping remarks that share their words, and keeping the groups that are corrections.

A request that is repeated, such as "commit this", is no mistake. What tells a correction from it is what
happened around it: the person stopped the agent, the agent reworked its edits, or the remark insists.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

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
_FILE = re.compile(r"(?<!\S)\S*/([^\s/.]+)\S*\.\w+")
_INSISTING = ("again", "always", "опять", "снова", "всегда")
"""With the negations, the words with which a person insists."""
_FILLER_LIST = """
please pls let let's lets ok okay yes yeah now hmm think need want maybe still one thing like make go right
sure see look there's that's what's we're you're get said say told tell use using here first just
actually really пожалуйста давай сколько раз говорил говорила сказал просил просила надо нужно ок
"""
_FILLERS = STOP_WORDS | frozenset(_FILLER_LIST.split())
_FAULTS = {
    "duplication": r"(?:de-?)?duplicat|дубл",
    "unused": r"unused|неиспользуем",
    "hardcoding": r"hard-?cod|(?:за)?хардко",
    "overengineering": r"over-?(?:engineer|complicat)|переусложн|оверинжин",
}
"""The starts of words that say by themselves what is wrong with a piece of work."""
_FAILING = frozenset(("fail", "break"))
"""Meanings in the glossary. The word beside one says what fails."""


class Group(NamedTuple):
    remarks: list[Remark]
    """The most typical first."""
    pattern: str
    """Finds the words that all of them share."""
    form: Literal["fault", "failure", "phrase", "words"]
    theme: tuple[str, ...]
    """A key of `_FAULTS`; the word for what fails; the words of a phrase; or two words that stand apart."""


class _Read(NamedTuple):
    remark: Remark
    terms: dict[str, str]
    """In their order, each with the word that stood for it."""
    insists: bool

    @property
    def corrects(self) -> bool:
        remark = self.remark
        return (self.insists and "?" not in remark.text) or remark.stops_the_agent or remark.causes_rework


def group_by_words(remarks: Iterable[Remark]) -> Iterator[Group]:
    """A remark joins one group only: it leaves `left` as soon as its group is given."""
    left = {remark.id: _read(remark) for remark in remarks}
    for grouping in (_by_fault, _by_what_fails, _by_pair):
        for group in grouping(left):
            for remark in group.remarks:
                del left[remark.id]
            yield group


def _by_fault(left: Mapping[str, _Read]) -> Iterator[Group]:
    for fault, starts in _FAULTS.items():
        naming = re.compile(starts)
        members = [each for each in left.values() if naming.search(each.remark.text.lower())]
        if _is_a_correction(members, how_alike=0):
            members.sort(key=lambda each: (not each.corrects, len(each.remark.text)))
            yield Group(_remarks(members), _in_a_short_prompt(starts), "fault", (fault,))


def _by_what_fails(left: Mapping[str, _Read]) -> Iterator[Group]:
    """To say that a check fails is half a sign already: the agent stopped without running it."""
    reports: dict[tuple[str, str], list[_Read]] = defaultdict(list)
    for each in left.values():
        for pair in pairwise(each.terms) if len(each.terms) <= _MOST_TERMS / 2 else ():
            for subject, verb in (pair, pair[::-1]):
                if verb in _FAILING:
                    reports[subject, verb].append(each)
    for pair, reporting in sorted(reports.items(), key=lambda item: (-len(item[1]), item[0])):
        members = [each for each in reporting if each.remark.id in left]
        signs, conversations = (
            _conversations(each for each in members if each.corrects),
            _conversations(members),
        )
        if conversations > FEWEST_CONVERSATIONS and signs >= max(2, conversations / 4):
            yield Group(_remarks(members), _pattern(pair, members), "failure", (members[0].terms[pair[0]],))


def _by_pair(left: Mapping[str, _Read]) -> Iterator[Group]:
    """The remarks that share a pair of terms, and much else with the most typical of them."""
    short = [each for each in left.values() if 2 <= len(each.terms) <= _MOST_TERMS]
    with_term: dict[str, set[int]] = defaultdict(set)
    for number, each in enumerate(short):
        for term in each.terms:
            with_term[term].add(number)
    pairs = Counter(pair for each in short if each.corrects for pair in combinations(sorted(each.terms), 2))
    repeated = [pair for pair, signs in pairs.items() if signs >= FEWEST_CONVERSATIONS]
    # The more remarks there are, the more of them are alike by chance.
    how_alike = _VERY_SIMILAR if len(short) > _FEW_REMARKS else 0
    for pair in sorted(repeated, key=lambda pair: (-pairs[pair], pair)):
        sharing = (short[number] for number in sorted(with_term[pair[0]] & with_term[pair[1]]))
        members = _alike([each for each in sharing if each.remark.id in left])
        if _is_a_correction(members, how_alike):
            yield _group_of(pair, members)


def _group_of(pair: tuple[str, str], members: Sequence[_Read]) -> Group:
    phrases = [
        (each.terms[first], each.terms[second])
        for each in members
        for first, second in pairwise(each.terms)
        if {first, second} == {*pair} and not each.insists
    ]
    # Without its negation, a phrase would say the opposite.
    if len(phrases) > len(members) / 3 > sum(each.insists for each in members):
        return Group(_remarks(members), _pattern(pair, members), "phrase", phrases[0])
    words = tuple(word for term, word in members[0].terms.items() if term in pair)
    return Group(_remarks(members), _pattern(pair, members), "words", words)


def _remarks(members: Iterable[_Read]) -> list[Remark]:
    return [each.remark for each in members]


def _read(remark: Remark) -> _Read:
    terms, insists, text = {}, False, remark.text
    if "/" in text:
        # Else two remarks that name one file would have several words in common.
        text = _FILE.sub(r"\1", _LINK.sub("", text))
    for word in written_words(text):
        term = _term_of(word)
        insists |= term is None
        if term:
            terms[term] = word.lower()
    return _Read(remark, terms, insists)


@lru_cache(maxsize=2**14)
def _term_of(written: str) -> str | None:
    """One for a word's forms and synonyms in both languages. None if it insists, empty for a filler."""
    word = plain(written)
    if is_negation(word) or word in _INSISTING:
        return None
    if word in _FILLERS or word.isdigit() or len(word) < 2:
        return ""
    root = stem(word)
    return next(iter(meanings_of(root)), root)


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
    starts = ({_start(each.terms[term]) for each in members} for term in pair)
    one, other = (rf"\b(?:{'|'.join(sorted(words))})" for words in starts)
    return _in_a_short_prompt(f"{one}.{{0,80}}{other}|{other}.{{0,80}}{one}")


def _start(word: str) -> str:
    return re.escape(word[: len(stem(plain(word)))])


def _in_a_short_prompt(pattern: str) -> str:
    """Any words stand somewhere in a long one."""
    return rf"(?is)\A(?=.{{0,{WIDTH}}}\Z).*?(?:{pattern})"
