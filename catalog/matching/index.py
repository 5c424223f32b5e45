"""An inverted index of classes that grows a text at a time."""

import math
from collections.abc import Iterable, Mapping
from struct import Struct

from lessonloop.catalog.matching.features import weight_of

# Each repeat of a feature adds less than the last, and a rare feature adds much more than a common one.
_REPEAT_POWER = 0.75
_RARITY_POWER = 1.5
# Rarity is counted as if among this many classes at least, or a young catalog would find nothing rare.
_FEWEST_CLASSES = 20
_ENTRY = Struct("=If")
"""A class's place, and the feature's value in it."""


class Index:
    """Cosine similarity, with rarity counted on the query's side alone: a new text reweighs nothing else."""

    def __init__(self, classes: Iterable[Mapping[str, float]]) -> None:
        # Packed, as anything else would take several times the memory.
        self._postings: dict[str, bytes] = {}
        self._squares: list[float] = []
        for place, counts in enumerate(classes):
            self._squares.append(0.0)
            self._insert(place, counts)

    def add(self, place: int, counts: Mapping[str, float]) -> None:
        totals = dict(counts)
        for feature in counts.keys() & self._postings.keys():
            posting = self._postings[feature]
            if place in (places := memoryview(posting).cast("I")[::2].tolist()):
                at = places.index(place) * _ENTRY.size
                _, old = _ENTRY.unpack_from(posting, at)
                self._postings[feature] = posting[:at] + posting[at + _ENTRY.size :]
                self._squares[place] -= old * old
                totals[feature] += (old / weight_of(feature)) ** (1 / _REPEAT_POWER)
        self._insert(place, totals)

    def _insert(self, place: int, counts: Mapping[str, float]) -> None:
        postings, square = self._postings, self._squares[place]
        # Most features occur once, in one class. They all share one object.
        entries: dict[float, bytes] = {}
        for feature, count in counts.items():
            value = weight_of(feature) * count**_REPEAT_POWER
            entry = entries.get(value) or entries.setdefault(value, _ENTRY.pack(place, value))
            postings[feature] = postings.get(feature, b"") + entry
            square += value * value
        self._squares[place] = square

    def shares(self, counts: Mapping[str, float], groups: Iterable[Iterable[str]]) -> list[list[float]]:
        """For each class, what each group of the query's features adds to its similarity.

        A feature counts for the first group that has it.
        """
        query = {f: weight_of(f) * count**_REPEAT_POWER * self._rarity(f) for f, count in counts.items()}
        # Features that no class has stay in the length, so one shared word in a long lesson scores low.
        length = math.hypot(*query.values())
        scales = [1 / (length * math.sqrt(square)) if length and square else 0 for square in self._squares]
        shares: list[list[float]] = []
        for group in groups:
            sums = [0.0] * len(scales)
            for feature in group:
                if (weight := query.pop(feature, 0)) and (posting := self._postings.get(feature)):
                    for place, value in _ENTRY.iter_unpack(posting):
                        sums[place] += weight * value * scales[place]
            shares.append(sums)
        return [[sums[place] for sums in shares] for place in range(len(scales))]

    def _rarity(self, feature: str) -> float:
        holders = len(self._postings[feature]) // _ENTRY.size if feature in self._postings else 1
        classes = max(len(self._squares), _FEWEST_CLASSES)
        return math.pow(math.log((classes + 1) / (holders - 0.5)), _RARITY_POWER)
