"""Which classes a lesson may belong to, and how far to trust that."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from lessonloop.catalog.keys import CLASS_ID, class_id
from lessonloop.catalog.matching.features import content_words, count_features
from lessonloop.catalog.matching.index import Index
from lessonloop.catalog.matching.terms import clipped

Strength = Literal["strong", "fair", "weak", "none"]

CITED = "cited"
TEXT_LIMIT = 2_000
_CITATION = re.compile(rf"(?<![^\W_]){CLASS_ID}")
_STRENGTHS: tuple[tuple[float, Strength], ...] = ((0.3, "strong"), (0.18, "fair"), (0.05, "weak"))


@dataclass(frozen=True)
class Profile:
    id: str
    title: str
    statement: str
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Suggestion:
    id: str
    score: float
    strength: Strength
    words: tuple[str, ...]
    reason: str = ""


class Ranker:
    def __init__(self, profiles: Iterable[Profile]) -> None:
        profiles = list(profiles)
        self._ids = [p.id for p in profiles]
        self._index = Index(len(profiles))
        for place, p in enumerate(profiles):
            self._index.fill(
                place, count_features(content_words(" ".join((p.title, p.title, p.statement, *p.examples))))
            )

    def learn(self, class_id: str, text: str) -> None:
        if class_id in self._ids:
            self._index.add(
                self._ids.index(class_id), count_features(content_words(clipped(text, TEXT_LIMIT)))
            )

    def rank(
        self, text: str, top: int | None = None, raised: Mapping[str, str] = MappingProxyType({})
    ) -> list[Suggestion]:
        scores = self._index.similarities(
            self._index.query(count_features(content_words(clipped(text, TEXT_LIMIT))))
        )
        cited = {class_id(int(n)) for n in _CITATION.findall(text)}
        found = [
            Suggestion(
                i,
                s,
                next((n for f, n in _STRENGTHS if s >= f), "none"),
                (),
                CITED if i in cited else raised.get(i, ""),
            )
            for i, s in zip(self._ids, scores, strict=True)
        ]
        return sorted(found, key=lambda s: (s.id not in cited, s.id not in raised, -s.score, s.id))[:top]
