"""What a text is matched by: stems, pieces of words, meanings, and pairs of neighbouring words."""

import sys
from collections import Counter
from functools import lru_cache
from itertools import chain, pairwise

from lessonloop.catalog.matching.glossary import meanings_of
from lessonloop.catalog.matching.terms import STOP_WORDS, parts_of, plain, stem, written_words

PIECE = 4
LONGEST_WORD = 40


def content_words(text: str) -> list[str]:
    """As written. Longer runs of letters are hashes and encoded data."""
    return [w for w in written_words(text) if 1 < len(w) <= LONGEST_WORD and plain(w) not in STOP_WORDS]


@lru_cache(maxsize=1 << 15)
def features_of(word: str) -> tuple[str, ...]:
    features = []
    for part in parts_of(word):
        if part not in STOP_WORDS:
            root = stem(part)
            padded = f" {part} "
            features += [padded[at : at + PIECE] for at in range(len(padded) - PIECE + 1)]
            features.append(f"={root}")
            features += [f"~{meaning}" for meaning in meanings_of(root)]
    return tuple(map(sys.intern, features))


def count_features(words: list[str]) -> Counter[str]:
    counts = Counter(chain.from_iterable(map(features_of, words)))
    counts.update(map("+".join, pairwise(stem(plain(word)) for word in words)))
    return counts
