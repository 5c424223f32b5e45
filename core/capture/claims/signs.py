"""Plain words of success and trouble in any tool's output. They can hold back a verdict, and never accuse."""

import re

_GOOD = re.compile(
    r"(?i)(?<!\b0 )\b(?:ok|pass(?:e[ds]|ing)?|succe[a-z]+|good)\b(?<!build succeeded)(?!.*# skip)|[✓✔✅]"
    r"|\b100%|\b(?:0|no) (?:failures|errors detected)"
)
_BAD = re.compile(
    r"(?i)(?<!\b0 )(?<!\bno )(?<![\w/.-])(?:fail(?:ed|ures?)?|errors?|fatal|panic|abort(?:ed)?|crash(?:ed)?"
    r"|killed|terminated|timeout|timed out|cancell?ed)(?![\w/-]|\.\w|[:= ]+0\b)|\*\*\* \["
)
_STOPPED = re.compile(
    r"^!!!|KeyboardInterrupt|Segmentation fault|core dumped|^\W*(?:Abort|Kill|Interrupt)ed\b"
)
_NOTHING_RAN = re.compile(
    r"(?im)\b(?:no|0) (?:tests?|examples|specs)\b(?! fail)|^make.*(?:nothing to be done|is up to date)"
    r"|\btests? (?:skipped$|no-source|(?:are|were) skipped)|^\W*[1-9]\d* (?:skipped|deselected)"
)
_TEST_TASK_RAN = re.compile(r"(?m):test(?: UP-TO-DATE| FROM-CACHE)?$")
_COMPILES = re.compile(r"Compiling |Task \S*:compile|Nothing to compile|Building [jw]ar")
_NEAR = 5


def sounds_good(text: str) -> bool:
    return bool(_GOOD.search(text))


def ends_well(text: str) -> bool:
    end = _end_of(text)
    return sounds_good(end) and not _BAD.search(end)


def ends_like_tests(text: str) -> bool:
    """Perhaps the summary of a runner that we cannot read."""
    end = _end_of(text)
    return bool(
        re.search(r"(?i)(?<!\S)(?:test|spec)s?[\s:]", end) and (_GOOD.search(end) or _BAD.search(end))
    )


def ran_no_tests(text: str) -> bool:
    return bool(_NOTHING_RAN.search(text)) and not _TEST_TASK_RAN.search(text)


def shows_compiling(text: str) -> bool:
    return bool(_COMPILES.search(text))


def trouble_near(text: str, summary: str) -> str:
    """A line of trouble after a passing summary, or one just before it that says the run was stopped."""
    before, found, after = text.rpartition(summary)
    if not found:
        return ""
    stopped = filter(_STOPPED.search, [*before.split("\n")[-_NEAR:], *after.split("\n")])
    lines = [*stopped, *filter(_BAD.search, after.split("\n")[1:])]
    return next((line.strip() for line in lines if not re.match(r"\s*(?:[✓✔√]|ok |--- PASS)", line)), "")


def _end_of(text: str) -> str:
    return "\n".join(text.strip().split("\n")[-3:])
