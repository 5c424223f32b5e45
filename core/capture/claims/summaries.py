"""What an output says of itself, whichever tool printed it and whatever the exit status."""

import re
from collections import Counter
from typing import NamedTuple

from lessonloop.core.base.colour import without_colour
from lessonloop.core.capture.claims.model import kind_of

_SOME = r"[1-9]\d*"
_VERDICTS = {
    # A line that shows failure, and one that shows success. Most tests end in a tally instead.
    "tests": (
        r"FAIL(?:ED)?(?:$|:? +\S+[./:]\S|\t| \()|FAIL: Test|(?:FAILURES|ERRORS)!|Errors +[1-9]\d* errors?$"
        r"|FAILED +\] [1-9]|TEST FAILED|.*Some tests failed|not ok \d|error: test (?:run )?failed"
        r"|Test run with .* failed",
        r"ok +\t?\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)|OK \([1-9]\d* tests?|(?:.*: )?All "
        r"(?:[1-9]\d* )?tests passed|100% tests passed|TEST SUCCEEDED|DONE [1-9]\d* tests"
        r"|Test run with [1-9].* passed|PASSED +\] [1-9]",
    ),
    "lint": (
        rf"Found (?:\d+ warnings? and )?{_SOME} errors?(?:\.$| \(\d+ fixed, [1-9])"
        rf"|\d+ problems? \({_SOME} errors?|{_SOME} issues?(?::$| found)|.*, {_SOME} serious in"
        rf"|.*, ({_SOME} offenses?) detected(?!, \1 corrected)|ERROR\] Found {_SOME} error",
        r"All checks passed!|Found \d+ errors? \(\d+ fixed, 0 remaining|\d+ problems? \(0 errors|0 issues\.$"
        r"|No issues found|.*, (?:no offenses detected|0 serious in)|Checked [1-9]\d* files? in "
        r"|Found \d+ warnings? and 0 errors|.*, (\d+ offenses?) detected, \1 corrected|OK\] No errors",
    ),
    "types": (
        rf"(?:\S+ f|F)ound {_SOME} errors? (?:in|and) |{_SOME} errors?, \d+ warnings?|.*\berror TS\d+:",
        r"Success: no issues found|0 errors, \d+ warnings?|\S+ found 0 errors",
    ),
    "build": (
        r"BUILD FAIL|Build (?:FAILED|failed)|error: could not compile|Failed to compile|error during build",
        r"BUILD SUCCE|[bB]uild (?:succeeded|complete)|built in \d|.*[cC]ompiled successfully"
        r"|Finished .*target",
    ),
}
_PATTERNS = {kind: [re.compile(rf"\W*?(?:{each})") for each in pair] for kind, pair in _VERDICTS.items()}
_LABEL = re.compile(r"^ *(?:\[[\w:.-]+\] |[\w@/-]+[: ](?:test|lint|build|check|type)[\w:-]*: )")
"""What a task runner puts before each line: `[test] `, `web:test: `."""
_MAY_BE_A_SUMMARY = re.compile(
    r"(?i)pass|fail|error|issue|offense|problem|serious|succe|\bok\b|buil|finished|checked|done"
)
_COUNTED = (
    r"(?P<word>pass|fail|succe|error|test|example|spec|run|assertion|skip|ignored|pending|total|warn|deselect"
    r"|measured|filtered|xfail)[a-z]*"
)
_EXPECTED = re.compile(r"\d+ (?:fail\w* as expected|(?:expected|known) fail\w*)|\b\w*expected \w+: +\d+")
_COUNT_AND_VERDICT = re.compile(r"(?m)(?:^Ran |\bTests=)([1-9]\d{0,6})\b.*\n+(OK.*|Result: (?:PASS|FAIL))")
"""The count is needed: a bare OK is also what people echo after any command."""
_NUMBER_FIRST = re.compile(
    rf"(?<![\w.:/#-])(?P<number>\d{{1,7}}) (?:(?:tests?|specs?) (?=pass|fail))?{_COUNTED}"
)
_WORD_FIRST = re.compile(rf"\b{_COUNTED}:? +(?P<number>\d{{1,7}})\b(?![.:%])")
_MOST_OTHER_WORDS = 5
_ERROR = re.compile(
    r"(?im)^[^\w\n]*(?:\S+ )?(?:error|fatal|panic|ERR!)(?:\[\w+\])?(?:[: ]|$).*"
    r"|^\S+\.\w+[:(]\d+[:,]\d+\)?:? (?!warn|- warn).*|^.*(?:\*\*\* .*Error \d|ELIFECYCLE|level=error| exit"
    r"(?:ed)?(?: with)? (?:code|status):? [1-9]|\.{3}Failed$|Traceback \().*"
)
_NOT_STARTED = re.compile(
    r"(?i)command not found|: not found$|is not recognized as|No module named '?\w*(?:test|mypy|ruff)"
    r"|Missing script|No rule to make|no task .* found|(?:cd|sh): .*No such file|unrecognized arguments"
    r"|unexpected argument|unknown flag|no tests (?:ran|to run)|No tests? (?:files )?found|Ran 0 tests"
    r"|directory not found|\[setup failed\]|does not contain main module|could not find `|Failed to spawn|"
    r"(?:Linting|Checked):? 0 file|Command timed out"
)
_TASK_LINE = re.compile(r"(?m)^(?:\S+ )?[$>] (.{1,100})|^(.{1,60}?)\.{3,}Passed$|^ *[✓✔]\W*(.{1,40})$")
_KEPT = 4_000
_END = 12_000
_LONGEST_LINE = 300


class Summary(NamedTuple):
    """Each text is the last line that shows it."""

    failures: dict[str, str]
    successes: dict[str, str]
    error: str
    """Of any kind."""
    not_started: str
    passed: int
    counts_none: bool
    """A tally says that no test passed or failed."""


def plain_end(output: str) -> str:
    text = without_colour(output[-_END:])
    # A file that was read comes with line numbers.
    text = re.sub(r"(?m)^ *\d+[\t→]", "", text)
    return "\n".join(line[:_LONGEST_LINE].rstrip(" =") for line in text.splitlines())


def last_lines(text: str) -> str:
    """Whole lines, since half a secret would not be masked."""
    return "\n" + (text if len(text) < _KEPT else text[-_KEPT:].partition("\n")[2])


def summary_of(text: str) -> Summary:
    """`text` comes from `plain_end`."""
    failures, successes, passed, lines = dict[str, str](), dict[str, str](), 0, text.split("\n")
    counts_none = False
    for whole in filter(_MAY_BE_A_SUMMARY.search, lines):
        line = _LABEL.sub("", whole).strip("= \t")
        tally = _tally(line)
        good, bad = tally or (0, 0)
        passed, counts_none = passed + good, counts_none or tally == (0, 0)
        for kind, (failure, success) in _PATTERNS.items():
            if failure.match(line) or failure.match(whole) or (kind == "tests" and bad):
                failures[kind] = line
            elif success.match(line) or success.match(whole) or (kind == "tests" and good):
                successes[kind] = line
    for count, verdict in _COUNT_AND_VERDICT.findall(text):
        if verdict.endswith("FAIL"):
            failures["tests"] = verdict
        elif f"skipped={count})" in verdict:
            counts_none = True
        else:
            successes["tests"], passed = verdict, int(count)
    errors, not_started = _ERROR.findall(text), [*filter(_NOT_STARTED.search, lines[-15:])]
    return Summary(failures, successes, "".join(errors[-1:]), "".join(not_started[-1:]), passed, counts_none)


def _tally(line: str) -> tuple[int, int] | None:
    """How many tests passed and failed, if the line is little but counts such as `Passed: 3`."""
    line = _EXPECTED.sub("", line.lower())
    is_number_first = re.search(r"\d (?:tests? )?(?:pass|fail|succe|error)", line)
    has_labels = re.search(r"(?:pass|fail)\w*: +\d", line)
    pattern = _NUMBER_FIRST if is_number_first and not has_labels else _WORD_FIRST
    counts = Counter({each["word"]: int(each["number"]) for each in pattern.finditer(line)})
    others = re.findall(r"\b[a-z]{3,}\b", pattern.sub("", line))
    has_noun = re.search(r"test|example|assertion|spec|^total|errors? in [\d.]+s", line)
    # A test's name, a line of a diff, or a commit's subject.
    is_quoted = re.match(r"[✓✔√(]|ok \d|test \S+ \.|[-+] ?\w|(?:\[.* )?[0-9a-f]{7,40}\b", line)
    has_result = "fail" in counts or "succe" in counts or re.match(r"[\w ,]*\d errors? in [\d.]+s", line)
    is_of_tests = "pass" in counts or ("fail" in counts and not others) or (has_noun and has_result)
    room = _MOST_OTHER_WORDS if len(counts) > 1 or has_noun else 1
    if is_quoted or not is_of_tests or len(others) > room:
        return None
    bad = counts["fail"] + counts["error"]
    ran = counts["test"] or counts["example"] or counts["run"] or counts["spec"]
    is_any_run = "fail" in counts and ran > counts["skip"] + counts["pending"]
    good = counts["pass"] or counts["succe"] or (max(0, ran - bad) if is_any_run else 0)
    if set(counts) <= {"fail", "error"} and not bad:
        return None  # The other counts are on lines of their own.
    return 0 if re.match(r"test (?:suites|files)", line) else good, bad


def kinds_of_tasks(text: str, with_ticks: bool) -> set[str]:
    """Of the commands that a task runner or a commit hook says it ran. A test's name may be ticked too."""
    names = (
        echoed or hook or (tick if with_ticks else "") for echoed, hook, tick in _TASK_LINE.findall(text)
    )
    return {kind_of(" ".join(part.split()[:4])) for name in names for part in name.split("&&")}
