"""A regex that is searched in a file's path, as the globs of a trigger's `path`."""

import re

_TOKEN = re.compile(r"\(\?:|\[\^\\?/\][*+]|\.[*+]|\[[\w.-]+\]|\\.|.", re.DOTALL)
_WILDCARDS = {
    ".*": "**",
    ".+": "?**",
    ".": "?",
    "[^/]*": "*",
    "[^/]+": "?*",
    r"\d": "[0-9]",
    r"\w": "[a-z0-9_]",
}
_START, _END = "\0", "\1"
_MOST_GLOBS = 40


class _NoGlob(Exception):
    """The regex says something that a glob cannot."""


def globs_of(regex: str) -> list[str]:
    """Empty if it has no such globs."""
    tokens = _TOKEN.findall(regex.removeprefix("(?i)"))[::-1]
    try:
        choices = _choices(tokens)
    except (_NoGlob, RecursionError):
        return []
    globs = list(dict.fromkeys(map(_anchored, choices)))
    return [] if tokens or any(_START in each or _END in each for each in globs) else globs


def _choices(tokens: list[str]) -> list[str]:
    """Every way through the alternatives, up to the end of their group. The next token is the last."""
    done: list[str] = []
    current = [""]
    while tokens and tokens[-1] != ")":
        if (token := tokens.pop()) == "|":
            done, current = [*done, *current], [""]
            continue
        if token in ("(", "(?:"):
            endings = _choices(tokens)
            if not tokens:
                raise _NoGlob
            tokens.pop()
        else:
            endings = [_piece(token)]
        # After a repeat, `?` only makes it lazy.
        if tokens[-1:] == ["?"] and tokens.pop() and not token.endswith((".+", "]+")):
            endings.append("")
        current = [start + ending for start in current for ending in endings]
        if len(done) + len(current) > _MOST_GLOBS:
            raise _NoGlob
    return [*done, *current]


def _piece(token: str) -> str:
    if known := (_WILDCARDS | {"^": _START, "$": _END}).get(token.replace("\\/", "/")):
        return known
    if token in ("*", "+", "?", "{", "[", "\\") or re.match(r"\\[\w\\]", token):
        raise _NoGlob
    if token[0] == "[":
        return token
    return f"[{token[-1]}]" if token[-1] in "*?[{" else token[-1]


def _anchored(glob: str) -> str:
    """A relative glob starts at any folder, and ends with the path."""
    glob = glob.removeprefix(_START) if glob.startswith(_START) else f"*{glob}".removeprefix("*/")
    glob = glob.removesuffix(_END) if glob.endswith(_END) else f"{glob}**"
    return re.sub(r"\*{3,}", "**", glob)
