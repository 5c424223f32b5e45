"""Users' regexes, run by the `regex` package under one shared deadline.

Importing that package and compiling takes about as long as starting Python. So a regex is kept in the form
in which the package pickles it, and the hook loads only the package's C extension to run it.
Both are private to the package. Where either fails, the regex is compiled from its source in the public way.
"""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lessonloop.catalog.triggers.compiled import Regex

DEADLINE = 0.4
_LONGEST_SEARCH = 0.12
_SHORTEST_SEARCH = 0.004
_MOST_FOUND = 50
_MOST_OVERRUN = 3.0
"""The engine looks at its clock only now and then, which in a text of megabytes may be a second late."""

_extension: "list[tuple[Any, str]]" = []
_patterns: "dict[str, Any]" = {}


def compile_regex(source: str) -> "Regex":
    """Plain data for a valid regex."""
    import copyreg
    import marshal

    import regex

    pattern = regex.compile(source)
    try:
        pickled: Any = copyreg.dispatch_table[type(pattern)](pattern)
        # Through `marshal` and back, as the cache will take it.
        return source, _loaded_extension()[1], marshal.loads(marshal.dumps(pickled[1]))
    except Exception:
        return source, "", ()


def _loaded_extension() -> "tuple[Any, str]":
    if not _extension:
        module = sys.modules.get("regex._regex") or _load_extension_alone()
        file = os.stat(module.__file__ or "")
        _extension.append((module, f"{file.st_size}-{file.st_mtime_ns}"))
    return _extension[0]


def _load_extension_alone() -> "Any":
    from importlib.machinery import PathFinder

    package = PathFinder.find_spec("regex")
    spec = package and PathFinder.find_spec("regex._regex", package.submodule_search_locations)
    if spec is None or spec.loader is None:
        return __import__("regex._regex", fromlist=["compile"])
    module: Any = spec.loader.create_module(spec)
    spec.loader.exec_module(module)
    return module


def _pattern(compiled: "Regex") -> "Any":
    source = compiled[0]
    if source not in _patterns:
        if len(_patterns) > 10_000:
            _patterns.clear()
        _patterns[source] = _restored(compiled) or __import__("regex").compile(source)
    return _patterns[source]


def _restored(compiled: "Regex") -> "Any":
    """None if the stored form is of another build, or is not what the extension takes."""
    source, build, code = compiled
    try:
        extension, current_build = _loaded_extension()
        pattern = extension.compile(*code) if build == current_build else None
        return pattern if pattern and pattern.pattern == source else None
    except Exception:
        return None


class Searcher:
    """The searches of one event. Each gets only a share of the time left, so a slow one starves no other.

    A search that runs out of time raises TimeoutError.
    """

    __slots__ = ("_left", "_overrun")

    def __init__(self, deadline: float = DEADLINE) -> None:
        self._left = deadline
        self._overrun = 0.0

    def finds(self, compiled: "Regex", texts: list[str]) -> bool:
        return any(self._run(compiled, text, 1) for text in texts)

    def end_of(self, compiled: "Regex", text: str) -> int:
        """Of the first match; 0 if there is none."""
        return next((match.end() for match in self._run(compiled, text, 1)), 0)

    def found(self, compiled: "Regex", text: str) -> list[str]:
        """The first matches: each one's group named `file` if the regex has one, else all of it."""
        return [m.groupdict().get("file") or m[0] for m in self._run(compiled, text, _MOST_FOUND) if m[0]]

    def _run(self, compiled: "Regex", text: str, most: int) -> "list[Any]":
        if self._left < -DEADLINE / 2 or self._overrun > _MOST_OVERRUN:
            raise TimeoutError
        pattern = _pattern(compiled)
        share = min(_LONGEST_SEARCH, max(self._left / 4, _SHORTEST_SEARCH))
        started = time.perf_counter()
        try:
            # The package times the whole process: while we hold the GIL no other thread runs on our clock.
            matches = pattern.finditer(text, concurrent=False, timeout=share)
            return [match for _, match in zip(range(most), matches, strict=False)]
        except MemoryError:
            raise TimeoutError from None
        finally:
            spent = time.perf_counter() - started
            self._left -= min(spent, share)
            self._overrun += max(0.0, spent - share)
