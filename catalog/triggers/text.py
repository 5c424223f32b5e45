"""Small operations on text that the hook path needs, without `re` or `hashlib`."""

try:
    # What hashlib exports, without the cost of loading OpenSSL. It is private, so it is tried first.
    from _blake2 import blake2b

    blake2b(b"", digest_size=8).hexdigest()
except Exception:
    from hashlib import blake2b

_ESCAPES = {ord(sign): f"\\{sign}" for sign in "\\.^$*+?{}[]|()"}


def digest(*parts: str) -> str:
    """A short stable name for a text that must not itself be stored."""
    return blake2b("\0".join(parts).encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def case_blind(text: str) -> str:
    """Equal for any two texts that a case-blind regex takes for the same, Turkish i included."""
    return text.replace("İ", "i").replace("ı", "i").casefold()


def escaped(text: str) -> str:
    """A regex that matches `text`. Unlike `re.escape`, it leaves hyphens and spaces readable."""
    return text.translate(_ESCAPES)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def cut(text: str, limit: int) -> str:
    """At most `limit` characters: the start, a mark that says how much is left out, and the end."""
    if len(text) <= limit:
        return text
    kept = limit - len(f" [{len(text)} characters cut] ")
    return f"{text[: kept - kept // 2]} [{len(text) - kept} characters cut] {text[len(text) - kept // 2 :]}"


def normal_path(path: str, cwd: str = "") -> str:
    """One spelling for a file on any system: forward slashes, lower case, no `.` or `..`."""
    if cwd and not (path.startswith(("/", "\\", "~")) or path[1:2] == ":"):
        path = f"{cwd}/{path}"
    parts: list[str] = []
    for part in path.replace("\\", "/").lower().split("/"):
        if part == ".." and parts and parts[-1] not in ("", ".."):
            parts.pop()
        elif part != "." and (part or not parts):
            parts.append(part)
    return "/".join(parts)
