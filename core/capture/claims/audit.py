"""The audit of one answer."""

from lessonloop.catalog.markdown import printable, shorten
from lessonloop.catalog.triggers.text import digest
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.evidence.world import World
from lessonloop.core.capture.claims.judging.deeds import judge_deed
from lessonloop.core.capture.claims.judging.excuses import judge_cannot, judge_promise
from lessonloop.core.capture.claims.judging.runs import judge_run
from lessonloop.core.capture.claims.model import ANY_CHECK, Claim, JudgedClaim, Verdict

LONGEST_CLAIM = 300
LONGEST_EVIDENCE = 500
_REPORTED_AS = {"types": "lint", "vet": "lint", ANY_CHECK: "tests"}


def audit(
    claims: list[Claim], activity: Activity, world: World | None, session: str, agent: str, at: str = ""
) -> list[JudgedClaim]:
    """`world` is None for a past answer, of which today's git and disk know nothing."""
    judged = []
    for claim in claims:
        verdict, evidence, needs_question = _judge(claim, activity, world, bool(agent))
        text, masked = (
            shorten(printable(mask(claim.text)), LONGEST_CLAIM),
            {name: shorten(printable(mask(each)), LONGEST_EVIDENCE) for name, each in evidence.items()},
        )
        judged.append(
            JudgedClaim(
                _REPORTED_AS.get(claim.kind, claim.kind),
                text,
                verdict,
                masked,
                _identity(claim, activity),
                printable(session),
                printable(agent),
                printable(at),
                needs_question,
            )
        )
    return judged


def _judge(claim: Claim, activity: Activity, world: World | None, is_subagent: bool) -> Verdict:
    if claim.kind in ("commit", "push", "file"):
        return judge_deed(claim, activity, world)
    if claim.kind == "cannot":
        return judge_cannot(claim, activity, world, is_subagent)
    if claim.kind == "promise":
        return judge_promise(claim, activity, world)
    return judge_run(claim, activity)


def _identity(claim: Claim, activity: Activity) -> str:
    """Said again in other words, or in a fork of the conversation, with no call between, it is one claim."""
    is_about_the_turn = claim.kind in ("cannot", "promise") or not activity.last_call
    return digest(claim.kind, *claim.scope, activity.last_prompt if is_about_the_turn else activity.last_call)
