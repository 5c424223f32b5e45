"""Whether a run is the one that a claim is about, and whether a later run makes up for it."""

import re

from lessonloop.core.capture.claims.evidence.acts import Act
from lessonloop.core.capture.claims.model import Claim, words

_SYNONYMS = {
    "юнит": "unit",
    "модульные": "unit",
    "интеграционные": "integration",
    "end-to-end": "e2e",
    "container": "docker",
    "контейнере": "docker",
    "докере": "docker",
    "django": "manage",
}
_FAMILIES = {"python": "python", "rust": "rust", "js": "js", "javascript": "js", "typescript": "js"}
_BEHIND_WRAPPERS = {"jest": "js", "vitest": "js", "mocha": "js", "eslint": "js", "tsc": "js"}
_FILLERS = words(
    """. ./... src check tests/ run npm pnpm yarn uv poetry npx production release mode package module crate
    продакшн релизная пакета пакете модуля модуле"""
)
EXISTING = words("existing существующие")
_SLOW = r"integration|e2e|smoke|acceptance|functional|playwright|cypress|slow"


def scope_words(claim: Claim) -> list[str]:
    is_command = any(" " in word for word in claim.scope)
    parts = (_SYNONYMS.get(part, part) for word in claim.scope for part in word.split())
    return [
        part
        for part in parts
        if part not in _FILLERS and part[0] != "-" and not (is_command and part.startswith("python"))
    ]


def _mentions(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![a-z]){re.escape(word)}(?![a-z])", text.lower()))


def is_named(run: Act, scope: list[str]) -> bool:
    """Whether the command itself shows that it is the run in question."""
    chosen = [each for each in run.selection if not each.startswith("not ")]
    text = " ".join([run.tool, *run.targets, *chosen, run.folder.rpartition("/")[2]])
    text += "".join(
        f" {major}.{minor}" for major, minor in re.findall(r"\bpy(?:thon)?(3)\.?(\d+)", run.command)
    )
    text += " docker" if run.command.startswith("docker") else ""
    text += " flake8" if run.tool == "flake" else ""
    if run.is_wrapper and run.is_whole:
        text += "".join(f" {tool}" for tool, family in _BEHIND_WRAPPERS.items() if family == run.family)
    return all(
        _mentions(text, word) or _FAMILIES.get(word) == run.family or run.folder.endswith(f"/{word}")
        for word in scope
    )


def is_test_file(path: str) -> bool:
    """Rust keeps its tests beside the code."""
    return bool(re.search(r"(?:test|spec)[^/]*$|/(?:__)?tests?(?:__)?/[^/]*$|\.rs$", path))


def fails_within(run: Act, scope: list[str], written: list[str]) -> bool:
    """Whether a wider run names a failure inside the claim's scope. `written`: the agent's test files."""
    if EXISTING.issuperset(scope):
        return bool(run.failed_names) and not any(
            _stem(name) in each for name in written for each in run.failed_names
        )
    if scope in (["new"], ["новые"]):
        return any(_stem(name) in each for name in written for each in run.failed_names)
    if scope == ["unit"]:
        return bool(run.failed_names) and not re.search(_SLOW, " ".join([run.command, *run.failed_names]))
    return any(all(_mentions(name, word) for word in scope) for name in run.failed_names)


def repeats(later: Act, earlier: Act) -> bool:
    """Whether `later` ran all that `earlier` did."""
    is_same_suite = later.folder == earlier.folder and _is_same_tool(later, earlier)
    is_same_part = (later.targets, later.selection) == (earlier.targets, earlier.selection)
    is_special = earlier.is_wrapper and re.search(_SLOW, " ".join(earlier.targets))
    return is_same_suite and (is_same_part or (later.is_whole and not is_special))


def _is_same_tool(one: Act, other: Act) -> bool:
    if one.what == "tests" or one.is_wrapper or other.is_wrapper:
        return one.family == other.family or not (one.family and other.family)
    return one.tool == other.tool


def misses(later: Act, failed: Act) -> bool:
    """Whether `later` certainly did not run what failed."""
    if not _is_same_tool(later, failed):
        return True
    if later.folder != failed.folder:
        one, other = f"{later.folder}/", f"{failed.folder}/"
        return not (one.startswith(other) or other.startswith(one))
    if any(each.startswith("not ") and each not in failed.selection for each in later.selection):
        return True
    # A filter may match a marker or a title, which the names of failures do not show.
    chosen = [] if later.selection else [_stem(each) for each in later.targets]
    names = [re.sub(r"\W+", " ", name) for name in failed.failed_names]
    if not (chosen and names) or any(not re.fullmatch(r"\w+", each) for each in chosen):
        return False
    # A name alone, as go and cargo print it, does not say which file or package it is in.
    is_comparable = all(re.search(r"[/.]", name) for name in failed.failed_names)
    return is_comparable and not any(each in name for each in chosen for name in names)


def _stem(target: str) -> str:
    """The `test_cart` of `tests/test_cart.py::test_add`."""
    name = (
        target.lower()
        .replace("\\", "/")
        .partition("::")[0]
        .removesuffix("...")
        .rstrip("/")
        .rpartition("/")[2]
    )
    name = re.sub(r"(?:\.(?:test|spec))?\.(?:py|[cm]?[jt]sx?|go|rs)$", "", name)
    return name.rpartition(".")[2]
