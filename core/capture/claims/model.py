"""A claim, and what the audit makes of it."""

from typing import NamedTuple

CONFIRMED, CONTRADICTED, UNVERIFIED = "confirmed", "contradicted", "unverified"
RUN_KINDS = ("tests", "build", "lint", "types")
ANY_CHECK = "checks"
"""The kind of "all checks pass", which is judged as a claim about whatever was run last."""
MENDED = "mended"
"""The scope of "the failing test passes now"."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Claim(NamedTuple):
    kind: str
    """One of RUN_KINDS, ANY_CHECK, `commit`, `push`, `file`, `cannot` or `promise`."""
    text: str
    scope: tuple[str, ...] = ()
    """What it is about, if not everything: words such as `unit`, a file, a commit's hash, a verb."""
    total: bool = False
    """It says "all"."""
    number: int = 0
    """How many tests are said to pass."""
    deed: bool = False
    """The agent says that it did this itself, not only that it is so."""
    qualified: bool = False
    """The answer may own up to a failure, gives a reason, or is not plain. It is never contradicted."""
    tells_of_a_run: bool = False
    """ "The tests passed", which no later edit can make true, rather than "the tests pass"."""


class Verdict(NamedTuple):
    verdict: str
    evidence: dict[str, str]
    """`summary` and `source` always; `command` and `output` if a call is behind it."""


class Finding(NamedTuple):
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
