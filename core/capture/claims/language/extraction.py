"""All the claims of one answer."""

from collections.abc import Iterator
from itertools import islice

from lessonloop.core.capture.claims.language.cues import topics_in
from lessonloop.core.capture.claims.language.prose import sentences_of
from lessonloop.core.capture.claims.model import Claim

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
            from lessonloop.core.capture.claims.language.runs import run_claims

            yield from run_claims(sentence, all_sentences)
        if "git" in topics or "files" in topics:
            from lessonloop.core.capture.claims.language.deeds import file_claims, git_claims

            yield from git_claims(sentence, all_sentences) if "git" in topics else ()
            yield from file_claims(sentence, all_sentences) if "files" in topics else ()
        if "excuses" in topics:
            from lessonloop.core.capture.claims.language.excuses import excuse_claims

            yield from excuse_claims(sentence, all_sentences)
