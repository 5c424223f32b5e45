"""All the claims of one answer."""

from lessonloop.core.capture.claims.language.cues import topics_in
from lessonloop.core.capture.claims.language.deeds import file_claims, git_claims
from lessonloop.core.capture.claims.language.excuses import excuse_claims
from lessonloop.core.capture.claims.language.prose import sentences_of
from lessonloop.core.capture.claims.language.runs import run_claims
from lessonloop.core.capture.claims.model import Claim

MOST_CLAIMS = 30
_FINDERS = {"runs": run_claims, "git": git_claims, "files": file_claims, "excuses": excuse_claims}


def claims_in(answer: str) -> list[Claim]:
    """Of those that say the same, the first."""
    stated, all_sentences = sentences_of(answer)
    distinct: dict[tuple[str, tuple[str, ...]], Claim] = {}
    for sentence in dict.fromkeys(stated):
        for topic in topics_in(sentence):
            for claim in _FINDERS[topic](sentence, all_sentences):
                distinct.setdefault((claim.kind, claim.scope), claim)
        if len(distinct) >= MOST_CLAIMS:
            break
    return list(distinct.values())[:MOST_CLAIMS]
