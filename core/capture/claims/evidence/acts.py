"""One thing that an agent did, reduced to what a verdict needs."""

from dataclasses import dataclass

PASSED, FAILED, UNKNOWN = "passed", "failed", "unknown"
RUNNING = "running"
NOT_RUN = "not run"
"""Denied, not found, timed out, or with nothing to run."""


@dataclass
class Act:
    """`what` is a kind of run, `commit`, `push`, or one of:

    - `write`: a file was written; `targets` holds its path, if that is known;
    - `restore`: files were put back, moved or removed;
    - `script`: something ran that we cannot see into;
    - `elsewhere`: a subagent, another machine or the person may have done anything;
    - `prompt`: a turn begins.
    """

    what: str
    outcome: str = PASSED
    command: str = ""
    """Masked and shortened, as `line` is."""
    line: str = ""
    """The line of its output that shows the outcome."""
    folder: str = ""
    at: str = ""
    family: str = ""
    tool: str = ""
    is_wrapper: bool = False
    targets: tuple[str, ...] = ()
    selection: tuple[str, ...] = ()
    failed_names: tuple[str, ...] = ()
    passed: int = 0
    logs: tuple[str, ...] = ()
    """Names by which its output can be read later: files, and a background task's id."""
    call: str = ""
    shows_success: bool = False
    shows_failure: bool = False
    change: tuple[str, ...] = ()
    """Of an edit: digests of the old and the new text."""

    @property
    def is_whole(self) -> bool:
        return not (self.targets or self.selection)
