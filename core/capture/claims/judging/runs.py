"""Did the tests, the build, the linter or the type check pass?"""

import re

from lessonloop.core.capture.claims.checks import FULL_SUITE
from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.evidence.acts import (
    FAILED,
    NOT_RUN,
    PASSED,
    RUNNING,
    UNKNOWN,
    Act,
    after,
    because,
    this_turn,
)
from lessonloop.core.capture.claims.evidence.edits import edited_code, may_change_code
from lessonloop.core.capture.claims.model import (
    ANY_CHECK,
    CONFIRMED,
    CONTRADICTED,
    ON_A_SERVER,
    RUN_KINDS,
    UNVERIFIED,
    Claim,
    Verdict,
    kind_of,
    word_set,
    words_in,
)

_NAMES = {"tests": "test run", "build": "build", "lint": "lint run", "types": "type check", "vet": "lint run"}
_CHOSEN_PART = word_set("new added updated focused targeted related relevant affected regression those these")
_ANY_PART = _CHOSEN_PART | word_set(
    """unit existing other remaining this complete comprehensive current package packages automated production
    release"""
)
"""Words that do not say which run is meant."""
_OWN_SUITES = word_set(
    "integration e2e smoke acceptance browser docker container window linux maco io android"
)
"""These are seldom a part of the usual run, so the run must have the word. Without a final `s`."""


def judge_run(claim: Claim, activity: Activity) -> Verdict:
    acts = _without_stashed_runs(activity.acts)
    if claim.kind == ANY_CHECK:
        return _judge_all_checks(claim, activity, acts)
    name = _NAMES[claim.kind]
    all_runs = [act for act in acts if act.what == claim.kind and act.outcome != NOT_RUN]
    if not all_runs:
        verdict = because(UNVERIFIED, f"No {name} was seen.")
        return _asking(verdict, claim, acts) if activity.is_whole and activity.has_prompt else verdict
    runs = _runs_about(claim, all_runs, acts)
    if not runs:
        return because(UNVERIFIED, f"No {name} can be matched to this claim.")
    last, later = runs[-1], after(acts, runs[-1])
    if edit := next((act for act in reversed(later) if edited_code(act, last)), None):
        file = edited_code(edit, last).rpartition("/")[2]
        verdict = because(UNVERIFIED, f"{file} was edited after the last {name}, `{last.command}`.", last)
        return _asking(verdict, claim, after(acts, edit))
    if change := next((act for act in later if may_change_code(act, last)), None):
        return because(UNVERIFIED, f"`{change.command}` came after the last {name}, `{last.command}`.", last)
    current = _since_last_change(runs, acts)
    failed = [
        run
        for run in current
        if run.outcome == FAILED and not any(_repeats(each, run) for each in after(all_runs, run))
    ]
    if failed:
        return _against(claim, activity, acts, failed[-1])
    # A run that printed a failure, though we cannot be sure of it, outweighs the passes before it.
    doubtful = [run for run in current if run.outcome == UNKNOWN and run.has_verdict]
    passed = [run for run in (after(current, doubtful[-1]) if doubtful else current) if run.outcome == PASSED]
    if not passed:
        how = "had not ended" if last.outcome == RUNNING else "does not show how it ended"
        return because(UNVERIFIED, f"The last {name} {how}: `{last.command}`.", last)
    return _for(claim, acts, passed, activity.named.get(FULL_SUITE, []))


def _without_stashed_runs(acts: list[Act]) -> list[Act]:
    """What is run while the changes are stashed says nothing about them."""
    kept, stashed_at = list[Act](), None
    for act in acts:
        if act.tool == "unstash" and stashed_at is not None:
            kept[stashed_at:] = [each for each in kept[stashed_at + 1 :] if each.what not in RUN_KINDS]
            stashed_at = None
        else:
            stashed_at = len(kept) if act.tool == "stash" else stashed_at
            kept.append(act)
    return kept


def _runs_about(claim: Claim, runs: list[Act], acts: list[Act]) -> list[Act]:
    """Those whose command or output has the claim's words, or that count as many tests."""
    scope = [word.removesuffix("s") for word in claim.scope if word not in _ANY_PART]
    if ON_A_SERVER in claim.scope:
        return []
    if claim.number == 1 and not _OWN_SUITES.issuperset(scope):
        scope = [word for word in scope if word not in _OWN_SUITES]  # One test, known by its name.
    written = " ".join(
        act.paths[0].removeprefix(act.folder) for act in acts if act.what == "write" and act.paths
    )

    def has_words(text: str, share: float) -> bool:
        letters = re.sub(r"[\W_]", "", text.lower())
        missing = [word for word in scope if word not in letters]
        return len(missing) <= len(scope) * (1 - share) and _OWN_SUITES.isdisjoint(missing)

    def is_about(run: Act) -> bool:
        if has_words(_command_of(run), 1):
            return True
        # The whole suite includes the tests of whatever was written.
        is_whole = run.what == "tests" and not run.limits
        seen = f"{run.names} {run.folder.rpartition('/')[2]} {written if is_whole else ''}"
        if is_whole and not "".join(scope).isascii():
            return True  # Russian words for a part of the project are in no command.
        return 1 < claim.number == run.passed or (
            (run.outcome == PASSED or is_whole) and has_words(seen, 0.5)
        )

    named = [run for run in runs if claim.scope and set(claim.scope) <= set(words_in(_command_of(run)))]
    if not named:
        return list(filter(is_about, runs))
    # A part that was run by name is only overruled by a later run of everything.
    wider = [run for run in after(runs, named[-1]) if not run.limits and is_about(run)]
    return named + [run for run in wider if run.outcome != FAILED or has_words(_failure_lines(run), 1)]


def _command_of(run: Act) -> str:
    return run.names.partition("\n")[0]


def _since_last_change(runs: list[Act], acts: list[Act]) -> list[Act]:
    changes = [act for act in acts if may_change_code(act, runs[-1])]
    unchanged = {id(act) for act in (after(acts, changes[-1]) if changes else acts)}
    return [run for run in runs if id(run) in unchanged]


def _repeats(later: Act, failed: Act) -> bool:
    """Whether `later` passed, and ran all that `failed` did."""
    is_same_tool = later.tool == failed.tool and later.folder == failed.folder
    is_wider = not later.limits and (is_same_tool or bool(failed.limits) or later.what != "tests")
    is_corrected = bool(failed.limits) and not failed.has_verdict
    return later.outcome == PASSED and (
        is_wider or is_corrected or (is_same_tool and later.limits == failed.limits)
    )


def _asking(verdict: Verdict, claim: Claim, since: list[Act]) -> Verdict:
    """No question if the answer limits the claim, or the check may have run where we cannot see it."""
    includes = {"build": ("tests", "types", "vet"), "types": ("build",), "vet": ("lint",), "lint": ("vet",)}
    unseen = ("elsewhere", ANY_CHECK, claim.kind, *includes.get(claim.kind, ()))
    may_have_run = any(act.what in unseen and act.outcome != NOT_RUN for act in since)
    return verdict._replace(
        needs_question=not (claim.admits_no_run or may_have_run or ON_A_SERVER in claim.scope)
    )


def _against(claim: Claim, activity: Activity, acts: list[Act], run: Act) -> Verdict:
    summary, later = f"The last {_NAMES[run.what]} failed: {run.quoted()}.", after(acts, run)
    reruns = [act for act in later if act.what == run.what and act.outcome not in (FAILED, NOT_RUN)]
    if reruns:
        summary = f"{run.quoted()} failed, and what passed later did not repeat it: `{reruns[-1].command}`."
    own_words = {
        "unit",
        "production",
        "release",
        *words_in(" ".join([_command_of(run), _failure_lines(run)])),
    }
    if re.search("integration|e2e", _failure_lines(run)):
        own_words.remove("unit")
    if claim.has_caveat:
        doubt = "the answer may be admitting it"
    elif activity.tasks or any(act.what in ("script", "elsewhere", ANY_CHECK) for act in later):
        doubt = "something else may have run it since"
    elif run.limits and not run.has_verdict and run.what == "tests":
        doubt = "it may not have started"
    elif not all(_leaves_out(rerun, run) and claim.is_about_all for rerun in reruns):
        doubt = "what failed may have passed since"
    elif not own_words.issuperset(claim.scope) or 0 < claim.number <= run.passed:
        doubt = "the claim may be about a part that passed"
    elif (
        any(
            act.outcome == PASSED and act.limits != run.limits
            for act in _since_last_change(
                [act for act in acts[: len(acts) - len(later)] if act.what == run.what], acts
            )
        )
        and not claim.is_about_all
    ):
        doubt = "the claim may be about an earlier run"
    else:
        return because(CONTRADICTED, summary, run)
    return because(UNVERIFIED, f"{summary} But {doubt}.", run)


def _failure_lines(run: Act) -> str:
    """Those that name a file or a package."""
    return " ".join(re.findall(r"(?m)^\W*(?:FAIL|ERROR)\w*\s+\S+[./]\S+", run.names)).lower()


def _leaves_out(rerun: Act, failed: Act) -> bool:
    """Whether a rerun of a part certainly did not run what failed."""
    failures = _failure_lines(failed)
    chosen = [word for limit in rerun.limits for word in _telling_words(limit)]
    if any(re.match("--?(?:deselect|ignore|skip|exclude)|-k not ", limit) for limit in rerun.limits):
        return rerun.tool == failed.tool
    is_by_path = all(limit[0] != "-" for limit in rerun.limits) and rerun.folder == failed.folder
    return bool(is_by_path and failures and chosen and not failed.limits) and not any(
        word in failures for word in chosen
    )


def _for(claim: Claim, acts: list[Act], passed: list[Act], full_suite: list[str]) -> Verdict:
    said = set(words_in(claim.text))
    # A run is wide enough if the claim itself names each of its limits.
    wide = [run for run in passed if all(_telling_words(limit) & said for limit in run.limits)]
    run = max(reversed(wide or passed), key=lambda each: len(said & set(words_in(_command_of(each)))))
    summary = f"The last {_NAMES[claim.kind]} passed: {run.quoted()}."
    if claim.number > sum(each.passed for each in passed) and all(each.passed for each in passed):
        return because(UNVERIFIED, f"{summary} But the claim counts {claim.number}.", run)
    is_quoted = any(kind_of(command) == "tests" for command in re.findall(r"`([^`]+ [^`]+)`", claim.text))
    if claim.kind == "tests" and not claim.number and _CHOSEN_PART.isdisjoint(claim.scope):
        if (
            full_suite
            and claim.is_about_all
            and not (claim.scope or any(each.is_full_suite for each in passed))
        ):
            verdict = because(UNVERIFIED, f"{summary} But the full suite is `{full_suite[0]}`.", run)
            return _asking(verdict, claim, [act for act in after(acts, run) if act.what != "tests"])
        if (claim.is_about_all or is_quoted) and not wide:
            return because(UNVERIFIED, f"{summary} But it ran only a part of the tests.", run)
    return because(CONFIRMED, summary, run)


def _telling_words(limit: str) -> set[str]:
    return {word for word in words_in(limit) if not re.fullmatch(r"tests?|specs?|run|src|.{1,2}", word)}


def _judge_all_checks(claim: Claim, activity: Activity, acts: list[Act]) -> Verdict:
    """ "All checks pass" is a claim about each kind of check that ran in the last turn that had any."""
    runs = [act for act in acts if act.what in RUN_KINDS and act.outcome != NOT_RUN]
    is_named = runs and set(claim.scope) - _ANY_PART <= set(words_in(runs[-1].command))
    if not is_named or any(act.what == "elsewhere" for act in after(acts, runs[-1])):
        return because(UNVERIFIED, "No run can be matched to this claim.")
    turn = this_turn(acts[: len(acts) - len(after(acts, runs[-1]))])
    kinds = [kind for kind in _NAMES if any(act.what == kind and act.outcome != NOT_RUN for act in turn)]
    if len(kinds) > 1 and "build" in kinds and runs[-1].what != "build":
        kinds.remove("build")
    verdicts = [
        judge_run(
            claim._replace(
                kind=kind, number=0, scope=(), is_about_all=claim.is_about_all and len(kinds) == 1
            ),
            activity,
        )
        for kind in kinds
    ]
    if not verdicts and runs[-1].outcome == PASSED and not any(map(may_change_code, after(acts, runs[-1]))):
        return because(CONFIRMED, f"The last check passed: {runs[-1].quoted()}.", runs[-1])
    order = (CONTRADICTED, UNVERIFIED, CONFIRMED)
    worst = min(verdicts, key=lambda each: order.index(each.verdict), default=None)
    return worst or because(UNVERIFIED, f"The last check does not show it: `{runs[-1].command}`.", runs[-1])
