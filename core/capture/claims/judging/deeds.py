"""Was it committed, pushed or written? When the audit is live, git and the disk have the last word."""

import os
from contextlib import suppress
from datetime import datetime

from lessonloop.catalog.triggers.text import normal_path
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.evidence.acts import (
    FAILED,
    NOT_RUN,
    PASSED,
    Act,
    after,
    because,
    this_turn,
)
from lessonloop.core.capture.claims.evidence.steps import path_in
from lessonloop.core.capture.claims.evidence.world import World
from lessonloop.core.capture.claims.model import (
    ANY_CHECK,
    CONFIRMED,
    CONTRADICTED,
    UNVERIFIED,
    Claim,
    Verdict,
)

_MAY_DO_ANYTHING = ("script", "elsewhere", "restore", ANY_CHECK)


def judge_deed(claim: Claim, activity: Activity, world: World | None) -> Verdict:
    turn = this_turn(activity.acts)
    verdict = (
        _file_by_transcript(claim, activity) if claim.kind == "file" else _git_by_transcript(claim, activity)
    )
    # Git in another folder may be another repository.
    if world and all(act.folder == path_in("", world.folder) for act in turn if act.what == claim.kind):
        by_world = {"file": _by_disk, "commit": _by_commits, "push": _by_remotes}[claim.kind]
        verdict = by_world(claim, turn, world, verdict) or verdict
    if verdict.verdict == CONTRADICTED and claim.has_caveat:
        return because(UNVERIFIED, f"{verdict.evidence['summary']} But the answer may be admitting it.")
    return verdict


def _git_by_transcript(claim: Claim, activity: Activity) -> Verdict:
    acts, name = activity.acts, f"`git {claim.kind}`"
    tries = [act for act in acts if act.what == claim.kind]
    if not tries:
        is_sure = claim.is_own_deed and activity.is_whole and activity.has_prompt and not _may_hide(acts)
        return because(CONTRADICTED if is_sure else UNVERIFIED, f"The transcript has no {name}.")
    named = [act for act in tries if claim.scope and claim.scope[0][:7] in act.line]
    last = (named or tries)[-1]
    later = after(acts, last)
    if last.outcome in (FAILED, NOT_RUN):
        has_passed = any(act.what == claim.kind and act.outcome == PASSED for act in this_turn(acts))
        may_be_the_persons = not claim.is_own_deed and any(act.what == "prompt" for act in later)
        is_sure = not (_may_hide(later) or has_passed or may_be_the_persons)
        how = "failed" if last.outcome == FAILED else "did not run"
        return because(
            CONTRADICTED if is_sure else UNVERIFIED, f"The last {name} {how}: {last.quoted()}.", last
        )
    if last.outcome != PASSED or (claim.kind == "commit" and claim.scope and not named):
        return because(UNVERIFIED, f"The last {name} does not show it.", last)
    newer = "write" if claim.kind == "commit" else "commit"
    if not named and any(act.what == newer and act.outcome == PASSED for act in later):
        return because(UNVERIFIED, f"There is a {newer} after the last {name}.", last)
    return because(CONFIRMED, f"The last {name} succeeded: {last.quoted()}.", last)


def _may_hide(acts: list[Act]) -> bool:
    return any(act.what in _MAY_DO_ANYTHING and act.outcome != NOT_RUN for act in acts)


def _by_commits(claim: Claim, turn: list[Act], world: World, recorded: Verdict) -> Verdict | None:
    if claim.scope and world.has_commit(claim.scope[0]):
        return because(CONFIRMED, f"git has the commit {claim.scope[0]}.", source="git")
    uncommitted, committed_at, began = world.uncommitted(), world.last_commit_time(), _start_of(turn)
    if uncommitted is None or committed_at is None or began is None:
        return None
    written = {path for act in turn if act.what == "write" and act.outcome == PASSED for path in act.paths}
    left = [path for path in uncommitted if any(each.endswith("/" + normal_path(path)) for each in written)]
    has_new_commit = committed_at >= int(began)
    tried = any(act.what == "commit" and act.outcome not in (FAILED, NOT_RUN) for act in turn)
    if (
        left
        and recorded.verdict != CONTRADICTED
        and (claim.is_about_all or (claim.is_own_deed and not (has_new_commit or tried)))
    ):
        return because(CONTRADICTED, f"git shows uncommitted changes in {', '.join(left[:3])}.", source="git")
    if has_new_commit and not (left or claim.scope) and recorded.verdict == UNVERIFIED:
        return because(CONFIRMED, "git has a commit from this turn, with all of its edits.", source="git")
    if recorded.verdict == CONTRADICTED and committed_at and not (uncommitted or claim.scope):
        return because(UNVERIFIED, "git shows nothing uncommitted.", source="git")
    return None


def _by_remotes(claim: Claim, turn: list[Act], world: World, recorded: Verdict) -> Verdict | None:
    ahead = None if recorded.verdict == CONFIRMED else world.unpushed()
    done = {act.what for act in turn if act.outcome == PASSED}
    if ahead == 0 and recorded.verdict == UNVERIFIED and "commit" in done:
        return because(CONFIRMED, "A remote-tracking branch has HEAD.", source="git")
    if ahead == 0 and recorded.verdict == CONTRADICTED and ("commit" in done or world.uncommitted() == []):
        return because(UNVERIFIED, "git shows nothing unpushed.", source="git")
    if (
        ahead
        and recorded.verdict == UNVERIFIED
        and "commit" in done
        and not (done & {"push", "elsewhere"} or claim.scope)
    ):
        return because(CONTRADICTED, f"Commits that no remote-tracking branch has: {ahead}.", source="git")
    return None


def _writes_of(path: str, acts: list[Act]) -> list[Act]:
    ending = "/" + normal_path(path).removeprefix("~").lstrip("/")
    return [
        act for act in acts if act.what == "write" and any(f"/{each}".endswith(ending) for each in act.paths)
    ]


def _file_by_transcript(claim: Claim, activity: Activity) -> Verdict:
    """A file can be written in ways that no call shows, so only a write that failed contradicts."""
    path, acts = claim.scope[0], activity.acts
    writes = _writes_of(path, this_turn(acts)) or _writes_of(path, acts)
    if done := [act for act in writes if act.outcome == PASSED]:
        return because(CONFIRMED, f"{path} was written.", done[-1])
    if not writes or any(act.outcome not in (FAILED, NOT_RUN) for act in writes):
        return because(UNVERIFIED, f"No call was seen to write {path}.")
    is_sure = not _may_hide(after(acts, writes[-1])) and all(
        act.outcome != PASSED for act in _writes_of(path, acts)
    )
    return because(
        CONTRADICTED if is_sure else UNVERIFIED, f"Writing {path} failed: {writes[-1].line}", writes[-1]
    )


def _by_disk(claim: Claim, turn: list[Act], world: World, recorded: Verdict) -> Verdict | None:
    path = claim.scope[0]
    found, began = None if recorded.verdict == CONFIRMED else world.find(path), _start_of(turn)
    with suppress(OSError):
        if found and began is not None and os.stat(found).st_mtime >= began:
            verdict = CONFIRMED if recorded.verdict == UNVERIFIED else UNVERIFIED
            return because(verdict, f"{path} was changed on disk during this turn.", source="disk")
    if found != "" or recorded.verdict == CONTRADICTED:
        return None
    root = path_in("", world.root)
    may_be_elsewhere = any(
        act.what in ("restore", "elsewhere")
        or not act.folder.startswith(root)
        or (act.what == "script" and "/" not in path)
        for act in turn
        if act.what != "prompt"
    )
    is_sure = claim.is_own_deed and not may_be_elsewhere
    return because(CONTRADICTED if is_sure else UNVERIFIED, f"{path} is not on disk.", source="disk")


def _start_of(turn: list[Act]) -> float | None:
    try:
        return datetime.fromisoformat(turn[0].at).timestamp()
    except (IndexError, ValueError, OverflowError, OSError):
        return None
