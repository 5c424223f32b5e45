"""What an output says of itself, whichever tool printed it and whatever the exit status."""

import re
from typing import NamedTuple

from lessonloop.core.capture.claims.model import kind_of

_SOME = r"(?<![\w.:/#-])[1-9][\d,]*"
_COUNTS = (
    r"(?:[\w ]{0,24}[:!.] *| *Tests? (?:Files)? *|.{0,30}\] )?(?:ok\. |FAILED\. |ok \| )?"
    r"(?:\d+ [\w ]{2,20}[,;|] )*"
)
"""What may stand before a count in a summary: a short label, and other counts."""
_LINES = {
    # A line that shows failure, and one that shows success.
    "tests": (
        rf"{_COUNTS}{_SOME} (?:tests? |specs? )?(?:failed|failing|fail|failures?)(?: ?[,;|(.]| in \d| out of"
        rf"|$)|(?:\d+ \w+, )*{_SOME} errors?(?:, \d+ \w+)* in \d|\d+ (?:passed|runs"
        rf"|examples), .*{_SOME} errors?\b|.*\b(?:Tests run|Failed!|Tests|Executed|DONE)\b.*(?:(?:Failures"
        rf"|Failed|Errors): +{_SOME}|{_SOME} failures?)|fail {_SOME}$|FAIL(?:ED)?(?:$|:? +\S+[./:]\S|\t| \()"
        rf"|FAIL: Test|FAILURES!|TEST FAILED|Some tests failed"
        r"|test result: FAILED|error: test (?:run )?failed|.*\btests? .*failed after \d|not ok \d"
        r"|Ran all .* failed",
        rf"{_COUNTS}{_SOME} (?:tests? |specs? )?(?:passed|passing|pass)(?: ?[,;|(.]| in \d|$)|pass {_SOME}$"
        rf"|(?:Executed )?{_SOME} (?:tests?|examples?|runs|specs?)\b.*\b0 failures"
        rf"|Tests run: {_SOME}, Failures: 0|ok +\t?\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)|PASS"
        rf"(?:$|: Test)|OK(?:$| \(\w)|Passed! +- |DONE {_SOME} tests|(?:.*: )?All (?:\d+ )?tests passed"
        rf"|100% tests passed|TEST SUCCEEDED|Test run with {_SOME} tests? .*passed"
        rf"|.*{_SOME} tests? run: {_SOME} passed",
    ),
    "lint": (
        rf"Found {_SOME} errors?(?:\.$| \(\d+ fixed, {_SOME} remaining)|\d+ problems? \({_SOME} errors?"
        rf"|{_SOME} issues?(?::$| found)|.* inspected, {_SOME} offenses?",
        r"All checks passed!|Found \d+ errors? \(\d+ fixed, 0 remaining|\d+ problems? \(0 errors|0 issues\.$"
        r"|No issues found|.* inspected, no offenses|Checked \d+ files? in |Found \d+ warnings? and 0 errors",
    ),
    "types": (
        rf"Found {_SOME} errors? in |{_SOME} errors?, \d+ warnings?|.*\berror TS\d+:",
        r"Success: no issues found|0 errors, \d+ warnings?|.*found 0 errors",
    ),
    "build": (
        r"(?:\[\w+\] )?(?:BUILD FAIL|Build (?:FAILED|failed))|error: could not compile|Failed to compile"
        r"|error during build",
        r"(?:\[\w+\] )?(?:BUILD SUCCE|Build (?:succeeded|complete))|built in \d|.*[cC]ompiled successfully"
        r"|Finished .*target",
    ),
}
# Marks and a task runner's label may come first: `=== `, `✓ `, `[test] `, `web:test: `.
_LEAD = r"(?m)^(?:[^\w\n\[]*+(?:\[[\w:.-]+\] |[\w@/-]+:[\w:-]+: ))?[^\w\n]*?"
_PATTERNS = {kind: [re.compile(f"{_LEAD}(?:{each}).*") for each in pair] for kind, pair in _LINES.items()}
_MAY_BE_A_SUMMARY = re.compile(
    r"(?i)pass|fail|error|issue|offense|problem|succe|\bok\b|buil|finished|checked|done"
)
_ERROR = re.compile(
    r"(?im)^[^\w\n]*(?:\S+ )?(?:error|fatal|panic|ERR!)(?:\[\w+\])?(?:[: ]|$).*"
    r"|^\S+\.\w+[:(]\d+[:,]\d+\)?:? (?!warn|- warn).*|^.*(?:\*\*\* .*Error \d|ELIFECYCLE| (?:exit(?:ed)?"
    r"(?: with)? (?:code|status):? [1-9])|\.{3}Failed$|Traceback \().*"
)
_NOT_STARTED = re.compile(
    r"(?im)^.*(?:command not found|: not found$|is not recognized as|No module named '?\w*(?:test|mypy|ruff)"
    r"|Missing script|No rule to make|no task .* found|(?:cd|sh): .*No such file|unrecognized arguments"
    r"|unexpected argument|unknown flag|no tests (?:ran|to run)|No tests? (?:files )?found|Ran 0 tests"
    r"|directory not found|\[setup failed\]|does not contain main module|could not find `|Failed to spawn"
    r"|Command timed out).*"
)
_PASSED_COUNT = re.compile(
    r"(?m)^(?!.*Test (?:Suites|Files)).*?\b(\d{1,7}) (?:tests? )?(?:passed|passing|pass$|examples?,)"
    r"|^Ran (\d{1,7}) tests? in|^. pass (\d{1,7})"
)
_TASK_LINE = re.compile(r"(?m)^(?:\S+ )?[$>] (.{1,100})|^(.{1,60}?)\.{3,}Passed$|^ *[✓✔]\W*(.{1,40})$")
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


def plain_end(output: str) -> str:
    text = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", output[-_END:])
    # A file that was read comes with line numbers.
    text = re.sub(r"(?m)^ *\d+[\t→]", "", text)
    return "\n".join(line[:_LONGEST_LINE].rstrip(" =") for line in text.splitlines())


def summary_of(text: str) -> Summary:
    """`text` comes from `plain_end`."""
    lines = "\n".join(filter(_MAY_BE_A_SUMMARY.search, text.split("\n")))
    failures, successes = (
        {kind: line for kind, pair in _PATTERNS.items() if (line := _last(pair[side], lines))}
        for side in (0, 1)
    )
    # A bare OK is also what people echo after any command.
    if successes.get("tests") in ("OK", "PASS") and not re.search(r"(?m)^Ran [1-9]|^ *--- PASS|^ok ", text):
        del successes["tests"]
    counts = (
        ["".join(found) for found in _PASSED_COUNT.findall(text)]
        if "tests" in {*successes, *failures}
        else []
    )
    return Summary(
        failures, successes, _last(_ERROR, text), _last(_NOT_STARTED, text[-1500:]), sum(map(int, counts))
    )


def kinds_of_tasks(text: str, with_ticks: bool) -> set[str]:
    """Of the commands that a task runner or a commit hook says it ran. A test's name may be ticked too."""
    names = (
        echoed or hook or (ticked if with_ticks else "") for echoed, hook, ticked in _TASK_LINE.findall(text)
    )
    return {kind_of(" ".join(part.split()[:4])) for name in names for part in name.split("&&")}


def _last(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.findall(text)
    return str(found[-1]).strip("= ") if found else ""
