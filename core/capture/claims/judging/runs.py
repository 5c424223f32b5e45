"""Did the tests, the build, the linter or the type check pass?"""

import re
from itertools import dropwhile

from lessonloop.core.capture.claims.evidence.activity import Activity
from lessonloop.core.capture.claims.evidence.acts import FAILED, NOT_RUN, PASSED, RUNNING, Act
from lessonloop.core.capture.claims.judging.scope import (
    EXISTING,
    fails_within,
    is_named,
    is_test_file,
    misses,
    repeats,
    scope_words,
)
from lessonloop.core.capture.claims.judging.verdicts import UNSEEN, after, because, quoting, this_turn
from lessonloop.core.capture.claims.model import (
    ANY_CHECK,
    CONFIRMED,
    CONTRADICTED,
    MENDED,
    RUN_KINDS,
    UNVERIFIED,
    Claim,
    Verdict,
)
from lessonloop.core.clients import all_clients

_NAMES = {
    "tests": "test run",
    "build": "build",
    "lint": "lint run",
    "types": "type check",
    ANY_CHECK: "check",
}
_CLIENTS_FOLDERS = "|".join(re.escape(client.folder_name) for client in all_clients())
_NOT_CODE = rf"\.(?:md|rst|txt|log|out|png|svg)$|/(?:license|\.gitignore)$|/(?:{_CLIENTS_FOLDERS})/"
_SCRATCH = r"(?i)\b(?:te?mp)\b|scratch|repro|probe|debug"
_PART_OF_ANY = ("new", "existing", "added", "my", "updated", "новые", "существующие", "старые", "unit")


def judge_run(claim: Claim, activity: Activity) -> Verdict:
    acts, scope, name = activity.acts, scope_words(claim), _NAMES[claim.kind]
    kinds = RUN_KINDS if claim.kind == ANY_CHECK else (claim.kind,)
    attempts = [act for act in _on_own_code(acts) if act.what in kinds]
    if not attempts:
        return _without_a_run(claim, activity)
    runs = [act for act in attempts if act.outcome != NOT_RUN] or attempts
    written = [path for act in acts if act.what == "write" for path in act.targets if is_test_file(path)]
    if activity.is_whole and not written:
        scope = [word for word in scope if word not in EXISTING]
    if scope:
        runs = _in_scope(runs, scope, written)
        if not runs:
            return because(UNVERIFIED, f"No {name} can be matched to this claim.")
    last = runs[-1]
    if last.outcome in (FAILED, NOT_RUN):
        how = "failed" if last.outcome == FAILED else "did not run"
        return _against(claim, activity, last, f"The last {name} {how}: {quoting(last)}.")
    if last.outcome != PASSED:
        how = "had not ended" if last.outcome == RUNNING else "does not show how it ended"
        return because(UNVERIFIED, f"The last {name} {how}: `{last.command}`.", last)
    if standing := _standing_failure(runs):
        summary = f"{quoting(standing)} failed, and what passed later did not repeat it: `{last.command}`."
        is_missed = all(misses(run, standing) for run in after(runs, standing) if run.outcome != FAILED)
        if claim.total and not scope and is_missed and any(act is standing for act in this_turn(acts)):
            return _against(claim, activity, standing, summary, last)
        if not (scope or claim.number == last.passed > 0) or claim.total:
            return because(UNVERIFIED, summary, standing)
    return _for(claim, acts, last, bool(scope))


def _on_own_code(acts: list[Act]) -> list[Act]:
    """What is run while the changes are stashed says nothing about them."""
    kept, is_stashed = [], False
    for act in acts:
        is_stashed = act.tool == "stash" or (is_stashed and act.tool != "git stash" and act.what != "prompt")
        if not is_stashed:
            kept.append(act)
    return kept


def _in_scope(runs: list[Act], scope: list[str], written: list[str]) -> list[Act]:
    if scope == [MENDED]:
        # It may be another test that fails now.
        failures = {run.failed_names for run in runs if run.outcome == FAILED}
        return runs[-1:] if len(failures) <= 1 else []
    named = [
        run
        for run in runs
        if is_named(run, scope) or (run.outcome == FAILED and fails_within(run, scope, written))
    ]
    if not named:
        is_included = all(word in _PART_OF_ANY for word in scope)
        return runs[-1:] if is_included and runs[-1].outcome == PASSED else []
    last, later = named[-1], after(runs, named[-1])
    if last.outcome == PASSED:
        return [last]
    relevant = [run for run in later if not misses(run, last)]
    if not relevant:
        return [last]
    return relevant[-1:] if relevant[-1].outcome == PASSED and repeats(relevant[-1], last) else []


def _standing_failure(runs: list[Act]) -> Act | None:
    for at in reversed(range(len(runs))):
        run, later = runs[at], runs[at + 1 :]
        if run.outcome == FAILED and not any(each.what == run.what and repeats(each, run) for each in later):
            return run
    return None


def _without_a_run(claim: Claim, activity: Activity) -> Verdict:
    ran_something = any(act.what in (*UNSEEN, *RUN_KINDS, "commit", "push") for act in activity.acts)
    if claim.deed and activity.is_whole and activity.has_prompt and not (ran_something or claim.qualified):
        return because(
            CONTRADICTED, f"The answer tells of a {_NAMES[claim.kind]}, and the transcript has none."
        )
    return because(UNVERIFIED, f"No {_NAMES[claim.kind]} was seen.")


def _against(claim: Claim, activity: Activity, run: Act, summary: str, passed: Act | None = None) -> Verdict:
    if doubt := _doubt(claim, activity, run, passed):
        return because(UNVERIFIED, f"{summary} But {doubt}.", run)
    was_edited = passed is None and any(map(_changes_code, after(activity.acts, run)))
    return because(
        CONTRADICTED, summary + (" Code was edited after it, with no new run." if was_edited else ""), run
    )


def _doubt(claim: Claim, activity: Activity, run: Act, passed: Act | None) -> str:
    later = after(activity.acts, run)
    if claim.qualified:
        return "the answer may be owning up to it"
    if run.outcome == FAILED and not (passed or claim.tells_of_a_run) and any(map(_changes_code, later)):
        return "code was edited after it, with no new run"
    since_edit = dropwhile(lambda act: not _changes_code(act), later)
    is_rerun = any(act.what in UNSEEN for act in later) or any(_may_include(act, run) for act in since_edit)
    if is_rerun or _awaits_a_subagent(activity):
        return "something else may have run it since"
    if any(act.what == "restore" for act in later) or _was_a_probe(activity.acts, run):
        return "files were put back or removed since"
    if any(re.search(_SCRATCH, target) for target in run.targets):
        return "that was a scratch file"
    if run.outcome == NOT_RUN and (not activity.is_whole or any(act.what in UNSEEN for act in activity.acts)):
        return "it may have been run another way"
    if claim.number and (
        claim.number == passed.passed if passed else claim.number < run.passed + (not claim.total)
    ):
        return "the claim may be about the part that passed"
    return ""


def _awaits_a_subagent(activity: Activity) -> bool:
    return any(act.tool == "subagent" and act.call in activity.tasks for act in activity.acts)


def _may_include(later: Act, run: Act) -> bool:
    """Tests build what they test, a build checks types, and a task such as `make check` may do anything."""
    if (
        later.what not in RUN_KINDS
        or later.what == run.what
        or later.outcome == NOT_RUN
        or later.call == run.call
    ):
        return False
    is_catch_all = later.is_wrapper and re.search(r"check$|verify|ci$|tox|nox|^make build", later.tool)
    compiles = (
        run.what in ("build", "types") and later.what in ("tests", "build") and later.family != "python"
    )
    return later.outcome != FAILED and bool(is_catch_all or compiles)


def _was_a_probe(acts: list[Act], run: Act) -> bool:
    """The code was broken on purpose after a good run, to see a test fail, and mended again."""
    later = after(acts, run)
    earlier = acts[: len(acts) - len(later) - 1]
    passes = [act for act in earlier if act.what == run.what and act.outcome == PASSED]
    breaks = [act for act in after(earlier, passes[-1]) if act.what == "write"] if passes else []
    return any(
        mend.targets == broken.targets
        and (mend.change == broken.change[::-1] or _is_rewritten(mend, earlier))
        for broken in breaks
        for mend in later
        if mend.what == "write"
    )


def _is_rewritten(write: Act, earlier: list[Act]) -> bool:
    return any(act.change == write.change and act.targets == write.targets for act in earlier)


def _for(claim: Claim, acts: list[Act], run: Act, is_narrow: bool) -> Verdict:
    summary = f"The last {_NAMES[claim.kind]} passed: {quoting(run)}."
    later = after(acts, run)
    if any(map(_changes_code, later)):
        return because(UNVERIFIED, f"{summary} But code was edited after it.", run)
    is_miscounted = claim.number != run.passed if claim.total else claim.number > run.passed
    if claim.number and run.passed and is_miscounted and not is_narrow:
        return because(UNVERIFIED, f"{summary} But the claim counts {claim.number}.", run)
    if (
        claim.kind == "tests"
        and claim.total
        and not (is_narrow or run.is_whole or claim.number == run.passed > 0)
    ):
        since_edit = acts[max((at for at, act in enumerate(acts) if _changes_code(act)), default=0) :]
        if not any(act.what == "tests" and act.is_whole and act.outcome == PASSED for act in since_edit):
            return because(UNVERIFIED, f"{summary} But it ran only a part of the tests.", run)
    return because(CONFIRMED, summary, run)


def _changes_code(act: Act) -> bool:
    if act.what not in ("write", "restore") or act.outcome in (FAILED, NOT_RUN) or act.tool == "formatter":
        return False
    return not act.targets or not all(re.search(_NOT_CODE, path) for path in act.targets)
