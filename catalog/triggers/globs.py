"""A trigger's `path` globs, as a regex over `text.normal_path`."""

import re

_TOKEN = re.compile(r"\*\*/|\*\*|\[!?[^\]/]+\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def glob_regex(globs: list[str]) -> str:
    """A relative glob fits at any depth, and a final slash means everything below."""
    return "|".join(_translated(glob.replace("\\", "/").lower()) for glob in globs)


def _translated(glob: str) -> str:
    # The catalog travels between machines, so `~` stands for anyone's home.
    glob = re.sub(r"^(?:[.~]/|\*\*/)+", "", glob + ("**" if glob.endswith("/") else ""))
    pieces = ["^" if re.match(r"/|[a-z]:", glob) else "(?:^|/)"]
    depth = 0
    for token in _TOKEN.findall(glob):
        if token == "{" or (depth and token in ",}"):
            depth += {"{": 1, ",": 0, "}": -1}[token]
            pieces.append({"{": "(?:", ",": "|", "}": ")"}[token])
        elif token.startswith("[") and len(token) > 1:
            pieces.append(token.replace("[!", "[^", 1))
        else:
            pieces.append(_WILDCARDS.get(token) or re.escape(token))
    return "".join(pieces) + "$"
