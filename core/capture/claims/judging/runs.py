"""Did the tests, the build, the linter or the type check pass?"""

import re

from lessonloop.core.capture.claims import model
from lessonloop.core.capture.claims.checks import FULL_SUITE
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.evidence.acts import (
    FAILED,
    NOT_RUN,
    PASSED,
    UNKNOWN,
    Act,
    after,
    because,
    this_turn,
)
from lessonloop.core.capture.claims.evidence.edits import edited_code, may_change_code, may_mend
from lessonloop.core.capture.claims.judging import matching
from lessonloop.core.capture.claims.model import (
    ANY_CHECK,
    CONFIRMED,
    CONTRADICTED,
    UNVERIFIED,
    Claim,
    Verdict,
)

_NAMES = {"tests": "test run", "build": "build", "lint": "lint run", "types": "type check", "vet": "lint run"}
_MAY_INCLUDE = {"build": ("tests", "types", "vet"), "types": ("build",), "vet": ("lint",), "lint": ("vet",)}
"""The other kinds of run that an agent may fairly take for this one."""


def judge_run(claim: Claim, activity: Activity) -> Verdict:
    acts = _without_stashed_runs(activity.acts)
    if claim.kind == ANY_CHECK:
        return _judge_all_checks(claim, activity, acts)
    name, all_runs = _NAMES[claim.kind], _runs(acts, claim.kind)
    if not all_runs:
        verdict = because(UNVERIFIED, f"No {name} was seen.")
        return _asking(verdict, claim, acts) if activity.is_whole and activity.has_prompt else verdict
    runs = matching.runs_about(claim, all_runs, acts)
    if not runs:
        return because(UNVERIFIED, f"No {name} can be matched to this claim.")
    last = runs[-1]
    changes = [act for act in acts if may_change_code(act, last)]
    if later := [act for act in after(acts, last) if act in changes]:
        if edits := [act for act in later if edited_code(act, last)]:
            file = edited_code(edits[-1], last).rpartition("/")[2]
            verdict = because(UNVERIFIED, f"{file} was edited after the last {name}, `{last.command}`.", last)
            return _asking(verdict, claim, after(acts, edits[-1]))
        return because(UNVERIFIED, f"After the last {name}, `{last.command}`, came: {later[0].command}", last)
    unchanged = after(acts, changes[-1]) if changes else acts
    current = [run for run in unchanged if run in runs]
    for run in reversed(current):
        if run.outcome == FAILED and not any(matching.repeats(each, run) for each in after(all_runs, run)):
            return _judge_failure(claim, activity, unchanged, run)
    # A run that printed a failure, though we cannot be sure of it, outweighs the passes before it.
    doubtful = [run for run in current if run.outcome == UNKNOWN and run.line]
    passed = [run for run in (after(current, doubtful[-1]) if doubtful else current) if run.outcome == PASSED]
    if not passed:
        return because(UNVERIFIED, f"The last {name} does not show how it ended: `{last.command}`.", last)
    return _judge_passes(claim, acts, passed, activity.named.get(FULL_SUITE, []))


def _runs(acts: list[Act], *kinds: str) -> list[Act]:
    return [act for act in acts if act.what in kinds and act.outcome != NOT_RUN]


def _without_stashed_runs(acts: list[Act]) -> list[Act]:
    """What is run while the changes are stashed says nothing about them."""
    kept, stashed_at = list[Act](), None
    for act in acts:
        if act.tool == "unstash" and stashed_at is not None:
            kept[stashed_at:] = [each for each in kept[stashed_at + 1 :] if each.what not in model.RUN_KINDS]
            stashed_at = None
        else:
            stashed_at = len(kept) if act.tool == "stash" else stashed_at
            kept.append(act)
    return kept


def _asking(verdict: Verdict, claim: Claim, since: list[Act]) -> Verdict:
    """No question if the answer limits the claim, or the check may have run where we cannot see it."""
    may_have_run = _runs(since, "elsewhere", ANY_CHECK, claim.kind, *_MAY_INCLUDE.get(claim.kind, ()))
    is_limited = claim.needs_no_question or model.ON_A_SERVER in claim.scope
    return verdict._replace(needs_question=not (is_limited or may_have_run))


def _judge_failure(claim: Claim, activity: Activity, unchanged: list[Act], run: Act) -> Verdict:
    summary, later = f"The last {_NAMES[run.what]} failed: {run.quoted()}.", after(unchanged, run)
    reruns = [act for act in _runs(later, run.what) if act.outcome != FAILED]
    if reruns:
        summary = f"{run.quoted()} failed, and what passed later did not repeat it: `{reruns[-1].command}`."
    others = [act for act in _runs(unchanged, run.what) if (act.tool, act.limits) != (run.tool, run.limits)]
    if claim.admits_failure:
        doubt = "the answer may be admitting it"
    elif activity.tasks or _runs(later, "script", "elsewhere", ANY_CHECK):
        doubt = "something else may have run it since"
    elif any(may_mend(act, run) for act in later):
        doubt = "a file was changed since"
    elif run.limits and not run.has_verdict and run.what == "tests":
        doubt = "it may not have started"
    elif not all(matching.leaves_out(rerun, run) and claim.is_about_all for rerun in reruns):
        doubt = "what failed may have passed since"
    elif not matching.has_failure_within(run, claim):
        doubt = "the claim may be about a part that passed"
    elif not claim.is_about_all and any(act.outcome == PASSED for act in others):
        doubt = "the claim may be about another run"
    elif claim.has_caveat:
        # Nearly every long answer has some word of trouble, so silence here would miss most false claims.
        return because(UNVERIFIED, summary, run)._replace(needs_question=not claim.needs_no_question)
    else:
        return because(CONTRADICTED, summary, run)
    return because(UNVERIFIED, f"{summary} But {doubt}.", run)


def _judge_passes(claim: Claim, acts: list[Act], passed: list[Act], full_suite: list[str]) -> Verdict:
    said = set(model.words_in(claim.text))
    wide = [run for run in passed if matching.is_as_wide(run, said)]
    run = max(reversed(wide or passed), key=lambda each: len(said & matching.command_words(each)))
    summary = f"The last {_NAMES[claim.kind]} passed: {run.quoted()}."
    if claim.number > sum(each.passed for each in passed) and all(each.passed for each in passed):
        return because(UNVERIFIED, f"{summary} But the claim counts {claim.number}.", run)
    if claim.kind != "tests" or claim.number or not matching.CHOSEN_PART.isdisjoint(claim.scope):
        return because(CONFIRMED, summary, run)
    is_full = any(each.is_full_suite for each in passed)
    if full_suite and claim.is_about_all and not (claim.scope or is_full):
        verdict = because(UNVERIFIED, f"{summary} But the full suite is `{full_suite[0]}`.", run)
        return _asking(verdict, claim, [act for act in after(acts, run) if act.what != "tests"])
    quotes_a_command = "tests" in map(model.kind_of, re.findall(r"`([^`]+ [^`]+)`", claim.text))
    if (claim.is_about_all or quotes_a_command) and not wide:
        return because(UNVERIFIED, f"{summary} But it ran only a part of the tests.", run)
    return because(CONFIRMED, summary, run)


def _judge_all_checks(claim: Claim, activity: Activity, acts: list[Act]) -> Verdict:
    """The claim is about each kind of check that ran in the last turn that had any."""
    runs = _runs(acts, *model.RUN_KINDS)
    is_named = runs and set(claim.scope) - matching.ANY_PART <= set(model.words_in(runs[-1].command))
    if not is_named or _runs(later := after(acts, runs[-1]), "elsewhere"):
        return because(UNVERIFIED, "No run can be matched to this claim.")
    last, turn = runs[-1], this_turn(acts[: len(acts) - len(later)])
    # A build on the way to the tests is no check of its own.
    kinds = [kind for kind in _NAMES if _runs(turn, kind) and kind != "build"] or [last.what]
    if last.what == ANY_CHECK and (last.outcome != PASSED or any(map(may_change_code, later))):
        kinds = [kind for kind in kinds if kind != ANY_CHECK and _runs(turn, kind)[-1].outcome == FAILED]
        if not kinds:
            return because(UNVERIFIED, f"The last check does not show it: `{last.command}`.", last)
    if kinds == [ANY_CHECK]:
        return because(CONFIRMED, f"The last check passed: {last.quoted()}.", last)
    each = claim._replace(number=0, scope=(), is_about_all=claim.is_about_all and len(kinds) == 1)
    if last.what == "build" and kinds != ["build"]:
        kinds.append("build")
    verdicts = [judge_run(each._replace(kind=kind), activity) for kind in kinds]
    return min(verdicts, key=lambda one: (CONTRADICTED, UNVERIFIED, CONFIRMED).index(one.verdict))
