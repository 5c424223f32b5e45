"""Advice on one lesson, and the checks that an answer must pass to become it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from lessonloop.catalog.errors import Refusal
from lessonloop.catalog.markdown import printable, shorten
from lessonloop.catalog.model import ErrorClass
from lessonloop.core.advisor.answers import json_in
from lessonloop.core.base.secrets import mask
from lessonloop.core.triage.choice import BUCKETS, Bucket

MOST_CLASSES = 3
TEXT_LIMIT = 2000
_WIDTHS = {"reason": 200, "title": 120, "statement": 1000, "question": 240}


class NewClass(NamedTuple):
    title: str
    statement: str
    question: str

    def over(self, draft: ErrorClass) -> ErrorClass:
        return draft.edited(**{name: text for name, text in self._asdict().items() if text})


@dataclass(frozen=True)
class Advice:
    bucket: Bucket
    reason: str
    classes: tuple[str, ...] = ()
    """Best first."""
    new_class: NewClass | None = None

    def as_json(self) -> dict[str, object]:
        return {
            "bucket": self.bucket,
            "classes": list(self.classes),
            "reason": self.reason,
            "new_class": self.new_class and self.new_class._asdict(),
        }

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> "Advice":
        """What `as_json` gave, which was checked and masked when it came."""
        new = kept["new_class"] and NewClass(
            **{name: str(text) for name, text in dict(kept["new_class"]).items()}
        )
        bucket = BUCKETS[BUCKETS.index(kept["bucket"])]
        return cls(bucket, str(kept["reason"]), tuple(map(str, kept["classes"]))[:MOST_CLASSES], new or None)

    @classmethod
    def checked(cls, entry: dict[str, Any], known: Collection[str]) -> "Advice":
        """One fault spoils the whole entry: a model that invents a class has not read the catalog."""
        bucket = next((each for each in BUCKETS if each == _text(entry, "bucket").lower()), None)
        if bucket is None:
            raise Refusal(f"The advisor named a bucket that is none of {', '.join(BUCKETS)}.")
        named = [] if entry.get("classes") is None else entry["classes"]
        if not isinstance(named, list) or not all(isinstance(each, str) for each in named):
            raise Refusal("The advisor's `classes` is not a list of ids.")
        classes = tuple(dict.fromkeys(each.strip().upper() for each in named))
        for unknown in (each for each in classes if each not in known):
            raise Refusal(f"The advisor named the unknown class “{shorten(unknown[:100], 12)}”.")
        return cls(bucket, _text(entry, "reason"), classes[:MOST_CLASSES], _new_class(entry.get("new_class")))


def _new_class(draft: object) -> NewClass | None:
    if draft is None or draft == {}:
        return None
    if not isinstance(draft, dict):
        raise Refusal("The advisor's `new_class` is not an object.")
    new = NewClass(*(_text(draft, name) for name in NewClass._fields))
    return new if new.statement else None


def _text(entry: dict[str, Any], name: str) -> str:
    text = "" if entry.get(name) is None else entry[name]
    if not isinstance(text, str):
        raise Refusal(f"The advisor's `{name}` is not text.")
    if len(text) > TEXT_LIMIT:
        raise Refusal(f"The advisor's `{name}` is longer than the limit of {TEXT_LIMIT:,} characters.")
    line = " ".join(text.split())
    if printable(line) != line:
        raise Refusal(f"The advisor's `{name}` holds control characters.")
    return shorten(mask(line), _WIDTHS.get(name, TEXT_LIMIT))


def read_answer(
    answer: str, labels: Collection[str], classes: Collection[str]
) -> tuple[dict[str, Advice], list[str]]:
    """The sound advice by lesson label, and what was wrong with the rest."""
    entries = _entries(json_in(answer, alone=True))
    advice, problems = {}, []
    times = Counter(str(entry.get("id")) for entry in entries)
    for entry in entries:
        label = str(entry.get("id"))
        try:
            if label not in labels:
                raise Refusal("The advisor spoke of a lesson that it was not sent.")
            if times[label] > 1:
                raise Refusal("The advisor answered twice for one lesson.")
            advice[label] = Advice.checked(entry, classes)
        except Refusal as refusal:
            problems.append(str(refusal))
    if not all(label in times for label in labels):
        problems.append("The advisor left lessons out of its answer.")
    return advice, problems


def _entries(found: object) -> list[dict[str, Any]]:
    """Small models drop the wrapper, and for a single lesson the list too."""
    if isinstance(found, dict):
        found = [found] if "id" in found else found.get("lessons")
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise Refusal("The advisor's JSON is not a list of `lessons`.")
    return found
