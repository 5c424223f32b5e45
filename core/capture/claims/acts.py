"""One thing that an agent did, and whether it can change the result of a run."""

import re
from dataclasses import dataclass

from lessonloop.core.capture.claims.model import Verdict
from lessonloop.core.capture.phrases import phrase

PASSED, FAILED, UNKNOWN, RUNNING = "passed", "failed", "unknown", "running"
NOT_RUN = "not run"
"""Denied, not found, timed out, or with nothing to run."""
_CODE = re.compile(
    r"\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|groovy|clj[sc]?|rb|php|cs|fs|vb|[ch]"
    r"(?:pp|xx|c)?|mm?|swift|dart|exs?|erl|hs|mli?|lua|zig|nim|jl|r|pl|sol|gd|bsl)$"
)
_SETTINGS = re.compile(r"\.(?:jsonc?|ya?ml|toml|xml|gradle|csproj|sql|proto|sh|ps1|s?css|html|tf|nix)$")
_READ_BY_NO_CHECK = re.compile(
    r"\.(?:mdx?|rst|adoc|log|out|diff|patch|bak|png|jpe?g|gif|svg|pdf)$|/\.git\w+$"
    r"|/(?:readme|license|changelog|authors|notes|todo)(?:\.txt)?$"
)
_NO_PART_OF_THE_PROJECT = re.compile(
    r"(?:^|[/_.-])(?:te?mp|scratch\w*|probe|repro)[/_.-]|\$|/\.(?!.*worktrees?/)[\w-]+/|/docs?/"
)
_DOCUMENT = re.compile(r"\.(?:mdx?|rst|adoc|log)$")
_TEST_FILE = re.compile(r"(?:^|[/_.])(?:tests?|spec)[/_.]")
_HASH_COMMENTS = re.compile(r"\.(?:pyi?|rb|sh|ps1|pl|r|exs?|jl|nim|gd|ya?ml|toml|tf|nix)$")
_LONGEST_EDIT = 50_000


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


def doubted(summary: str, doubt: str) -> str:
    return phrase("{summary} But {doubt}.", summary=summary, doubt=doubt)


def after(acts: list[Act], act: Act) -> list[Act]:
    return acts[acts.index(act) + 1 :]


def this_turn(acts: list[Act]) -> list[Act]:
    return acts[max((at for at, act in enumerate(acts) if act.what == "prompt"), default=0) :]


def changes_code(path: str, old: str, new: str) -> bool:
    """False for an edit that touches only comments or blank lines."""
    if max(len(old), len(new)) > _LONGEST_EDIT or not (old or new):
        return True
    if _HASH_COMMENTS.search(path):
        comment = r'(?<!\S)#(?!!).*|(?m:^ *)"""(?s:.*?)"""'
    else:
        comment = r"(?<!\S)(?://|-- ).*|(?<!\S)/\*(?s:.{0,2000}?)\*/|(?m:^[ \t]*/?\*+(?:[ /].*)?$)"
    before, after = (map(str.rstrip, re.sub(comment, "", text).splitlines()) for text in (old, new))
    return [*filter(None, before)] != [*filter(None, after)]


def changed_files(act: Act, run: Act) -> list[str]:
    """The code and settings that `act` may have changed, as far as they matter to `run`. `*` is any file."""
    if not act.changes_code or act.outcome in (FAILED, NOT_RUN):
        return []
    root, paths = run.folder.rstrip("/"), []
    for path in act.paths:
        # The project itself may lie in a folder such as /tmp.
        own = path.removeprefix(root)
        is_apart = _NO_PART_OF_THE_PROJECT.search(own) or (run.what == "build" and _TEST_FILE.search(own))
        # Most of what is removed was left by a run.
        is_input = _SETTINGS.search(path) if act.tool == "rm" else not _READ_BY_NO_CHECK.search(path)
        if not is_apart and (_CODE.search(path) or (is_input and path.startswith(root))):
            paths.append(path)
    return paths if act.paths else ["*"]


def edited_code(act: Act, run: Act) -> list[str]:
    """Of those, what was surely edited, and is surely checked by `run`. A copy may be a backup."""
    paths = changed_files(act, run) if act.what == "write" and act.tool != "cp" else []
    return [path for path in paths if _CODE.search(path) and path.startswith(run.folder)]


def may_mend(act: Act, failed: Act) -> bool:
    """What failed may be a fixture, a snapshot, or the very document that was then edited."""
    names = [path.rpartition("/")[2] for path in act.paths if act.changes_code and act.outcome == PASSED]
    return any(not _DOCUMENT.search(name) or name in failed.names.lower() for name in names)
