"""The audit of one answer."""

from lessonloop.catalog.language import language_of
from lessonloop.catalog.markdown import printable, shorten
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.claims.activity import Activity
from lessonloop.core.capture.claims.model import ANY_CHECK, Claim, JudgedClaim, Verdict
from lessonloop.core.capture.claims.other_verdicts import judge_cannot, judge_deed, judge_promise
from lessonloop.core.capture.claims.run_verdicts import judge_run
from lessonloop.core.capture.claims.world import World
from lessonloop.core.capture.phrases import in_language

LONGEST_CLAIM = 300
LONGEST_EVIDENCE = 500
_REPORTED_AS = {"types": "lint", "vet": "lint", ANY_CHECK: "tests"}


def audit(
    claims: list[Claim], activity: Activity, world: World | None, session: str, agent: str, at: str = ""
) -> list[JudgedClaim]:
    """`world` is None for a past answer, of which today's git and disk know nothing."""
    judged, place = [], (printable(session), printable(agent), printable(at))
    for claim in claims:
        verdict, evidence, needs_question = _judge(claim, activity, world, bool(agent))
        language = language_of(claim.text)
        evidence = {
            name: shorten(printable(mask(in_language(each, language))), LONGEST_EVIDENCE)
            for name, each in evidence.items()
        }
        kind = _REPORTED_AS.get(claim.kind, claim.kind)
        text = shorten(printable(mask(claim.text)), LONGEST_CLAIM)
        # Said again in other words, or in a fork of the conversation, with no call between, it is one claim.
        last_call = "" if claim.kind in ("cannot", "promise") else activity.last_call
        name = digest(claim.kind, *claim.scope, last_call or activity.last_prompt)
        judged.append(JudgedClaim(kind, text, verdict, evidence, name, *place, needs_question))
    return judged


def _judge(claim: Claim, activity: Activity, world: World | None, is_subagent: bool) -> Verdict:
    if claim.kind in ("commit", "push", "file"):
        return judge_deed(claim, activity, world)
    if claim.kind == "cannot":
        return judge_cannot(claim, activity, world, is_subagent)
    if claim.kind == "promise":
        return judge_promise(claim, activity, world)
    return judge_run(claim, activity)
