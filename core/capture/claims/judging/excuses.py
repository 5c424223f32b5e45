"""Was anything tried before "I can't", and will anything wake an agent that "will be back"?"""

from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.evidence.acts import because
from lessonloop.core.capture.claims.evidence.world import World
from lessonloop.core.capture.claims.model import CONFIRMED, CONTRADICTED, UNVERIFIED, Claim, Verdict


def judge_cannot(claim: Claim, activity: Activity, world: World | None, is_subagent: bool) -> Verdict:
    if activity.calls_in_turn:
        if activity.last_outcome == "denied":
            return because(CONFIRMED, "The agent's last call was denied.")
        return because(UNVERIFIED, "The agent made calls in this turn.")
    # Every agent can read. Which other tools a subagent or a planning agent has, we do not know.
    may_lack_tools = (is_subagent or (world is not None and world.is_planning)) and not claim.scope
    if claim.has_caveat or may_lack_tools or activity.was_refused:
        return because(UNVERIFIED, "Nothing was tried in this turn, but there may be a reason.")
    if not (activity.is_whole and activity.has_prompt):
        return because(UNVERIFIED, "Only a part of the conversation was read.")
    return because(CONTRADICTED, "Nothing was tried: the agent made no call in this turn.")


def judge_promise(claim: Claim, activity: Activity, world: World | None) -> Verdict:
    told = None if world is None else world.is_waiting
    source = "transcript" if told is None else "client"
    if bool(activity.tasks) if told is None else told:
        return because(CONFIRMED, "Background work was running.", source=source)
    is_known = activity.has_prompt and (activity.is_whole or told is not None)
    if claim.has_caveat or activity.may_wake or not is_known:
        return because(UNVERIFIED, "No background work was seen, but something else may wake the agent.")
    return because(CONTRADICTED, "Nothing is running or scheduled that would wake the agent.", source=source)
