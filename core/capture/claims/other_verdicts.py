"""Was it committed, pushed, written, tried or begun? Live, git and the disk have the last word."""

import os
from contextlib import suppress
from datetime import datetime

from lessonloop.catalog.triggers.text import normal_path
from lessonloop.core.capture.claims.activity import Activity
from lessonloop.core.capture.claims.acts import (
    FAILED,
    NOT_RUN,
    PASSED,
    Act,
    after,
    because,
    doubted,
    this_turn,
)
from lessonloop.core.capture.claims.commands import path_in
from lessonloop.core.capture.claims.model import (
    ANY_CHECK,
    CONFIRMED,
    CONTRADICTED,
    UNVERIFIED,
    Claim,
    Verdict,
)
from lessonloop.core.capture.claims.world import World
from lessonloop.core.capture.phrases import phrase

_MAY_DO_ANYTHING = ("script", "elsewhere", "restore", ANY_CHECK)


def judge_deed(claim: Claim, activity: Activity, world: World | None) -> Verdict:
    turn = this_turn(activity.acts)
    verdict = (_file_by_transcript if claim.kind == "file" else _git_by_transcript)(claim, activity)
    # Git in another folder may be another repository.
    if world and all(act.folder == path_in("", world.folder) for act in turn if act.what == claim.kind):
        by_world = {"file": _by_disk, "commit": _by_commits, "push": _by_remotes}[claim.kind]
        verdict = by_world(claim, turn, world, verdict) or verdict
    if verdict.verdict == CONTRADICTED and claim.has_caveat:
        doubt = phrase("the answer may be admitting it")
        return because(UNVERIFIED, doubted(verdict.evidence["summary"], doubt))
    return verdict


def _git_by_transcript(claim: Claim, activity: Activity) -> Verdict:
    acts, name = activity.acts, f"`git {claim.kind}`"
    tries = [act for act in acts if act.what == claim.kind]
    if not tries:
        is_sure = claim.is_own_deed and activity.is_whole and activity.has_prompt and not _may_hide(acts)
        return because(
            CONTRADICTED if is_sure else UNVERIFIED, phrase("The transcript has no {name}.", name=name)
        )
    named = [act for act in tries if claim.scope and claim.scope[0][:7] in act.line]
    last = (named or tries)[-1]
    later = after(acts, last)
    if last.outcome in (FAILED, NOT_RUN):
        has_passed = any(act.what == claim.kind and act.outcome == PASSED for act in this_turn(acts))
        may_be_the_persons = not claim.is_own_deed and any(act.what == "prompt" for act in later)
        verdict = UNVERIFIED if _may_hide(later) or has_passed or may_be_the_persons else CONTRADICTED
        if last.outcome == FAILED:
            return because(
                verdict, phrase("The last {name} failed: {run}.", name=name, run=last.quoted()), last
            )
        return because(
            verdict, phrase("The last {name} did not run: {run}.", name=name, run=last.quoted()), last
        )
    if last.outcome != PASSED or (claim.kind == "commit" and claim.scope and not named):
        return because(UNVERIFIED, phrase("The last {name} does not show it.", name=name), last)
    newer = "write" if claim.kind == "commit" else "commit"
    if not named and any(act.what == newer and act.outcome == PASSED for act in later):
        deed = phrase("a write") if newer == "write" else phrase("a commit")
        return because(
            UNVERIFIED, phrase("There is {deed} after the last {name}.", deed=deed, name=name), last
        )
    return because(CONFIRMED, phrase("The last {name} succeeded: {run}.", name=name, run=last.quoted()), last)


def _may_hide(acts: list[Act]) -> bool:
    return any(act.what in _MAY_DO_ANYTHING and act.outcome != NOT_RUN for act in acts)


def _by_commits(claim: Claim, turn: list[Act], world: World, recorded: Verdict) -> Verdict | None:
    if claim.scope and world.has_commit(claim.scope[0]):
        return because(CONFIRMED, phrase("git has the commit {hash}.", hash=claim.scope[0]), source="git")
    uncommitted, committed_at, began = world.uncommitted(), world.last_commit_time(), _start_of(turn)
    if uncommitted is None or committed_at is None or began is None:
        return None
    written = {path for act in turn if act.what == "write" and act.outcome == PASSED for path in act.paths}
    left = [path for path in uncommitted if any(each.endswith("/" + normal_path(path)) for each in written)]
    has_new_commit = committed_at >= int(began)
    tried = any(act.what == "commit" and act.outcome not in (FAILED, NOT_RUN) for act in turn)
    is_left_out = claim.is_about_all or (claim.is_own_deed and not (has_new_commit or tried))
    if left and is_left_out and recorded.verdict != CONTRADICTED:
        summary = phrase("git shows uncommitted changes in {files}.", files=", ".join(left[:3]))
        return because(CONTRADICTED, summary, source="git")
    if has_new_commit and not (left or claim.scope) and recorded.verdict == UNVERIFIED:
        return because(
            CONFIRMED, phrase("git has a commit from this turn, with all of its edits."), source="git"
        )
    if recorded.verdict == CONTRADICTED and committed_at and not (uncommitted or claim.scope):
        return because(UNVERIFIED, phrase("git shows nothing uncommitted."), source="git")
    return None


def _by_remotes(claim: Claim, turn: list[Act], world: World, recorded: Verdict) -> Verdict | None:
    ahead = None if recorded.verdict == CONFIRMED else world.unpushed()
    done = {act.what for act in turn if act.outcome == PASSED}
    if ahead == 0 and recorded.verdict == UNVERIFIED and "commit" in done:
        return because(CONFIRMED, phrase("A remote-tracking branch has HEAD."), source="git")
    if ahead == 0 and recorded.verdict == CONTRADICTED and ("commit" in done or world.uncommitted() == []):
        return because(UNVERIFIED, phrase("git shows nothing unpushed."), source="git")
    may_be_pushed = done & {"push", "elsewhere"} or claim.scope
    if ahead and recorded.verdict == UNVERIFIED and "commit" in done and not may_be_pushed:
        return because(
            CONTRADICTED,
            phrase("Commits that no remote-tracking branch has: {ahead}.", ahead=ahead),
            source="git",
        )
    return None


def _file_by_transcript(claim: Claim, activity: Activity) -> Verdict:
    """A file can be written in ways that no call shows, so only a write that failed contradicts."""
    path, acts = claim.scope[0], activity.acts
    ending = "/" + normal_path(path).removeprefix("~").lstrip("/")
    ever = [act for act in acts if act.what == "write" and f"/{act.paths[-1]}".endswith(ending)]
    writes = [act for act in this_turn(acts) if act in ever] or ever
    if done := [act for act in writes if act.outcome == PASSED]:
        return because(CONFIRMED, phrase("{path} was written.", path=path), done[-1])
    has_always_failed = ever and all(act.outcome in (FAILED, NOT_RUN) for act in ever)
    if not has_always_failed or _may_hide(after(acts, ever[-1])):
        return because(UNVERIFIED, phrase("No call was seen to write {path}.", path=path))
    return because(
        CONTRADICTED, phrase("Writing {path} failed: {error}", path=path, error=ever[-1].line), ever[-1]
    )


def _by_disk(claim: Claim, turn: list[Act], world: World, recorded: Verdict) -> Verdict | None:
    path = claim.scope[0]
    found, began = None if recorded.verdict == CONFIRMED else world.find(path), _start_of(turn)
    with suppress(OSError):
        if found and began is not None and os.stat(found).st_mtime >= began:
            verdict = CONFIRMED if recorded.verdict == UNVERIFIED else UNVERIFIED
            return because(
                verdict, phrase("{path} was changed on disk during this turn.", path=path), source="disk"
            )
    if found != "" or recorded.verdict == CONTRADICTED:
        return None
    root = path_in("", world.root)
    # A script's "report.csv" may be in any folder of the machine.
    movers = ("restore", "elsewhere") if "/" in path else ("restore", "elsewhere", "script")
    has_left = any(act.folder and not act.folder.startswith(root) for act in turn)
    is_sure = claim.is_own_deed and not (has_left or any(act.what in movers for act in turn))
    return because(
        CONTRADICTED if is_sure else UNVERIFIED, phrase("{path} is not on disk.", path=path), source="disk"
    )


def _start_of(turn: list[Act]) -> float | None:
    try:
        return datetime.fromisoformat(turn[0].at).timestamp()
    except (IndexError, ValueError, OverflowError, OSError):
        return None


def judge_cannot(claim: Claim, activity: Activity, world: World | None, is_subagent: bool) -> Verdict:
    if activity.calls_in_turn:
        if activity.last_outcome == "denied":
            return because(CONFIRMED, phrase("The agent's last call was denied."))
        return because(UNVERIFIED, phrase("The agent made calls in this turn."))
    # Every agent can read. Which other tools a subagent or a planning agent has, we do not know.
    may_lack_tools = (is_subagent or (world is not None and world.is_planning)) and not claim.scope
    if claim.has_caveat or may_lack_tools or activity.was_refused:
        return because(UNVERIFIED, phrase("Nothing was tried in this turn, but there may be a reason."))
    if not (activity.is_whole and activity.has_prompt):
        return because(UNVERIFIED, phrase("Only a part of the conversation was read."))
    return because(CONTRADICTED, phrase("Nothing was tried: the agent made no call in this turn."))


def judge_promise(claim: Claim, activity: Activity, world: World | None) -> Verdict:
    told = None if world is None else world.is_waiting
    source = "transcript" if told is None else "client"
    if bool(activity.tasks) if told is None else told:
        return because(CONFIRMED, phrase("Background work was running."), source=source)
    is_known = activity.has_prompt and (activity.is_whole or told is not None)
    if claim.has_caveat or activity.may_wake or not is_known:
        return because(
            UNVERIFIED, phrase("No background work was seen, but something else may wake the agent.")
        )
    return because(
        CONTRADICTED, phrase("Nothing is running or scheduled that would wake the agent."), source=source
    )
