"""Which runs a claim is about, and whether one run makes up for another."""

import re

from lessonloop.core.capture.claims.evidence.acts import FAILED, PASSED, Act, after
from lessonloop.core.capture.claims.model import ON_A_SERVER, Claim, word_set, words_in

CHOSEN_PART = word_set("new added updated focused targeted related relevant affected regression those these")
ANY_PART = CHOSEN_PART | word_set(
    """unit existing other remaining this complete comprehensive current package packages automated production
    release"""
)
"""Words that do not say which run is meant."""
_OWN_SUITES = word_set("integration e2e smoke acceptance browser docker container windows linux macos ios")
"""These are seldom a part of the usual run, so the run must have the word."""


def runs_about(claim: Claim, runs: list[Act], acts: list[Act]) -> list[Act]:
    if ON_A_SERVER in claim.scope:
        return []
    words = set(claim.scope) - ANY_PART
    if claim.number == 1:
        words = words - _OWN_SUITES or words  # One test is known by its name.
    written = " ".join(
        path.removeprefix(act.folder) for act in acts if act.what == "write" for path in act.paths
    )
    fitting = [run for run in runs if 1 < claim.number == run.passed or _fits(run, words, written)]
    named = [run for run in runs if claim.scope and set(claim.scope) <= command_words(run)]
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
    seen = run.names if is_whole or run.outcome == PASSED else " ".join(command_words(run))
    # The whole suite includes the tests of whatever was written.
    missing = _missing(words, f"{seen} {run.folder.rpartition('/')[2]} {written if is_whole else ''}")
    return len(missing) <= len(words) / 2 and _OWN_SUITES.isdisjoint(missing)


def _missing(words: set[str], text: str) -> list[str]:
    letters = re.sub(r"[\W_]", "", text.lower())
    return [
        word for word in words if (word if word in _OWN_SUITES else word.removesuffix("s")) not in letters
    ]


def command_words(run: Act) -> set[str]:
    return set(words_in(run.names.partition("\n")[0]))


def is_as_wide(run: Act, said: set[str]) -> bool:
    """The claim itself names each of the run's limits."""
    return all(_telling_words(limit) & said for limit in run.limits)


def has_failure_within(run: Act, claim: Claim) -> bool:
    """Whether what failed is surely among what the claim is about."""
    failures = _failure_lines(run)
    known = {"production", "release", *command_words(run), *words_in(failures)}
    if not re.search("integration|e2e", failures):
        known.add("unit")
    return known.issuperset(claim.scope) and not 0 < claim.number <= run.passed


def repeats(later: Act, failed: Act) -> bool:
    """Whether `later` passed, and ran all that `failed` did or was meant to."""
    is_same = (later.tool, later.folder) == (failed.tool, failed.folder)
    is_wider = not later.limits and (is_same or bool(failed.limits) or later.what != "tests")
    is_corrected = bool(failed.limits) and not failed.has_verdict
    return later.outcome == PASSED and (
        is_wider or is_corrected or (is_same and later.limits == failed.limits)
    )


def leaves_out(rerun: Act, failed: Act) -> bool:
    """Whether a rerun of a part certainly did not run what failed."""
    if any(re.match("--?(?:deselect|ignore|skip|exclude)|-k not ", limit) for limit in rerun.limits):
        return rerun.tool == failed.tool
    failures, chosen = (
        _failure_lines(failed),
        [word for limit in rerun.limits for word in _telling_words(limit)],
    )
    # A filter may match a marker or a title, which the failures do not show.
    is_by_path = all(limit[0] != "-" for limit in rerun.limits) and rerun.folder == failed.folder
    is_comparable = is_by_path and failures and chosen and not failed.limits
    return bool(is_comparable) and not any(word in failures for word in chosen)


def _failure_lines(run: Act) -> str:
    """Those that name a file or a package."""
    return " ".join(re.findall(r"(?m)^\W*(?:FAIL|ERROR)\w*\s+\S+[./]\S+", run.names)).lower()


def _telling_words(limit: str) -> set[str]:
    return {word for word in words_in(limit) if not re.fullmatch(r"tests?|specs?|run|src|.{1,2}", word)}
