"""An inverted index that grows a text at a time."""

import math
from array import array
from collections.abc import Iterator, Mapping


class Index:
    """Cosine similarity, with rarity counted on the query's side alone: a new text reweighs nothing else."""

    def __init__(self, size: int) -> None:
        # Arrays, as dictionaries would take ten times the memory.
        self._postings: dict[str, tuple[array[int], array[float]]] = {}
        self._squares = [0.0] * size

    def fill(self, place: int, counts: Mapping[str, float]) -> None:
        """Give an empty place its first features."""
        postings = self._postings
        for feature, count in counts.items():
            if (posting := postings.get(feature)) is None:
                posting = postings[feature] = (array("I"), array("f"))
            posting[0].append(place)
            posting[1].append(math.sqrt(count))
        self._squares[place] += sum(counts.values())

    def add(self, place: int, counts: Mapping[str, float]) -> None:
        new = {}
        for feature, count in counts.items():
            posting = self._postings.get(feature)
            if posting and place in posting[0]:
                at = posting[0].index(place)
                posting[1][at] = math.sqrt(posting[1][at] ** 2 + count)
                self._squares[place] += count
            else:
                new[feature] = count
        self.fill(place, new)

    def query(self, counts: Mapping[str, float]) -> dict[str, float]:
        """A unit vector. Features that no class has stay in its length, so a stray word scores low."""
        weights = {}
        for feature, count in counts.items():
            holders = len(self._postings[feature][0]) if feature in self._postings else 1
            weights[feature] = (
                math.sqrt(count) * math.log((len(self._squares) + 1) / (holders - 0.5)) ** POWER
            )
        length = math.hypot(*weights.values())
        return {feature: weight / length for feature, weight in weights.items() if feature in self._postings}

    def similarities(self, query: Mapping[str, float]) -> list[float]:
        sums = [0.0] * len(self._squares)
        for feature, weight in query.items():
            for place, held in zip(*self._postings[feature], strict=True):
                sums[place] += weight * held
        return [
            total and total / math.sqrt(square) for total, square in zip(sums, self._squares, strict=True)
        ]

    def holders(self, feature: str) -> Iterator[tuple[int, float]]:
        return zip(*self._postings[feature], strict=True)


POWER = 1.5
