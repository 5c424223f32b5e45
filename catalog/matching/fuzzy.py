"""Search that forgives typos, and lessons that say the same thing. Importing this loads rapidfuzz."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from lessonloop.catalog.keys import CLASS_ID
from lessonloop.catalog.language import fold
from lessonloop.catalog.matching.opposites import are_opposites
from lessonloop.catalog.matching.terms import STOP_WORDS, clipped, plain, stem, written_words

DUPLICATE_LIMIT = 2_000
_LIKENESS = 85
_MOST_COMPARED = 5_000
"""Of later texts only exact copies are found: comparing them all would take seconds, and much memory."""
_CACHED_TEXTS = 1 << 17
_TYPED_ID = re.compile(r"(?:[cс][-‐‑–]?)?(\d{1,6})")
_CLASS_ID = re.compile(rf"(?<!\w){CLASS_ID}")
# What a query word costs a text, by how it matched.
_OWN_ID, _WORD, _WORD_START, _INSIDE, _TYPO = -100, 0, 1, 2, 4


def search(query: str, texts: Sequence[str]) -> list[int]:
    """Indexes of the texts that hold every word of the query, best first and otherwise in their order."""
    costs = dict.fromkeys(range(len(texts)), 0)
    for word in dict.fromkeys(_folded(query).split()):
        found = _costs_of(word, {index: texts[index] for index in costs})
        costs = {index: costs[index] + cost for index, cost in found.items()}
    return sorted(costs, key=lambda index: (costs[index], index))


def near_duplicates(text: str, others: Sequence[str], limit: int = 50) -> list[int]:
    """Indexes of the texts that say what `text` says, closest first. Opposites are never among them."""
    gist = _gist(text)
    if not gist:
        return []
    alike = process.extract(
        gist, [*map(_gist, others[:_MOST_COMPARED])], scorer=fuzz.ratio, score_cutoff=_LIKENESS, limit=None
    )
    agreeing = (index for _, _, index in alike if _agree(text, others[index]))
    same = (index for index in range(_MOST_COMPARED, len(others)) if others[index] == text)
    return list(islice(chain(agreeing, same), limit))


@lru_cache(maxsize=_CACHED_TEXTS)
def _folded(text: str) -> str:
    return fold(unicodedata.normalize("NFC", text))


@lru_cache(maxsize=_CACHED_TEXTS)
def _words(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(plain, written_words(text))))


def _costs_of(word: str, texts: dict[int, str]) -> dict[int, int]:
    costs = {}
    rest = {}
    for index, text in texts.items():
        folded = _folded(text)
        if word not in folded:
            rest[index] = text
        elif word in _words(text):
            costs[index] = _WORD
        else:
            costs[index] = _WORD_START if folded.startswith(word) or f" {word}" in folded else _INSIDE
    if typed := _TYPED_ID.fullmatch(word):
        for index, text in texts.items():
            for cited in _CLASS_ID.finditer(text):
                if int(cited[1]) == int(typed[1]):
                    costs[index] = _WORD if cited.start() else _OWN_ID
                    break
    elif len(word) >= 4 and word.isalpha():
        meant = _meant_by(word, set(chain.from_iterable(map(_words, rest.values()))))
        costs |= {
            index: _TYPO for index, text in rest.items() if meant and not meant.isdisjoint(_words(text))
        }
    return costs


def _meant_by(word: str, vocabulary: set[str]) -> set[str]:
    """Words a typo away from `word`, which may be typed only in part."""
    known = list(vocabulary)
    spellings = [known]
    if len(word) >= 5:
        spellings += [[other[:length] for other in known] for length in (len(word), len(word) + 1)]
    typos = 1 if len(word) < 9 else 2
    return {
        known[index]
        for choices in spellings
        for _, _, index in process.extract(word, choices, scorer=OSA.distance, score_cutoff=typos, limit=None)
    }


@lru_cache(maxsize=_CACHED_TEXTS)
def _gist(text: str) -> str:
    words = [*map(plain, written_words(clipped(text, DUPLICATE_LIMIT)))]
    return " ".join(sorted({stem(word) for word in words if word not in STOP_WORDS} or words))


def _agree(text: str, other: str) -> bool:
    if max(len(text), len(other)) > DUPLICATE_LIMIT:
        # Only the ends were compared, and the middles may differ in anything.
        return _folded(text).split() == _folded(other).split()
    return text == other or not are_opposites(text, other)
