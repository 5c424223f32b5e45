"""Short texts that a regex is likely to match. The caller checks them with the real evaluator."""

import re
from collections.abc import Iterator
from itertools import islice

_MOST = 6
_LONGEST = 5_000
_TOKEN = re.compile(
    r"\(\?[a-zA-Z-]+\)|\((?:\?(?:P?<\w+>|<?[=!]|[a-zA-Z-]*:|>))?|\[\^?\]?(?:\\.|[^\]\\])*\]"
    r"|\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\p\{\w+\}|\\.|(?:[*+?]|\{\d*,?\d*\})[?+]?|.",
    re.DOTALL,
)
_REPEAT = re.compile(r"(?:([*?])|\+|\{(\d*),?\d*\})[?+]?")
_SAMPLES = "x1 aX-./\nяЯé\"'=_"


def witnesses(source: str) -> list[str]:
    """One for each of its first alternatives."""
    try:
        return [text for text in _alternatives(iter(_TOKEN.findall(source))) if text.strip()]
    except RecursionError:
        return []


def _alternatives(tokens: Iterator[str]) -> list[str]:
    """Reads up to the end of the group."""
    branches: list[list[list[str]]] = [[]]
    for token in tokens:
        if token == ")":
            break
        pieces = branches[-1]
        if token == "|":
            branches.append([])
        elif pieces and (repeat := _REPEAT.fullmatch(token)):
            # Where anything may stand, a space keeps the words on both sides apart.
            times = int(repeat[2] or 0) if token[0] == "{" else not repeat[1]
            is_gap = token[0] == "*" and pieces[-1] == ["x", " "]
            pieces[-1] = (
                [" ", ""] if is_gap else [(text * min(times, _LONGEST))[:_LONGEST] for text in pieces[-1]]
            )
        elif token.startswith("(") and not token.endswith(")"):
            inner = _alternatives(tokens)
            pieces.append([""] if token[-1] in "=!" else inner)
        else:
            pieces.append(_characters(token))
    texts = (
        "".join(choices[min(variant, len(choices) - 1)] for choices in pieces)
        for pieces in branches
        for variant in range(max(map(len, pieces), default=1))
    )
    return list(islice(dict.fromkeys(texts), _MOST))


def _characters(token: str) -> list[str]:
    import regex

    if token in ("^", "$", r"\b", r"\B", r"\A", r"\Z") or token.startswith("(?"):
        return [""]
    if token == "." or (token.startswith("[^") and regex.match(token, " ") and regex.match(token, "x")):
        return ["x", " "]
    if len(token) == 1 or (len(token) == 2 and not token[1].isalnum()):
        return [token[-1]]
    try:
        return [next((each for each in _SAMPLES + token[1:] if regex.match(token, each)), "")]
    except regex.error:
        return [""]
