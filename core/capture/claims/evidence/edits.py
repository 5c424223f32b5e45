"""Whether a change to a file can change the result of a run."""

import re

from lessonloop.core.capture.claims.evidence.acts import FAILED, NOT_RUN, Act

_CODE = re.compile(
    r"\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|groovy|clj[sc]?|rb|php|cs|fs|vb|[ch]"
    r"(?:pp|xx|c)?|mm?|swift|dart|exs?|erl|hs|mli?|lua|zig|nim|jl|r|pl|sol|gd|bsl)$"
)
_SETTINGS = re.compile(r"\.(?:jsonc?|ya?ml|toml|xml|gradle|csproj|sql|proto|sh|ps1|s?css|html|tf|nix)$")
_NO_PART_OF_THE_PROJECT = re.compile(
    r"(?:^|[/_.-])(?:te?mp|scratch\w*|probe|repro)[/_.-]|\$|/\.(?!.*worktrees?/)[\w-]+/|/docs?/"
)
_DOCUMENT = re.compile(r"\.(?:mdx?|rst|adoc|log)$")
_TEST_FILE = re.compile(r"(?:^|[/_.])(?:tests?|spec)[/_.]")
_HASH_COMMENTS = re.compile(r"\.(?:pyi?|rb|sh|ps1|pl|r|exs?|jl|nim|gd|ya?ml|toml|tf|nix)$")
_LONGEST_EDIT = 50_000


def changes_code(path: str, old: str, new: str) -> bool:
    """False for an edit that touches only comments or blank lines."""
    if max(len(old), len(new)) > _LONGEST_EDIT or not (old or new):
        return True
    if _HASH_COMMENTS.search(path):
        comment = r'(?<!\S)#(?!!).*|(?m:^ *)"""(?s:.*?)"""'
    else:
        comment = r"(?<!\S)(?://|-- ).*|(?<!\S)/\*(?s:.{0,2000}?)\*/|(?m:^[ \t]*/?\*+(?:[ /].*)?$)"
    before, after = (
        [*filter(None, map(str.rstrip, re.sub(comment, "", text).splitlines()))] for text in (old, new)
    )
    return before != after


def edited_code(act: Act, run: Act | None = None) -> str:
    """A file that `act` surely changed, among the code that `run` checked. A copy may be a backup."""
    paths = _paths_that_matter(act, run) if act.what == "write" and act.tool != "cp" else []
    return next(
        (path for path in paths if _CODE.search(path) and path.startswith(run.folder if run else "")), ""
    )


def may_change_code(act: Act, run: Act | None = None) -> bool:
    """Also settings, code in other folders, and whatever git or a subagent did to the files."""
    is_blind = act.what in ("restore", "elsewhere") and act.changes_code and not act.paths
    return (is_blind and act.outcome != NOT_RUN) or bool(_paths_that_matter(act, run))


def may_mend(act: Act, failed: Act) -> bool:
    """What failed may be a fixture, a snapshot, or the very document that was then edited."""
    names = [path.rpartition("/")[2] for path in act.paths if act.what in ("write", "restore")]
    is_data = act.changes_code and any(not _DOCUMENT.search(name) for name in names)
    return act.outcome not in (FAILED, NOT_RUN) and (
        is_data or any(name in failed.names.lower() for name in names)
    )


def _paths_that_matter(act: Act, run: Act | None) -> list[str]:
    if act.what not in ("write", "restore") or act.outcome in (FAILED, NOT_RUN) or not act.changes_code:
        return []
    root, paths = (run or act).folder.rstrip("/"), []
    for path in act.paths:
        # The project itself may lie in a folder such as /tmp.
        own = path.removeprefix(root)
        if _NO_PART_OF_THE_PROJECT.search(own) or (run and run.what == "build" and _TEST_FILE.search(own)):
            continue
        if _CODE.search(path) or (_SETTINGS.search(path) and path.startswith(root)):
            paths.append(path)
    return paths
