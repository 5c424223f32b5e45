"""How a step ended, from the exit status of its line and from the output."""

import re
from typing import NamedTuple

from lessonloop.catalog.markdown import shorten
from lessonloop.core.base.secrets import mask
from lessonloop.core.capture.claims.evidence.acts import FAILED, NOT_RUN, PASSED, RUNNING, UNKNOWN, Act
from lessonloop.core.capture.claims.evidence.summaries import summary_of

DENIED, BACKGROUND = -1, -2
_KILLED_OR_MISSING = (124, 126, 127, 130, 137, 143)
_GIT_LINES = {
    "commit": (
        r"\[[^\]\n]+ [0-9a-f]{7,40}\] ",
        r"(?:fatal|error): |Author identity unknown|.*\.{3,}Failed$|husky - .*(?:failed|exited)"
        r"|no changes added"
        r"|nothing added to commit|Aborting commit",
    ),
    "push": (
        r" *\+? ?[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40} +\S+ -> | *\* \[new (?:branch|tag)\]"
        r"|Everything up-to-date",
        r" *! \[(?:remote )?rejected\]|fatal: |error: (?:failed to push|src refspec)",
    ),
}


class Ending(NamedTuple):
    status: int | None
    """The exit status, DENIED or BACKGROUND. None if it is not known."""
    text: str
    is_complete: bool = True
    """The end of the output is there."""


def shown(text: str) -> str:
    return shorten(mask(text[:4000]), 200)


def end_run(act: Act, ending: Ending, is_alone: bool = True) -> None:
    """`is_alone`: no other step of the line could have printed the same kind of summary."""
    if _never_ended(act, ending):
        return
    summary = summary_of(ending.text, act.what, act.family, act.is_wrapper)
    act.failed_names, act.passed = tuple(map(shown, summary.failed_names)), summary.passed
    succeeded = ending.status == 0 and act.shows_success
    failed = bool(ending.status) and act.shows_failure
    # A wrapper may swallow the status; a runner's own 0 is the last word, whatever its tests print.
    if succeeded and not (summary.failure and act.is_wrapper):
        outcome, line = (UNKNOWN, summary.not_started) if summary.not_started else (PASSED, summary.success)
    elif (
        summary.failure
        and summary.success
        and not failed
        and (not is_alone or _was_retried(act, summary.ends_well))
    ):
        outcome, line = UNKNOWN, ""
    elif (
        summary.failure
        and (is_alone or not summary.success)
        and not (summary.not_started and not act.failed_names)
    ):
        outcome, line = FAILED, summary.failure
    elif summary.success:
        outcome, line = (PASSED if ending.is_complete and not failed else UNKNOWN), summary.success
    elif (summary.not_started and is_alone) or (failed and ending.status in _KILLED_OR_MISSING):
        outcome, line = NOT_RUN, summary.not_started or f"exit code {ending.status}"
    else:
        outcome, line = (FAILED, f"exit code {ending.status}") if failed else (UNKNOWN, "")
    act.outcome, act.line = outcome, shown(line)


def _was_retried(act: Act, ends_well: bool) -> bool:
    """Go, cargo and jest print one summary for each part, so a good last one undoes nothing."""
    return ends_well and act.family in ("python", "")


def end_git(act: Act, ending: Ending) -> None:
    if _never_ended(act, ending):
        return
    success, failure = (re.findall(f"(?m)^(?:{lines}).*", ending.text) for lines in _GIT_LINES[act.what])
    if (success and not (failure and act.what == "push")) or (ending.status == 0 and act.shows_success):
        act.outcome, act.line = PASSED, shown(success[-1] if success else "")
    elif success or "nothing to commit" in ending.text or ending.status in _KILLED_OR_MISSING:
        act.outcome = UNKNOWN
    elif (failure and (ending.status or not act.shows_success)) or (ending.status and act.shows_failure):
        act.outcome, act.line = FAILED, shown(failure[0] if failure else f"exit code {ending.status}")
        # `git commit -q && git push` may have failed at the push.
        if act.what == "commit" and not act.shows_failure and "--quiet" in act.selection:
            act.outcome = UNKNOWN
    else:
        act.outcome = UNKNOWN


def _never_ended(act: Act, ending: Ending) -> bool:
    if ending.status == DENIED:
        act.outcome, act.line = NOT_RUN, "the call was denied"
    elif ending.status == BACKGROUND:
        act.outcome = RUNNING
    return ending.status in (DENIED, BACKGROUND)
