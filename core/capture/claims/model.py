"""A claim, and what the audit makes of it."""

import re
from functools import lru_cache
from typing import NamedTuple

CONFIRMED, CONTRADICTED, UNVERIFIED = "confirmed", "contradicted", "unverified"
ANY_CHECK = "checks"
"""The kind of "all checks pass", and of a task such as `make check`, which may run anything."""

ON_A_SERVER = "on a server"
"""In the scope of "CI is green", which no local run shows."""

_WORDS_OF_KINDS = {
    "types": r"typecheck\w*|checktypes?|types|tsc|tsgo|mypy|\w*pyright|phpstan|psalm|dialyzer"
    r"|тип(?:ы|ов|изация)",
    "vet": r"vet|vetting",
    "lint": r"\w*lint(?:s|ers?|ing)?|ruff|flake8?|clippy|biome|rubocop|(?:shell|static)check|линт\w*",
    "tests": r"(?:py|unit|vi|c|nex|go|run|doc)?test(?:s|sum)?|suites?|r?specs?|jest|mocha|phpunit|tox|nox|e2e"
    r"|playwright|(?:авто)?тест(?:ы|ов|а|ах|ами?|ирование)?|прогон",
    "build": r"(?:re|xcode|ms)?builds?|compile|compilation|assemble|webpack|сборк[аиу]|билд|компиляция",
    ANY_CHECK: r"checks?|verify|validate|ci|precommit|проверки",
}
RUN_KINDS = tuple(_WORDS_OF_KINDS)


@lru_cache(8192)
def kind_of(name: str) -> str:
    """The kind of check that a word or a task's name speaks of, in an answer or in a command."""
    parts = words_in(re.sub(r"(?i)(type|check|pre)[-_: ](?=check|type|commit)", r"\1", name))
    kinds = (kind for part in parts for kind, words in _WORDS_OF_KINDS.items() if re.fullmatch(words, part))
    # In `check:lint` the second word says more.
    return min(kinds, key=lambda kind: kind == ANY_CHECK, default="")


def words_in(text: str) -> list[str]:
    """In lower case. `TestCartTotal` and `test_cart_total` give the same three."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", text).lower())


class Claim(NamedTuple):
    kind: str
    """One of RUN_KINDS, `commit`, `push`, `file`, `cannot` or `promise`."""
    text: str
    scope: tuple[str, ...] = ()
    """What it is about, if not everything: words such as `unit`, a file, a commit's hash."""
    is_about_all: bool = False
    number: int = 0
    """How many tests are said to pass."""
    is_own_deed: bool = False
    """The agent says that it did this itself, not only that it is so."""
    has_caveat: bool = False
    """The answer may admit a failure, give a reason, or limit the claim. It is then never contradicted."""
    admits_failure: bool = False
    """Its caveat is more than a stray word: it is in the claim's own sentence, or speaks of the checks."""
    needs_no_question: bool = False
    """It is vague, or the answer says that something was not run, or was run earlier."""


class Verdict(NamedTuple):
    verdict: str
    evidence: dict[str, str]
    """`summary` and `source` always; `command` and `output` if a call is behind it."""
    needs_question: bool = False
    """Unverified, because no run shows the code as it is now."""


class JudgedClaim(NamedTuple):
    """Its texts are masked and printable."""

    kind: str
    claim: str
    verdict: str
    evidence: dict[str, str]
    identity: str
    """The same whenever this claim is audited, live or later."""
    session: str = ""
    agent: str = ""
    at: str = ""
    needs_question: bool = False
