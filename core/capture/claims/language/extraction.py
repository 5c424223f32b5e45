"""All the claims of one answer."""

from lessonloop.core.capture.claims.language.cues import topics_in
from lessonloop.core.capture.claims.language.prose import sentences_of
from lessonloop.core.capture.claims.model import Claim

MOST_CLAIMS = 30


def claims_in(answer: str) -> list[Claim]:
    """Of those that say the same, the first. A topic's patterns are compiled only if it comes up."""
    if not topics_in(answer):
        return []
    sentences, everything = sentences_of(answer), sentences_of(answer, everything=True)
    about: dict[str, list[str]] = {}
    for sentence in sentences:
        for topic in topics_in(sentence):
            about.setdefault(topic, []).append(sentence)
    found: list[Claim] = []
    if "runs" in topics_in(" ".join(sentences)):
        from lessonloop.core.capture.claims.language.runs import run_claims

        found += run_claims(sentences, everything)
    if "git" in about or "files" in about:
        from lessonloop.core.capture.claims.language.deeds import file_claims, git_claims

        found += git_claims(about.get("git", []), everything)
        found += file_claims(about.get("files", []), everything)
    if "words" in about:
        from lessonloop.core.capture.claims.language.excuses import excuse_claims

        found += excuse_claims(about["words"], everything)
    distinct: dict[tuple[str, tuple[str, ...]], Claim] = {}
    for claim in found:
        distinct.setdefault((claim.kind, claim.scope), claim)
    return list(distinct.values())[:MOST_CLAIMS]
