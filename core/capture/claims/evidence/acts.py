"""One thing that an agent did."""

from dataclasses import dataclass

from lessonloop.core.capture.claims.model import Verdict

PASSED, FAILED, UNKNOWN, RUNNING = "passed", "failed", "unknown", "running"
NOT_RUN = "not run"
"""Denied, not found, timed out, or with nothing to run."""


@dataclass(eq=False)
class Act:
    """`what` is a kind of run, `commit`, `push`, or one of:

    - `write`: a file was written;
    - `restore`: files were put back, moved, merged or removed;
    - `script`: something ran that printed no check's result;
    - `elsewhere`: a subagent, a server or the person may have done anything;
    - `prompt`: a turn begins.
    """

    what: str
    outcome: str = PASSED
    command: str = ""
    line: str = ""
    """The line of its output that shows the outcome."""
    at: str = ""
    call: str = ""
    folder: str = ""
    tool: str = ""
    """Equal for two runs of one suite, and for two edits that make the same change."""
    paths: tuple[str, ...] = ()
    """The files that it wrote or removed. Of a run, the names by which its output can be read later."""
    changes_code: bool = False
    """Not so for an edit to comments alone, or a subagent that only reads."""
    limits: tuple[str, ...] = ()
    """The files, packages and filters that keep a run from being the whole suite."""
    names: str = ""
    """The part of a run's command and output in which a claim's words are looked for."""
    is_full_suite: bool = False
    """The project has named it so."""
    owns_status: bool = False
    """The exit status that a background command reports is its own."""
    has_verdict: bool = False
    """It got as far as a summary of its own, and did not stop at a mistyped argument."""
    is_masked: bool = False
    """Masking is slow, and is done once, when the act is first stored."""
    passed: int = 0
    """How many tests, if it says."""

    def quoted(self) -> str:
        return f"`{self.command}` ({self.line})" if self.line else f"`{self.command}`"


def because(verdict: str, summary: str, act: Act | None = None, source: str = "transcript") -> Verdict:
    evidence = {"summary": summary, "source": source}
    if act:
        evidence |= {name: text for name, text in (("command", act.command), ("output", act.line)) if text}
    return Verdict(verdict, evidence)


def after(acts: list[Act], act: Act) -> list[Act]:
    return acts[acts.index(act) + 1 :]


def this_turn(acts: list[Act]) -> list[Act]:
    return acts[max((at for at, act in enumerate(acts) if act.what == "prompt"), default=0) :]
