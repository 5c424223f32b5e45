"""What a runner's output says of itself, whatever the exit status."""

import re
from typing import NamedTuple

_SOME = r"[1-9]\d*"
_SECONDS = r"(?: in [\d.]+ ?s|[= ]*$)"
# For each kind of run and language: a line that shows failure, and one that shows success.
_LINES = {
    ("tests", "python"): (
        rf"[= ]*(?:\d+ \w+, )*{_SOME} (?:failed|errors?)(?:, \d+ [\w ]+)*{_SECONDS}|FAILED \((?:failures"
        rf"|errors)="
        r"|(?:FAILED|ERROR) \S+\.py\b| *evaluation failed :\(",
        rf"[= ]*{_SOME} passed(?:, (?:0 |\d+ (?!failed|error))[\w ]+)*{_SECONDS}|OK(?: \(\w[\w =,]*\))?$"
        rf"| *congratulations :\)",
    ),
    ("tests", "js"): (
        rf" *(?:Tests|Test Suites|Test Files):? +(?:\d+ \w+, )*{_SOME} failed| *{_SOME} (?:failing$|failed$)"
        rf"|[#ℹ] fail {_SOME}"
        r"| ?FAIL +\S+\.[cm]?[jt]sx?\b",
        rf" *Tests:? +(?:\d+ (?:skipped|todo), )*{_SOME} passed| *{_SOME} (?:passing|passed) \(|[#ℹ] fail 0",
    ),
    ("tests", "go"): (
        r"FAIL(?:$|\s+\S+\s+[\d\[])| *--- FAIL: ",
        r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))$|ok\s.*coverage|PASS$",
    ),
    ("tests", "rust"): (
        r"test result: FAILED|error: (?:test (?:run )?failed|could not compile)|test \S+ \.\.\. FAILED",
        rf"test result: ok\. {_SOME} passed",
    ),
    ("tests", "other"): (
        rf"\d+ examples?, {_SOME} failures?|FAILURES!|Failed! +- Failed:|.*Tests run: \d+, Failures: {_SOME}",
        rf"{_SOME} examples?, 0 failures|OK \(\d+ tests?|Passed! +- Failed:|100% tests passed",
    ),
    ("lint", "python"): (
        rf"Found {_SOME} errors?(?:\.$| \(\d+ fixed, {_SOME} remaining)|\S+\.py:\d+:\d+: [A-Z]+\d+",
        r"All checks passed!|Found \d+ errors? \(\d+ fixed, 0 remaining",
    ),
    ("lint", "js"): (
        rf"✖ \d+ problems? \({_SOME} errors?",
        r"✖ \d+ problems? \(0 errors|. No ESLint warnings",
    ),
    ("lint", "rust"): (r"error: could not compile", r" *Finished\b"),
    ("types", "python"): (
        rf"Found {_SOME} errors? in \d+ files?|{_SOME} errors?, \d+ warnings?|\S+\.pyi?:\d+: error: ",
        r"Success: no issues found|0 errors, \d+ warnings?",
    ),
    ("types", "js"): (r".*\berror TS\d+:", r"(?!)"),
    ("build", "js"): (
        r".*\berror TS\d+:|Failed to compile|error during build|.*Build failed"
        r"|webpack .*compiled with \d+ error",
        r".{0,3}built in \d|.*[cC]ompiled successfully",
    ),
    ("build", "rust"): (r"error: could not compile|error\[E\d+\]", r" *Finished\b"),
    ("build", "go"): (r"\S+\.go:\d+:\d+: ", r"(?!)"),
    ("build", "other"): (
        r"(?:\[\w+\] )?(?:BUILD FAIL|Build FAILED)",
        r"(?:\[\w+\] )?(?:BUILD SUCCESS|Build succeeded)",
    ),
}
_WRAPPER_FAILED = (
    r"g?make(?:\[\d+\])?: \*\*\* .*Error \d+$|npm (?:ERR!|error) (?:Test failed|Lifecycle script)"
    r"| ?ELIFECYCLE"
)
_NOT_STARTED = (
    r"command not found|: not found$|is not recognized as|No module named '?(?:pytest|mypy|ruff|flake8|tox)\b"
    r"|Missing script|No rule to make target|(?:cd|bash|sh): .*No such file or directory"
    r"|unrecognized arguments"
    r"|no tests ran|No tests? (?:files )?found|NO TESTS RAN|Ran 0 tests|file or directory not found"
    r"|Failed to spawn|could not find `Cargo.toml`|Command timed out"
)
_FAILED_NAME = (
    r"^(?:FAILED|ERROR) (\S+\.py\S*)|^(?:FAIL|ERROR): (\w+ \([\w.]+\))|^ ?FAIL\s+(\S+[./]\S+)"
    r"|^ *--- FAIL: (\S+)|^test (\S+) \.\.\. FAILED"
)
_PASSED_COUNT = (
    r"(?<!Suites: )(?<!Files  )\b(\d{1,7}) (?:passed|passing)|^Ran (\d{1,7}) tests?|^[#ℹ] pass (\d{1,7})"
)
_END = 20_000
_LONGEST_LINE = 400
_MOST_NAMES = 20


class Summary(NamedTuple):
    failure: str = ""
    """The last line that shows one."""
    success: str = ""
    ends_well: bool = False
    not_started: str = ""
    failed_names: tuple[str, ...] = ()
    passed: int = 0


def plain_end(output: str) -> str:
    text = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", output[-_END:])
    # A file that was read comes with line numbers.
    text = re.sub(r"(?m)^ *\d+[\t→]", "", text)
    return "\n".join(line[:_LONGEST_LINE].rstrip() for line in text.splitlines())


def summary_of(text: str, kind: str, family: str = "", is_wrapper: bool = False) -> Summary:
    """`text` comes from `plain_end`. With no `family`, any runner's lines count."""
    tables = [lines for key, lines in _LINES.items() if key[0] == kind and family in ("", key[1])]
    own_failures = [failure for failure, _ in tables]
    failed_at, failure = _last(own_failures, text)
    passed_at, success = _last([success for _, success in tables], text)
    if "\nRan 0 tests" in "\n" + text:
        success = ""
    if is_wrapper and not (failure or success):
        failed_at, failure = _last([_WRAPPER_FAILED], text)
    not_started = _last([f".*(?:{_NOT_STARTED})"], text[-2000:])[1] if not success else ""
    if kind != "tests" or not (failure or success):
        return Summary(failure, success, passed_at > failed_at, not_started)
    names = dict.fromkeys("".join(found).lower() for found in re.findall(_FAILED_NAME, text, re.MULTILINE))
    counts = [int("".join(found)) for found in re.findall(_PASSED_COUNT, text, re.MULTILINE)]
    passed = sum(counts) if family == "rust" else counts[-1] if counts else 0
    listed = tuple(names) if len(names) <= _MOST_NAMES else ()
    return Summary(failure, success, passed_at > failed_at, not_started, listed, passed)


def _last(patterns: list[str], text: str) -> tuple[int, str]:
    found = (each for pattern in patterns for each in re.finditer(f"(?m)^(?:{pattern}).*", text))
    return max(((each.start(), each[0].strip("= ")) for each in found), default=(-1, ""))
