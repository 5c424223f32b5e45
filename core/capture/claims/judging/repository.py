"""Was it committed, and was it pushed? Git's word now outweighs the transcript's."""

from lessonloop.catalog.triggers.text import normal_path
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.evidence.acts import FAILED, NOT_RUN, PASSED, Act
from lessonloop.core.capture.claims.evidence.world import World
from lessonloop.core.capture.claims.judging.verdicts import (
    UNSEEN,
    after,
    because,
    quoting,
    this_turn,
    time_of,
)
from lessonloop.core.capture.claims.model import CONFIRMED, CONTRADICTED, UNVERIFIED, Claim, Verdict

_ALSO_COMMIT = ("git merge", "git rebase", "git cherry-pick", "git revert", "git am")


def judge_git(claim: Claim, activity: Activity, world: World | None) -> Verdict:
    recorded = _by_transcript(claim, activity)
    if world is None or not _is_about_here(claim, activity, world):
        verdict = recorded
    else:
        verdict = (_by_commits if claim.kind == "commit" else _by_remotes)(claim, activity, world, recorded)
    if verdict.verdict == CONTRADICTED and claim.qualified:
        return because(UNVERIFIED, f"{verdict.evidence['summary']} But the answer may be owning up to it.")
    return verdict


def _by_transcript(claim: Claim, activity: Activity) -> Verdict:
    acts, name = activity.acts, f"`git {claim.kind}`"
    tries = [act for act in acts if act.what == claim.kind]
    if not tries:
        if claim.deed and activity.is_whole and activity.has_prompt and not any(map(_is_unseen, acts)):
            return because(CONTRADICTED, f"The transcript has no {name}.")
        return because(UNVERIFIED, f"No {name} was seen.")
    last, later = tries[-1], after(acts, tries[-1])
    if last.outcome in (FAILED, NOT_RUN):
        summary = f"The last {name} {'failed' if last.outcome == FAILED else 'did not run'}: {quoting(last)}."
        others = [act for act in this_turn(acts) if act.what == claim.kind and act.outcome == PASSED]
        names_another = any(commit[:7] in act.line for act in tries for commit in claim.scope)
        is_sure = not (any(map(_is_unseen, later)) or (others and not claim.total) or names_another)
        return because(CONTRADICTED if is_sure else UNVERIFIED, summary, last)
    if last.outcome != PASSED:
        return because(UNVERIFIED, f"The last {name} does not show how it ended.", last)
    newer = "write" if claim.kind == "commit" else "commit"
    if any(act.what == newer and act.outcome == PASSED for act in later):
        return because(UNVERIFIED, f"There is a {newer} after the last {name}.", last)
    if claim.kind == "commit" and claim.scope and not any(claim.scope[0][:7] in act.line for act in tries):
        return because(UNVERIFIED, f"No {name} printed {claim.scope[0]}.", last)
    return because(CONFIRMED, f"The last {name} succeeded: {quoting(last)}.", last)


def _is_unseen(act: Act) -> bool:
    return act.what in UNSEEN or act.tool in _ALSO_COMMIT


def _is_about_here(claim: Claim, activity: Activity, world: World) -> bool:
    """Not if the agent used git in another folder, which may be another repository."""
    here = normal_path(world.folder)
    return all(act.folder == here for act in this_turn(activity.acts) if act.what == claim.kind)


def _by_commits(claim: Claim, activity: Activity, world: World, recorded: Verdict) -> Verdict:
    acts, turn = activity.acts, this_turn(activity.acts)
    if claim.scope and world.has_commit(claim.scope[0]):
        return because(CONFIRMED, f"git has the commit {claim.scope[0]}.", source="git")
    uncommitted, committed_at = world.uncommitted(), world.last_commit_time()
    if uncommitted is None or committed_at is None or (recorded.verdict == CONFIRMED and not claim.total):
        return recorded
    written = {path for act in turn if act.what == "write" and act.outcome == PASSED for path in act.targets}
    left = [path for path in uncommitted if any(each.endswith("/" + normal_path(path)) for each in written)]
    began = time_of(turn[0]) if turn else None
    has_new_commit = began is not None and committed_at >= int(began)
    tried = any(act.what == "commit" and act.outcome not in (FAILED, NOT_RUN) for act in turn)
    if left and (claim.total or not (has_new_commit or tried or began is None)):
        if recorded.verdict == CONTRADICTED:
            return recorded
        is_sure = claim.deed or claim.total or not any(act.what == "commit" for act in acts)
        summary = (
            f"git shows uncommitted changes in {', '.join(left[:3])}{' and more' if len(left) > 3 else ''}."
        )
        return because(CONTRADICTED if is_sure else UNVERIFIED, summary, source="git")
    if has_new_commit and not left and not claim.scope and recorded.verdict == UNVERIFIED:
        return because(
            CONFIRMED, "git has a commit from this turn, and none of its edits is left out.", source="git"
        )
    if recorded.verdict == CONTRADICTED and not left and not claim.scope and not uncommitted and committed_at:
        return because(
            UNVERIFIED, f"{recorded.evidence['summary']} But git shows nothing uncommitted.", source="git"
        )
    return recorded


def _by_remotes(claim: Claim, activity: Activity, world: World, recorded: Verdict) -> Verdict:
    named = claim.scope[0] if claim.scope and world.has_commit(claim.scope[0]) else "HEAD"
    ahead = None if recorded.verdict == CONFIRMED else world.unpushed(named)
    turn = this_turn(activity.acts)
    committed = [act for act in turn if act.what == "commit" and act.outcome == PASSED]
    if ahead == 0 and recorded.verdict == UNVERIFIED and (committed or named != "HEAD"):
        return because(CONFIRMED, f"A remote-tracking branch has {named}.", source="git")
    if ahead == 0 and recorded.verdict == CONTRADICTED and (committed or world.uncommitted() == []):
        return because(
            UNVERIFIED, f"{recorded.evidence['summary']} But git shows nothing unpushed.", source="git"
        )
    pushed = any(act.what == "push" and act.outcome == PASSED for act in turn)
    is_elsewhere = any(act.what == "elsewhere" for act in turn)
    if (
        ahead
        and committed
        and recorded.verdict == UNVERIFIED
        and (claim.total or not pushed)
        and not is_elsewhere
    ):
        return because(CONTRADICTED, f"Commits that no remote-tracking branch has: {ahead}.", source="git")
    return recorded
