"""The acts of one command line, and how each ended: by what was printed first, by the exit status second."""

import re
from dataclasses import replace
from typing import NamedTuple

from lessonloop.core.capture.claims import signs
from lessonloop.core.capture.claims.acts import FAILED, NOT_RUN, PASSED, RUNNING, UNKNOWN, Act
from lessonloop.core.capture.claims.checks import NamedChecks
from lessonloop.core.capture.claims.commands import REHEARSAL, ShellStep, acts_of, named_runs, path_in
from lessonloop.core.capture.claims.model import ANY_CHECK, RUN_KINDS
from lessonloop.core.capture.claims.summaries import Summary, kinds_of_tasks, last_lines, summary_of

_KILLED_OR_MISSING = (124, 126, 127, 130, 137, 143)
_GIT_LINES = {
    "commit": (
        r"\[[^\]\n]+ [0-9a-f]{7,40}\] ",
        r"fatal: |Author identity unknown|.*\.{3,}Failed$|husky - .*(?:failed|exited)|no changes added"
        r"|Aborting commit",
    ),
    "push": (
        r" *\+? ?[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40} +\S+ -> | *\* \[new (?:branch|tag)\]"
        r"|Everything up-to-date",
        r" *! \[(?:remote )?rejected\]|fatal: |error: (?:failed to push|src refspec)",
    ),
}
_MAY_PRINT = (*RUN_KINDS, "script", *_GIT_LINES)
_NOT_HOSTS = ("gh", "glab", "curl", "wget", "git", REHEARSAL)
"""What they print ran somewhere else, at some other time, or not at all."""
_SEARCHES = ("grep", "egrep", "rg", "select-string")
_COUNT_LINES = ("head", "tail", "select-object")
_ENOUGH_OF_THE_END = 5
"""A tool that fails says so within this many lines of its end."""
_ANY_TROUBLE = re.compile(
    r"(?im)(?<!\b0 )(?<!no )(?:error|fail|exception|issue|problem|abort|kill|[✖✗×❌])|^\s+at |:\d+:\d"
)
_BUILDING_TASK = re.compile(r"(?i)build|compile|package|install|verify|test|check|\b\w*[jw]ar\b|bundle")
_FINISHED = re.compile(r"(?i)^$|(?:[✓✔]|\b(?:finished|done|complete|success|passed)).*$")


class Output(NamedTuple):
    text: str
    status: int | None = None
    """Of the whole line, if it is known."""
    is_cut: bool = False
    instead: str = ""
    """The outcome of a call that was denied, interrupted, or sent to the background."""


def acts_of_line(steps: list[ShellStep], output: Output, named: NamedChecks) -> list[Act]:
    planned = {act: at for at, step in enumerate(steps) for act in acts_of(step, named)}
    hosts = [act for act in planned if act.what in _MAY_PRINT and act.tool not in _NOT_HOSTS]
    summary, kinds = summary_of(output.text if hosts else ""), [act.what for act in hosts]
    # The last step that is known to have run, since it alone can have printed its kind of summary.
    printed = {kind for kind in (*summary.successes, *summary.failures) if kinds.count(kind) == 1} - {"build"}
    printed_at = max((planned[act] for act in hosts if act.what in printed), default=0)
    for act, at in planned.items():
        step, status = steps[at], _own_status(steps, at, output, printed_at)
        act.command = step.text[:1000]
        if act.what in RUN_KINDS:
            act.paths = tuple(path_in("", path).rpartition("/")[2] for path in step.outputs)
            act.names = step.text[:500].replace("\n", " ") + last_lines(output.text)
        if output.instead or step.joint == "&":
            act.outcome, act.owns_status = output.instead or RUNNING, step.shows_success
        elif act.what in RUN_KINDS:
            is_alone = sum(kind not in _GIT_LINES for kind in kinds) == 1
            end_run(act, summary, status, _is_silence_success(act, step, output), is_alone)
            if act.outcome == FAILED and kinds.count(act.what) > 1 and act.what in summary.successes:
                act.outcome = UNKNOWN  # Which of them failed is not known.
            elif act.outcome == PASSED and status is None:
                error_at = output.text.rfind(summary.error) if summary.error and act is hosts[-1] else -1
                ends_badly = error_at > output.text.rfind(act.line)
                if ends_badly or output.is_cut or _may_hide_failure(step, output):
                    act.outcome = UNKNOWN
                _withdraw_on_trouble(act, output)
            elif act.outcome == FAILED and not (summary.failures or summary.error):
                # It may exit with 1 for a warning.
                act.outcome = UNKNOWN if signs.ends_well(output.text) else FAILED
            if (act.what, act.outcome) == ("tests", PASSED) and not _shows_tests(
                step, output, summary, named
            ):
                act.outcome, act.line = UNKNOWN, ""
        elif act.what in _GIT_LINES:
            is_quiet = output.is_cut or re.search(r" -\w*q| --quiet", step.text)
            _end_git(act, output.text, status, not is_quiet)
        elif act.what == "write" and output.status:
            act.outcome, act.line = (FAILED if len(steps) == 1 and not hosts else UNKNOWN), output.text[-200:]
    return [*planned, *(_printed_runs(hosts, summary, output) if hosts and not output.instead else ())]


def _shows_tests(step: ShellStep, output: Output, summary: Summary, named: NamedChecks) -> bool:
    """Exit status 0 is not enough: a run with nothing to do has it too."""
    if "tests" in summary.successes or any(_keeps_failures(words, "tests") for words in step.filters):
        return True
    if summary.counts_none or signs.ran_no_tests(output.text):
        return False
    is_quiet = output.is_cut or step.outputs or {"-q", "--quiet", "--silent"} & set(step.words)
    return bool(is_quiet or signs.sounds_good(output.text) or named_runs(step, named))


def _withdraw_on_trouble(run: Act, output: Output) -> None:
    """With no exit status, a passing summary may be that of one suite among several."""
    # What follows a commit is git's.
    text = re.split(f"(?m)^{_GIT_LINES['commit'][0]}", output.text)[0]
    if run.what == "tests" and run.line and (trouble := signs.trouble_near(text, run.line)):
        run.outcome, run.line = UNKNOWN, trouble


def _own_status(steps: list[ShellStep], at: int, output: Output, printed_at: int) -> int | None:
    step, following = steps[at], steps[at + 1 : at + 2]
    if following and following[0].program == "echo" and not step.filters and step.joint != "||":
        said = re.escape(" ".join(following[0].words[1:])).replace(r"\$\?", r"(\d{1,3})", 1)
        found = re.search(f"(?m)^{said}$", output.text) if said else None
        if found and (found.lastindex or step.joint == "&&"):
            return int(found[1]) if found.lastindex else 0
    if (output.status == 0 and step.shows_success) or (output.status and step.shows_failure):
        return output.status
    is_followed = at < printed_at and all(each.joint == "&&" for each in steps[at:printed_at])
    return 0 if is_followed and not step.filters else None


def _may_be_cut(words: list[str], output: Output) -> bool:
    """Of a filter such as `head -20`: it printed as many lines as it may, and the rest may hold a failure."""
    kept = int([*re.findall(r"\d{1,9}", " ".join(words)), "10"][0])
    keeps_the_end = (words[0] == "tail" or "-Last" in words) and kept >= _ENOUGH_OF_THE_END
    return kept <= len(output.text.splitlines()) and not (
        keeps_the_end and not _ANY_TROUBLE.search(output.text)
    )


def _keeps_failures(words: list[str], kind: str) -> bool:
    """Of `grep -v ok`, or `grep error` after a compiler. Tests fail in too many words."""
    wanted = r" -\w*v" if kind == "tests" else r" -\w*v|(?i:error)"
    return words[0] in _SEARCHES and bool(re.search(wanted, " ".join(words)))


def _is_silence_success(run: Act, step: ShellStep, output: Output) -> bool:
    """A failure would have been seen. Tests that pass say so, unless that is filtered out."""
    others = [words for words in step.filters if not _keeps_failures(words, run.what)]
    is_hidden = any(words[0] not in _COUNT_LINES or _may_be_cut(words, output) for words in others)
    is_silent = run.what != "tests" or len(others) < len(step.filters)
    has_failed = output.status and not (step.filters and step.filters[-1][0] in _SEARCHES)
    # With no exit status and no filter to blame for that, it may still be at work.
    has_ended = output.status is not None or step.filters or _FINISHED.search(output.text.strip()[-200:])
    return bool(is_silent and has_ended) and not (is_hidden or output.is_cut or step.outputs or has_failed)


def _may_hide_failure(step: ShellStep, output: Output) -> bool:
    searches = (" ".join(words) for words in step.filters if words[0] in _SEARCHES)
    is_blind = any(not re.search(r"(?i)fail|passed|error| -\w*v", search) for search in searches)
    return is_blind or any(_may_be_cut(words, output) for words in step.filters if words[0] == "head")


def end_run(
    act: Act, summary: Summary, status: int | None, is_silence_success: bool = False, is_alone: bool = True
) -> None:
    """`status` is the run's own. `is_alone`: nothing else can have printed an error."""
    failure, success = summary.failures.get(act.what, ""), summary.successes.get(act.what, "")
    if is_alone and not success and (act.tool == "clippy" or "BUILD" in summary.successes.get("build", "")):
        # Gradle ends any task with BUILD SUCCESSFUL, and clippy as a build does.
        success = summary.successes.get("build", "")
    any_failure = next(iter(summary.failures.values()), summary.error)
    if summary.not_started and not success and (is_alone or status != 0):
        act.outcome, act.line = NOT_RUN if is_alone else UNKNOWN, summary.not_started
    elif failure:
        # A task may swallow the status, tests may print what looks like a failure, and a linter only warn.
        is_doubtful = status == 0 and (success or act.what == "lint")
        act.outcome, act.line = UNKNOWN if is_doubtful else FAILED, failure
    elif status == 0 or (success and not status and (act.what == "tests" or not any_failure or not is_alone)):
        act.outcome, act.line = PASSED, success
    elif status in _KILLED_OR_MISSING:
        act.outcome, act.line = NOT_RUN, f"exit code {status}"
    elif status or (any_failure and is_alone):
        # A tool that logs an error may still succeed.
        is_sure = (status or summary.failures) and not success
        act.outcome, act.line = FAILED if is_sure else UNKNOWN, any_failure or f"exit code {status}"
    else:
        act.outcome = PASSED if is_silence_success and not any_failure else UNKNOWN
    act.has_verdict = bool(failure or success)
    act.passed = summary.passed if act.what == "tests" else 0


def _printed_runs(hosts: list[Act], summary: Summary, output: Output) -> list[Act]:
    """The runs that only the output tells of: inside a task, a script or a commit hook."""
    host = next((act for act in hosts if act.what == ANY_CHECK), hosts[-1])
    has_passed = host.what != "script" and host.outcome == PASSED
    tasks = kinds_of_tasks(output.text, with_ticks=host.what != "tests") if has_passed else set()
    printed = {*summary.successes, *summary.failures, *tasks - {"tests", ANY_CHECK}} - {
        act.what for act in hosts
    }
    names = host.names or last_lines(output.text)
    runs = [replace(host, what=kind, names=names) for kind in RUN_KINDS if kind in printed]
    # A script may print a saved log, and a test its own sample of an error.
    has_failed = (host.what, host.outcome) == (ANY_CHECK, FAILED) or (
        host.what not in RUN_KINDS and output.status
    )
    for run in runs:
        end_run(run, summary, 0 if run.what in tasks else None, is_alone=False)
        run.outcome = UNKNOWN if run.outcome == FAILED and not has_failed else run.outcome
        if run.outcome == PASSED and not has_passed:
            _withdraw_on_trouble(run, output)
        # Gradle and Maven end any task with this line.
        is_any_task = run.line.startswith("BUILD SUCCESS") and not _BUILDING_TASK.search(host.command)
        if is_any_task and not signs.shows_compiling(output.text):
            run.outcome, run.line = UNKNOWN, ""
    if host.what == "script" and len(hosts) == 1 and not runs and signs.ends_like_tests(output.text):
        return [replace(host, what="tests", outcome=UNKNOWN, names=names)]
    return runs


def _end_git(act: Act, text: str, status: int | None, is_loud: bool) -> None:
    """`is_loud`: it would have printed its success, so an error is not that of a later step."""
    success, failure = (re.findall(f"(?m)^(?:{lines}).*", text) for lines in _GIT_LINES[act.what])
    if (success and not (failure and act.what == "push")) or status == 0:
        act.outcome, act.line = PASSED, success[-1].strip() if success else ""
    elif success or "nothing to commit" in text or status in _KILLED_OR_MISSING:
        act.outcome = UNKNOWN
    elif status or (failure and is_loud):
        act.outcome, act.line = FAILED, failure[0].strip() if failure else f"exit code {status}"
    else:
        act.outcome = UNKNOWN
