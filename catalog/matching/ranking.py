"""Which classes a lesson may belong to, and how far to trust that."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from threading import Lock
from types import MappingProxyType
from typing import Literal

from lessonloop.catalog.keys import CLASS_ID, class_id
from lessonloop.catalog.language import Language, language_of
from lessonloop.catalog.matching.features import count_features, count_for_class, features_by_word
from lessonloop.catalog.matching.index import Index

Strength = Literal["strong", "fair", "weak", "none"]

CITED = "cited"
_MOST_WORDS = 5
# Less than this comes of a few letters shared by chance.
_LEAST_SHARE = 0.004
_CITATION = re.compile(rf"(?<![^\W_]){CLASS_ID}")
_STRENGTHS: tuple[tuple[float, Strength], ...] = ((0.25, "strong"), (0.14, "fair"), (0.04, "weak"))


@dataclass(frozen=True)
class Profile:
    id: str
    title: str
    statement: str
    examples: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    """Prose around the class, such as its measure. It is often long, so it counts for less."""


@dataclass(frozen=True)
class Suggestion:
    id: str
    score: float
    strength: Strength
    words: tuple[str, ...]
    reason: str = ""


class Ranker:
    """One thread may teach it while another asks. `give_way` is called before each class, and may wait."""

    def __init__(self, profiles: Iterable[Profile], give_way: Callable[[], object] = lambda: None) -> None:
        ordered = sorted(profiles, key=lambda profile: (len(profile.id), profile.id))
        self._ids = [profile.id for profile in ordered]
        self._languages = [language_of(f"{p.title} {p.statement}") for p in ordered]

        def counted(p: Profile, language: Language) -> dict[str, float]:
            give_way()
            # The title counts twice: it names the cause in the fewest words.
            return count_for_class((p.title, p.title, p.statement, *p.examples), language, p.context)

        self._index = Index(map(counted, ordered, self._languages))
        self._lock = Lock()

    def learn(self, class_id: str, text: str) -> None:
        """As if `text` had been among the class's examples. A class unknown here is passed over."""
        if class_id in self._ids:
            place = self._ids.index(class_id)
            with self._lock:
                self._index.add(place, count_for_class([text], self._languages[place]))

    def rank(
        self, text: str, top: int | None = None, raised: Mapping[str, str] = MappingProxyType({})
    ) -> list[Suggestion]:
        """Classes that the text cites, then those in `raised` (id to reason), then the rest by score."""
        features = features_by_word(text)
        with self._lock:
            shares = self._index.shares(count_features([text]), features.values())
        scores = [min(1.0, round(sum(of_class, 0.0), 6)) for of_class in shares]
        cited = {class_id(int(number)) for number in _CITATION.findall(text)}
        ids = self._ids
        order = sorted(
            range(len(ids)), key=lambda at: (ids[at] not in cited, ids[at] not in raised, -scores[at])
        )
        return [
            Suggestion(
                ids[at],
                scores[at],
                _strength_of(scores[at]),
                _weightiest(features, shares[at]),
                CITED if ids[at] in cited else raised.get(ids[at], ""),
            )
            for at in order[:top]
        ]


def _strength_of(score: float) -> Strength:
    return next((strength for least, strength in _STRENGTHS if score >= least), "none")


def _weightiest(words: Iterable[str], shares: list[float]) -> tuple[str, ...]:
    least = max(_LEAST_SHARE, max(shares, default=0) / 6)
    weighty = {word: share for word, share in zip(words, shares, strict=True) if share >= least}
    return tuple(sorted(weighty, key=lambda word: -weighty[word])[:_MOST_WORDS])
