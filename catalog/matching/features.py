"""What a text is matched by: pieces of words, stems, meanings, and pairs of neighbouring words."""

import sys
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise

from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.matching.glossary import meanings_of
from lessonloop.catalog.matching.terms import STOP_WORDS, clipped, parts_of, plain, stem, written_words

TEXT_LIMIT = 2_000
_PIECE = 4
# Longer runs of letters are hashes and encoded data.
_LONGEST_WORD = 40
# A feature's first character tells its kind; a piece of a word has no mark.
_STEM, _MEANING, _PAIR = "=", "~", "+"
_WEIGHTS = {_STEM: 1.5, _MEANING: 2.0, _PAIR: 2.0}
_FOREIGN_COUNT = 0.1
_CONTEXT_COUNT = 0.3


def weight_of(feature: str) -> float:
    return _WEIGHTS.get(feature[0], 1.0)


def count_features(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        words = _content_words(text)
        counts.update(chain(*map(_features_of, words), _pairs(words)))
    return counts


def count_for_class(
    texts: Iterable[str], language: Language, context: Iterable[str] = ()
) -> dict[str, float]:
    """Wording foreign to the class counts little, or it would draw every lesson in that language."""
    own: list[str] = []
    foreign: list[str] = []
    for text in texts:
        (own if language_of(text, language) == language else foreign).append(text)
    counts: dict[str, float] = dict(count_features(own))
    for feature, count in count_features(foreign).items():
        counts[feature] = counts.get(feature, 0) + count * (1 if feature[0] == _MEANING else _FOREIGN_COUNT)
    for feature, count in count_features(context).items():
        counts[feature] = counts.get(feature, 0) + count * _CONTEXT_COUNT
    return counts


def features_by_word(text: str) -> dict[str, list[str]]:
    """Under each word as it is written. A pair stands under its first word."""
    words = _content_words(text)
    features = {word: list(_features_of(word)) for word in words}
    for word, pair in zip(words, _pairs(words), strict=False):
        features[word].append(pair)
    return features


def _content_words(text: str) -> list[str]:
    words = written_words(clipped(text, TEXT_LIMIT))
    return [word for word in words if 1 < len(word) <= _LONGEST_WORD and plain(word) not in STOP_WORDS]


def _pairs(words: list[str]) -> list[str]:
    return [f"{_PAIR}{first} {second}" for first, second in pairwise(map(stem, map(plain, words)))]


@lru_cache(maxsize=1 << 15)
def _features_of(word: str) -> tuple[str, ...]:
    features = []
    for part in parts_of(word):
        if part not in STOP_WORDS:
            root = stem(part)
            padded = f" {part} "
            features += [padded[at : at + _PIECE] for at in range(len(padded) - _PIECE + 1)]
            features += [_STEM + root, *(_MEANING + meaning for meaning in meanings_of(root))]
    return tuple(map(sys.intern, features))
