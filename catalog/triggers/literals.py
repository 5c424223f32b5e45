"""The literal texts without which a regex cannot match, so that most events need no regex at all."""

import re
import unicodedata
import warnings
from functools import cache
from importlib import import_module
from typing import Any

from lessonloop.catalog.triggers.text import case_blind

Clause = tuple[str, ...]
"""At least one of these occurs in the folded text. None holds white space."""

_MOST_CLAUSES = 3
_ESCAPE = re.compile(r"\\.", re.DOTALL)
# Syntax that `re` accepts but `regex` reads otherwise: fuzzy matching, POSIX classes, verbose mode.
_READ_OTHERWISE = re.compile(r"\{(?!\d+,?\d*\}|,\d+\})|\[:|\(\?[a-zA-Z-]*x")


def required_literals(*sources: str) -> tuple[Clause, ...]:
    """Clauses that all hold for a text that all `sources` match, the most telling first."""
    clauses = [clause for source in sources for clause in _clauses_of(source)]
    return tuple(sorted(dict.fromkeys(clauses), key=_worth, reverse=True)[:_MOST_CLAUSES])


def _clauses_of(source: str) -> list[Clause]:
    if _READ_OTHERWISE.search(_ESCAPE.sub("_", source)) or not _parser_works():
        return []
    return _parsed_clauses(source)


@cache
def _parser_works() -> bool:
    """The parser of `re` is private. If a Python has changed it, every regex is simply run on every event."""
    return set(_parsed_clauses("ab(cd|ef)+g?(?!h)")) == {("ab",), ("abcd", "abef")}


def _parsed_clauses(source: str) -> list[Clause]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _sequence(import_module("re._parser").parse(source))
    except Exception:
        return []


def _worth(clause: Clause) -> tuple[int, int]:
    return min(map(len, clause)), -len(clause)


def _folds_alike(character: str) -> bool:
    # In other scripts Python and `regex` may know different versions of Unicode's letter cases.
    known = character < "\u0180" or "\u0370" <= character < "\u0530"
    return not character.isspace() and (known or unicodedata.category(character) == "Lo")


def _sequence(items: Any, prefix: str = "") -> list[Clause]:
    clauses: list[Clause] = []
    run = prefix
    for operation, argument in items:
        if operation.name == "LITERAL" and _folds_alike(chr(argument)):
            run += case_blind(chr(argument))
            continue
        if run:
            clauses.append((run,))
        clauses += _inside(operation.name, argument, run)
        run = ""
    return [*clauses, (run,)] if run else clauses


def _inside(operation: str, argument: Any, prefix: str) -> list[Clause]:
    if operation == "SUBPATTERN":
        return _sequence(argument[-1], prefix)
    if operation == "ATOMIC_GROUP":
        return _sequence(argument, prefix)
    if operation == "ASSERT":
        return _sequence(argument[1])
    if operation.endswith("_REPEAT") and argument[0] > 0:
        return _sequence(argument[2], prefix)
    if operation == "BRANCH":
        branches = [_sequence(branch, prefix) for branch in argument[1]]
        if all(branches):
            return [tuple(sorted({literal for branch in branches for literal in max(branch, key=_worth)}))]
    return []
