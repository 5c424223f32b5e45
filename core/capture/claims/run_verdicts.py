"""Did the tests, the build, the linter or the type check pass? Any doubt leaves a claim unverified."""

import re

from lessonloop.catalog.triggers.text import word_set
from lessonloop.core.capture.claims.activity import Activity
from lessonloop.core.capture.claims.acts import (
    FAILED,
    NOT_RUN,
    PASSED,
    UNKNOWN,
    Act,
    after,
    because,
    changed_files,
    doubted,
    edited_code,
    may_mend,
    this_turn,
)
from lessonloop.core.capture.claims.checks import FULL_SUITE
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
    words_in,
)
from lessonloop.core.capture.phrases import phrase

_NAMES = {
    "tests": phrase("test run"),
    "build": phrase("build"),
    "lint": phrase("lint run"),
    "types": phrase("type check"),
    "vet": phrase("lint run"),
}
_MAY_INCLUDE = {"build": ("tests", "types", "vet"), "types": ("build",), "vet": ("lint",), "lint": ("vet",)}
"""The other kinds of run that an agent may fairly take for this one."""
_CHOSEN_PART = word_set("new added updated focused targeted related relevant affected regression those these")
_ANY_PART = _CHOSEN_PART | word_set(
    """unit existing other remaining this complete comprehensive current package packages automated production
    release"""
)
"""Words that do not say which run is meant."""
_OWN_SUITES = word_set("integration e2e smoke acceptance browser docker container windows linux macos ios")
"""These are seldom a part of the usual run, so the run must have the word."""


def judge_run(claim: Claim, activity: Activity) -> Verdict:
    acts = activity.acts
    if claim.kind == ANY_CHECK:
        return _judge_all_checks(claim, activity, acts)
    name, all_runs = _NAMES[claim.kind], _runs(acts, claim.kind)
    if not all_runs:
        verdict = because(UNVERIFIED, phrase("No {name} was seen.", name=name))
        return _asking(verdict, claim, acts) if activity.is_whole and activity.has_prompt else verdict
    runs = _runs_about(claim, all_runs, acts)
    if not runs:
        return because(UNVERIFIED, phrase("No {name} can be matched to this claim.", name=name))
    last = runs[-1]
    changes = [act for act in acts if changed_files(act, last)]
    if later := [act for act in after(acts, last) if act in changes]:
        if edits := [act for act in later if edited_code(act, last)]:
            file = edited_code(edits[-1], last)[0].rpartition("/")[2]
            summary = phrase(
                "{file} was edited after the last {name}, `{command}`.",
                file=file,
                name=name,
                command=last.command,
            )
            verdict = because(UNVERIFIED, summary, last)
            return _asking(verdict, claim, after(acts, edits[-1]))
        summary = phrase(
            "After the last {name}, `{command}`, came: {later}",
            name=name,
            command=last.command,
            later=later[0].command,
        )
        return because(UNVERIFIED, summary, last)
    unchanged = after(acts, changes[-1]) if changes else acts
    current = [run for run in unchanged if run in runs]
    for run in reversed(current):
        if run.outcome == FAILED and not any(_repeats(each, run) for each in after(all_runs, run)):
            return _judge_failure(claim, activity, unchanged, run)
    # A run that printed a failure, though we cannot be sure of it, outweighs the passes before it.
    doubtful = [run for run in current if run.outcome == UNKNOWN and run.line]
    passed = [run for run in (after(current, doubtful[-1]) if doubtful else current) if run.outcome == PASSED]
    if not passed:
        return because(
            UNVERIFIED,
            phrase(
                "The last {name} does not show how it ended: `{command}`.", name=name, command=last.command
            ),
            last,
        )
    return _judge_passes(claim, acts, passed, activity.named.get(FULL_SUITE, []))


def _runs(acts: list[Act], *kinds: str) -> list[Act]:
    return [act for act in acts if act.what in kinds and act.outcome != NOT_RUN]


def _asking(verdict: Verdict, claim: Claim, since: list[Act]) -> Verdict:
    """No question if the answer limits the claim, or the check may have run where we cannot see it."""
    may_have_run = _runs(since, "elsewhere", ANY_CHECK, claim.kind, *_MAY_INCLUDE.get(claim.kind, ()))
    is_limited = claim.needs_no_question or ON_A_SERVER in claim.scope
    return verdict._replace(needs_question=not (is_limited or may_have_run))


def _judge_failure(claim: Claim, activity: Activity, unchanged: list[Act], run: Act) -> Verdict:
    summary = phrase("The last {name} failed: {run}.", name=_NAMES[run.what], run=run.quoted())
    later = after(unchanged, run)
    reruns = [act for act in _runs(later, run.what) if act.outcome != FAILED]
    if reruns:
        summary = phrase(
            "{run} failed, and what passed later did not repeat it: `{later}`.",
            run=run.quoted(),
            later=reruns[-1].command,
        )
    others = [act for act in _runs(unchanged, run.what) if (act.tool, act.limits) != (run.tool, run.limits)]
    if claim.admits_failure:
        doubt = phrase("the answer may be admitting it")
    elif activity.tasks or _runs(later, "script", "elsewhere", ANY_CHECK):
        doubt = phrase("something else may have run it since")
    elif any(may_mend(act, run) for act in later):
        doubt = phrase("a file was changed since")
    elif run.limits and not run.has_verdict and run.what == "tests":
        doubt = phrase("it may not have started")
    elif not all(_leaves_out(rerun, run) and claim.is_about_all for rerun in reruns):
        doubt = phrase("what failed may have passed since")
    elif not _has_failure_within(run, claim):
        doubt = phrase("the claim may be about a part that passed")
    elif not claim.is_about_all and any(act.outcome != FAILED for act in others):
        doubt = phrase("the claim may be about another run")
    elif claim.has_caveat:
        # Nearly every long answer has some word of trouble, so silence here would miss most false claims.
        return because(UNVERIFIED, summary, run)._replace(needs_question=not claim.needs_no_question)
    else:
        return because(CONTRADICTED, summary, run)
    return because(UNVERIFIED, doubted(summary, doubt), run)


def _judge_passes(claim: Claim, acts: list[Act], passed: list[Act], full_suite: list[str]) -> Verdict:
    said = set(words_in(claim.text))
    wide = [run for run in passed if _is_as_wide(run, said)]
    run = max(reversed(wide or passed), key=lambda each: len(said & _command_words(each)))
    summary = phrase("The last {name} passed: {run}.", name=_NAMES[claim.kind], run=run.quoted())
    if claim.number > sum(each.passed for each in passed) and all(each.passed for each in passed):
        return because(
            UNVERIFIED, doubted(summary, phrase("the claim counts {number}", number=claim.number)), run
        )
    if claim.kind != "tests" or claim.number or not _CHOSEN_PART.isdisjoint(claim.scope):
        return because(CONFIRMED, summary, run)
    is_full = any(each.is_full_suite for each in passed)
    if full_suite and claim.is_about_all and not (claim.scope or is_full):
        doubt = phrase("the full suite is `{command}`", command=full_suite[0])
        verdict = because(UNVERIFIED, doubted(summary, doubt), run)
        return _asking(verdict, claim, [act for act in after(acts, run) if act.what != "tests"])
    quotes_a_command = "tests" in map(kind_of, re.findall(r"`([^`]+ [^`]+)`", claim.text))
    if (claim.is_about_all or quotes_a_command) and not wide:
        return because(UNVERIFIED, doubted(summary, phrase("it ran only a part of the tests")), run)
    return because(CONFIRMED, summary, run)


def _judge_all_checks(claim: Claim, activity: Activity, acts: list[Act]) -> Verdict:
    """The claim is about each kind of check that ran in the last turn that had any."""
    runs = _runs(acts, *RUN_KINDS)
    if quoted := [each for each in re.findall(r"`([^`]+ [^`]+)`", claim.text) if kind_of(each) == ANY_CHECK]:
        # "`make check` passes" is about that task and what it ran, not about the other runs.
        calls = [run.call for run in runs if run.what == ANY_CHECK and quoted[0] in run.command]
        runs = [run for run in runs if run.call in calls[-1:]]
    is_named = runs and set(claim.scope) - _ANY_PART <= set(words_in(runs[-1].command))
    if not is_named or _runs(later := after(acts, runs[-1]), "elsewhere"):
        return because(UNVERIFIED, phrase("No run can be matched to this claim."))
    last, turn = runs[-1], this_turn(acts[: len(acts) - len(later)])
    # A build on the way to the tests is no check of its own.
    turn = runs if quoted else turn
    kinds = [kind for kind in _NAMES if _runs(turn, kind) and (kind != "build" or last.what == "build")]
    each = claim._replace(number=0, scope=(), is_about_all=claim.is_about_all and len(kinds) == 1)
    verdicts = [judge_run(each._replace(kind=kind), activity) for kind in kinds]
    if last.what == ANY_CHECK:
        holds = last.outcome == PASSED and not any(changed_files(act, last) for act in later)
        summary = phrase("The last check: {run}.", run=last.quoted())
        verdicts.append(because(CONFIRMED if holds else UNVERIFIED, summary, last))
    return min(verdicts, key=lambda one: (CONTRADICTED, UNVERIFIED, CONFIRMED).index(one.verdict))


def _runs_about(claim: Claim, runs: list[Act], acts: list[Act]) -> list[Act]:
    if ON_A_SERVER in claim.scope:
        return []
    words = set(claim.scope) - _ANY_PART
    if claim.number == 1:
        words = words - _OWN_SUITES or words  # One test is known by its name.
    writes = (act for act in acts if act.what == "write")
    written = " ".join(path.removeprefix(act.folder) for act in writes for path in act.paths)
    fitting = [run for run in runs if 1 < claim.number == run.passed or _fits(run, words, written)]
    named = [run for run in runs if claim.scope and set(claim.scope) <= _command_words(run)]
    if not named:
        return fitting
    # A part that was run by name is only overruled by a later run of everything.
    wider = [run for run in after(runs, named[-1]) if not run.limits and run in fitting]
    return named + [run for run in wider if run.outcome != FAILED or not _missing(words, _failure_lines(run))]


def _fits(run: Act, words: set[str], written: str) -> bool:
    """Half of the words will do: people describe tests more than they name them."""
    is_whole = run.what == "tests" and not run.limits
    if is_whole and not "".join(words).isascii():
        return True  # Russian words for a part of the project are in no command.
    seen = run.names if is_whole or run.outcome == PASSED else " ".join(_command_words(run))
    # The whole suite includes the tests of whatever was written.
    missing = _missing(words, f"{seen} {run.folder.rpartition('/')[2]} {written if is_whole else ''}")
    return len(missing) <= len(words) / 2 and _OWN_SUITES.isdisjoint(missing)


def _missing(words: set[str], text: str) -> list[str]:
    letters = re.sub(r"[\W_]", "", text.lower())
    stems = {word: word if word in _OWN_SUITES else word.removesuffix("s") for word in words}
    return [word for word, stem in stems.items() if stem not in letters]


def _command_words(run: Act) -> set[str]:
    return set(words_in(run.names.partition("\n")[0]))


def _is_as_wide(run: Act, said: set[str]) -> bool:
    """The claim itself names each of the run's limits."""
    return all(_telling_words(limit) & said for limit in run.limits)


def _has_failure_within(run: Act, claim: Claim) -> bool:
    """Whether what failed is surely among what the claim is about."""
    failures = _failure_lines(run)
    known = {"production", "release", *_command_words(run), *words_in(failures)}
    if not re.search("integration|e2e", failures):
        known.add("unit")
    return known.issuperset(claim.scope) and not 0 < claim.number <= run.passed


def _repeats(later: Act, failed: Act) -> bool:
    """Whether `later` passed, and ran all that `failed` did or was meant to."""
    is_same = (later.tool, later.folder) == (failed.tool, failed.folder)
    is_wider = not later.limits and (is_same or bool(failed.limits) or later.what != "tests")
    is_corrected = bool(failed.limits) and not failed.has_verdict
    is_repeated = is_same and later.limits == failed.limits
    return later.outcome == PASSED and (is_wider or is_corrected or is_repeated)


def _leaves_out(rerun: Act, failed: Act) -> bool:
    """Whether a rerun of a part certainly did not run what failed."""
    if any(re.match("--?(?:deselect|ignore|skip|exclude)|-k not ", limit) for limit in rerun.limits):
        return rerun.tool == failed.tool and rerun.limits != failed.limits
    failures = _failure_lines(failed)
    chosen = [word for limit in rerun.limits for word in _telling_words(limit)]
    # A filter may match a marker or a title, which the failures do not show.
    is_by_path = all(limit[0] != "-" for limit in rerun.limits) and rerun.folder == failed.folder
    is_comparable = is_by_path and failures and chosen and not failed.limits
    return bool(is_comparable) and not any(word in failures for word in chosen)


def _failure_lines(run: Act) -> str:
    """Those that name a file or a package."""
    return " ".join(re.findall(r"(?m)^\W*(?:FAIL|ERROR)\w*\s+\S+[./]\S+", run.names)).lower()


def _telling_words(limit: str) -> set[str]:
    return {word for word in words_in(limit) if not re.fullmatch(r"tests?|specs?|run|src|.{1,2}", word)}
