"""All the claims of one answer."""

from collections.abc import Iterator
from itertools import islice

from lessonloop.core.capture.claims.cues import topics_in
from lessonloop.core.capture.claims.model import Claim
from lessonloop.core.capture.claims.prose import sentences_of

MOST_CLAIMS = 30


def claims_in(answer: str) -> list[Claim]:
    """Of those that say the same, the first."""
    distinct: dict[tuple[str, tuple[str, ...]], Claim] = {}
    for claim in islice(_claims(*sentences_of(answer)), MOST_CLAIMS):
        distinct.setdefault((claim.kind, claim.scope), claim)
    return list(distinct.values())


def _claims(stated: list[str], all_sentences: list[str]) -> Iterator[Claim]:
    """A topic's patterns are compiled only if it comes up."""
    for sentence in dict.fromkeys(stated):
        topics = topics_in(sentence)
        if "runs" in topics:
            from lessonloop.core.capture.claims.run_claims import run_claims

            yield from run_claims(sentence, all_sentences)
        if any(topic != "runs" for topic in topics):
            from lessonloop.core.capture.claims.other_claims import FINDERS

            for topic in filter(FINDERS.get, topics):
                yield from FINDERS[topic](sentence, all_sentences)
